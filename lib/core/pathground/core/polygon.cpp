#include "pathground/core/polygon.h"

#include <map>
#include <memory>

#include <geos_c.h>

namespace pathground {
namespace {

GEOSContextHandle_t geos() {
    thread_local const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> context(
        GEOS_init_r(), GEOS_finish_r);
    return context.get();
}

struct Destroy {
    void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(geos(), geometry); }
};
using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

Geometry make_polygon(std::span<const Ring> rings) {
    std::vector<GEOSGeometry*> parts;
    for (const Ring& ring : rings) {
        const auto size = static_cast<unsigned>(ring.size());
        GEOSCoordSequence* points = GEOSCoordSeq_create_r(geos(), size + 1, 2);
        for (unsigned i = 0; i <= size; ++i)
            GEOSCoordSeq_setXY_r(geos(), points, i, ring[i % size].x, ring[i % size].y);
        parts.push_back(GEOSGeom_createLinearRing_r(geos(), points));
    }
    return Geometry(GEOSGeom_createPolygon_r(geos(), parts[0], parts.data() + 1,
                                             static_cast<unsigned>(parts.size() - 1)));
}

template <class Visit>
void each_side(std::span<const Ring> rings, Visit&& visit) {
    for (const Ring& ring : rings)
        for (size_t i = 0; i < ring.size(); ++i) visit(ring[i], ring[(i + 1) % ring.size()]);
}

}  // namespace

std::optional<std::vector<Triangle>> triangulate(std::span<const Ring> rings) {
    if (rings.empty() || std::any_of(rings.begin(), rings.end(), [](const Ring& r) { return r.size() < 3; }))
        return std::nullopt;
    const Geometry polygon = make_polygon(rings);
    if (!polygon || GEOSisValid_r(geos(), polygon.get()) != 1) return std::nullopt;
    const Geometry pieces(GEOSConstrainedDelaunayTriangulation_r(geos(), polygon.get()));
    if (!pieces) return std::nullopt;

    std::map<Vec2, uint32_t> index;
    uint32_t count = 0;
    each_side(rings, [&](Vec2 p, Vec2) { index.emplace(p, count++); });
    std::vector<Triangle> triangles;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos(), pieces.get()); ++i) {
        const GEOSCoordSequence* points = GEOSGeom_getCoordSeq_r(
            geos(), GEOSGetExteriorRing_r(geos(), GEOSGetGeometryN_r(geos(), pieces.get(), i)));
        std::array<Vec2, 3> p;
        for (unsigned k = 0; k < 3; ++k) GEOSCoordSeq_getXY_r(geos(), points, k, &p[k].x, &p[k].y);
        if (cross(p[1] - p[0], p[2] - p[0]) < 0) std::swap(p[1], p[2]);
        triangles.push_back({index.at(p[0]), index.at(p[1]), index.at(p[2])});
    }
    return triangles;
}

bool encloses(std::span<const Ring> rings, Vec2 p) {
    bool inside = false;
    each_side(rings, [&](Vec2 a, Vec2 b) {
        if ((a.y > p.y) != (b.y > p.y) && p.x < mix(a.x, b.x, (p.y - a.y) / (b.y - a.y))) inside = !inside;
    });
    return inside;
}

double distance_to_outline(std::span<const Ring> rings, Vec2 p) {
    double nearest = infinity;
    each_side(rings, [&](Vec2 a, Vec2 b) { nearest = std::min(nearest, distance_to_segment(a, b, p)); });
    return nearest;
}

}  // namespace pathground
