#include "pathground/core/footprint.h"

#include "pathground/core/fail.h"
#include "pathground/core/hash.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {

void add_anticlockwise(const std::array<Vec2, 3>& corners, Triangle numbers,
                       std::vector<Triangle>& triangles) {
    const double area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (area < 0) std::swap(numbers[1], numbers[2]);
    if (std::abs(area) > 1e-9) triangles.push_back(numbers);
}

void Footprint::add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    add_anticlockwise({plan(vertices[a]), plan(vertices[b]), plan(vertices[c])}, {a, b, c}, triangles);
}

std::vector<SideEnds> unshared_sides(std::span<const Triangle> triangles) {
    std::vector<std::pair<uint32_t, uint32_t>> sides;
    sides.reserve(3 * triangles.size());
    for (const Triangle& triangle : triangles)
        for (size_t k = 0; k < 3; ++k) sides.emplace_back(triangle[k], triangle[(k + 1) % 3]);
    std::sort(sides.begin(), sides.end());
    std::vector<SideEnds> unshared;
    for (const auto& [from, to] : sides)
        if (!std::binary_search(sides.begin(), sides.end(), std::pair(to, from)))
            unshared.push_back({from, to});
    return unshared;
}

std::vector<SideEnds> outline_sides(const Footprint& footprint) {
    std::vector<SideEnds> seams = footprint.seams, sides = unshared_sides(footprint.triangles);
    std::sort(seams.begin(), seams.end());
    std::erase_if(sides, [&](SideEnds side) {
        return std::binary_search(seams.begin(), seams.end(), side) ||
               std::binary_search(seams.begin(), seams.end(), SideEnds{side[1], side[0]});
    });
    return sides;
}

Box bounds(const Footprint& footprint) {
    Box box;
    for (const Vec3& vertex : footprint.vertices) box.add(plan(vertex));
    for (const auto& [a, b, c] : footprint.uprights) box.add(box_of({plan(a), plan(b), plan(c)}));
    return box;
}

bool is_path(const Footprint& footprint) { return footprint.width <= 2 || footprint.tier == "trail"; }

double held_shoulder(const Footprint& footprint, Vec2 cell) {
    constexpr double widest_hold = 15;
    const double most = is_path(footprint) ? footprint.width : std::max(footprint.width, widest_hold);
    return std::max(footprint.earthworks.shoulder, std::min(length(cell), most));
}

double painted_shoulder(const Footprint& footprint, Vec2 cell) {
    return std::max(footprint.earthworks.shoulder, std::min(length(cell), footprint.width));
}

double reach(const Footprint& footprint, Vec2 cell) {
    const Earthworks& works = footprint.earthworks;
    if (footprint.role == Role::protect) return std::max(2 * length(cell), works.falloff);
    // A cut is set back by up to a coarse cell's diagonal.
    const double lowering =
        footprint.lod > 0 ? (1.5 + widest_lod_bank) * lod_spacing(footprint.lod, cell) : 2 * length(cell);
    if (!has_banks(footprint.role)) return lowering;
    return std::max(lowering, held_shoulder(footprint, cell) + std::max(works.falloff, works.max_falloff));
}

void require_sound(const Footprint& footprint) {
    const auto require = [&](bool holds, const char* otherwise) {
        if (!holds) fail("the footprint {} {}", in_quotes(footprint.name), otherwise);
    };
    const auto is_vertex = [&](uint32_t index) { return index < footprint.vertices.size(); };
    const auto is_length = [](double metres) { return metres >= 0 && metres <= 4 * limits::width; };
    // Plan metres may be a map's degrees, or its cells of 100 km, times the limit on coordinates.
    const auto is_finite = [](Vec3 p) { return std::abs(p.x) + std::abs(p.y) + std::abs(p.z) <= 1e18; };
    const Earthworks& works = footprint.earthworks;

    require(footprint.role <= Role::ditch && footprint.origin <= Origin::mesh, "has no known role");
    require(footprint.lod >= 0 && footprint.lod <= limits::lod, "has a lod that is past its limit");
    for (const auto& [ends, kind] : footprint.marked_sides)
        require(is_vertex(ends[0]) && is_vertex(ends[1]), "has a marked side that names no vertex of it");
    for (const auto& [a, b, c] : footprint.uprights)
        require(is_finite(a) && is_finite(b) && is_finite(c), "has an upright face that is not finite");
    for (const auto& [at, half_width] : footprint.spine)
        require(is_finite(at) && is_length(half_width), "has a spine that is not finite");
    require(std::all_of(footprint.vertices.begin(), footprint.vertices.end(), is_finite),
            "has a vertex that is not finite");
    for (const auto& [a, b, c] : footprint.triangles)
        require(is_vertex(a) && is_vertex(b) && is_vertex(c), "has a triangle that names no vertex of it");
    for (const auto& [a, b] : footprint.seams)
        require(is_vertex(a) && is_vertex(b), "has a seam that names no vertex of it");
    for (const size_t count : {footprint.uv.size(), footprint.bank_slopes.size()})
        require(count == 0 || count == footprint.vertices.size(),
                "needs a uv and a bank slope for each vertex, or none");
    for (const auto [cut, fill] : footprint.bank_slopes)
        require(std::isfinite(cut + fill), "has a bank slope that is not finite");
    for (const Abutment& abutment : footprint.abutments)
        require(is_finite(at_height(abutment.at, 0)) && std::abs(length(abutment.ahead) - 1) < 1e-6,
                "has an abutment with no place, or no direction of length 1");
    require(is_length(works.shoulder) && is_length(works.falloff) && is_length(works.max_falloff) &&
                is_length(footprint.headroom) && footprint.width >= 0,
            "has a width, shoulder or falloff that is negative or past its limit");
    require(works.cut_slope > 0 && works.fill_slope > 0 && std::isfinite(works.cut_slope + works.fill_slope),
            "needs slopes that are positive and finite");
}

uint64_t hash_of_abutment(const Abutment& abutment, uint64_t seed) {
    return hash_of(std::array{abutment.at, abutment.ahead, Vec2{static_cast<double>(abutment.span)}}, seed);
}

uint64_t content_hash(const Footprint& footprint) {
    uint64_t hash = hash_of(std::array{footprint.width, static_cast<double>(footprint.role)});
    for (const std::string* text : {&footprint.name, &footprint.tier, &footprint.material})
        hash = hash_of(*text, hash);
    hash = hash_of(std::array{footprint.earthworks}, hash);
    hash = hash_of(footprint.bank_slopes, hash);
    for (const Abutment& abutment : footprint.abutments) hash = hash_of_abutment(abutment, hash);
    // A mesh's hash is in restore files of every format, so what it lacks must add nothing.
    if (footprint.lod > 0) hash = hash_of(std::array{footprint.lod}, hash);
    for (const auto& [ends, kind] : footprint.marked_sides)
        hash = hash_of(std::array{ends[0], ends[1], static_cast<uint32_t>(kind)}, hash);
    if (footprint.triangles.empty()) hash = hash_of(footprint.uprights, hash);
    return hash_of(footprint.seams, hash_of(footprint.triangles, hash_of(footprint.vertices, hash)));
}

}  // namespace pathground
