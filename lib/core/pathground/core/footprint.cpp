#include "pathground/core/footprint.h"

#include "pathground/core/hash.h"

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

double held_shoulder(const Footprint& footprint, Vec2 cell) {
    return std::max(footprint.earthworks.shoulder, std::min(length(cell), footprint.width));
}

double reach(const Footprint& footprint, Vec2 cell) {
    const Earthworks& works = footprint.earthworks;
    const double lowering = 2 * length(cell);
    if (footprint.role == Role::protect) return std::max(lowering, works.falloff);
    if (footprint.role != Role::ground) return lowering;
    return std::max(lowering, held_shoulder(footprint, cell) + std::max(works.falloff, works.max_falloff));
}

uint64_t content_hash(const Footprint& footprint) {
    uint64_t hash = hash_of(std::array{footprint.width, static_cast<double>(footprint.role)});
    for (const std::string* text : {&footprint.name, &footprint.tier, &footprint.material})
        hash = hash_of(*text, hash);
    hash = hash_of(std::array{footprint.earthworks}, hash);
    return hash_of(footprint.seams, hash_of(footprint.triangles, hash_of(footprint.vertices, hash)));
}

}  // namespace pathground
