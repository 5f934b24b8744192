#include "pathground/core/footprint.h"

#include "pathground/core/fail.h"
#include "pathground/core/hash.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {

void Footprint::add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    const double area = cross(plan(vertices[b] - vertices[a]), plan(vertices[c] - vertices[a]));
    if (std::abs(area) > 1e-9) triangles.push_back(area > 0 ? Triangle{a, b, c} : Triangle{a, c, b});
}

Box bounds(const Footprint& footprint) {
    Box box;
    for (const Vec3& vertex : footprint.vertices) box.add(plan(vertex));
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
    const double lowering = 2 * length(cell);
    if (footprint.role == Role::protect) return std::max(lowering, works.falloff);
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

    require(footprint.role <= Role::riverbed, "has no known role");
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
                footprint.width >= 0,
            "has a width, shoulder or falloff that is negative or past its limit");
    require(works.cut_slope > 0 && works.fill_slope > 0 && std::isfinite(works.cut_slope + works.fill_slope),
            "needs slopes that are positive and finite");
}

uint64_t content_hash(const Footprint& footprint) {
    uint64_t hash = hash_of(std::array{footprint.width, static_cast<double>(footprint.role)});
    for (const std::string* text : {&footprint.name, &footprint.tier, &footprint.material})
        hash = hash_of(*text, hash);
    hash = hash_of(std::array{footprint.earthworks}, hash);
    hash = hash_of(footprint.bank_slopes, hash);
    for (const auto& [at, ahead, span] : footprint.abutments)
        hash = hash_of(std::array{at, ahead, Vec2{static_cast<double>(span)}}, hash);
    return hash_of(footprint.seams, hash_of(footprint.triangles, hash_of(footprint.vertices, hash)));
}

}  // namespace pathground
