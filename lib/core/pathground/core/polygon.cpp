#include "pathground/core/polygon.h"

#include <map>
#include <memory>

#include <geos_c.h>

#include "pathground/core/fail.h"

namespace pathground {
namespace {

GEOSContextHandle_t geos() {
    thread_local const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> context(
        GEOS_init_r(), GEOS_finish_r);
    return context.get();
}

struct Destroy {
    void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(geos(), geometry); }
    void operator()(const GEOSPreparedGeometry* index) const { GEOSPreparedGeom_destroy_r(geos(), index); }
};
using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;
using Prepared = std::unique_ptr<const GEOSPreparedGeometry, Destroy>;

Geometry make_polygon(std::span<const Ring> rings) {
    std::vector<GEOSGeometry*> parts;
    for (const Ring& ring : rings) {
        Ring closed = ring;
        closed.push_back(ring[0]);
        GEOSCoordSequence* points =
            GEOSCoordSeq_copyFromBuffer_r(geos(), &closed[0].x, static_cast<unsigned>(closed.size()), 0, 0);
        parts.push_back(GEOSGeom_createLinearRing_r(geos(), points));
    }
    return Geometry(GEOSGeom_createPolygon_r(geos(), parts[0], parts.data() + 1,
                                             static_cast<unsigned>(parts.size() - 1)));
}

Ring ring_of(const GEOSGeometry* line) {
    const GEOSCoordSequence* points = GEOSGeom_getCoordSeq_r(geos(), line);
    unsigned size = 0;
    GEOSCoordSeq_getSize_r(geos(), points, &size);
    Ring ring(size > 0 ? size - 1 : 0);
    for (unsigned i = 0; i < ring.size(); ++i)
        GEOSCoordSeq_getXY_r(geos(), points, i, &ring[i].x, &ring[i].y);
    return ring;
}

/// GEOS joins holes to their outline before it triangulates, and fails at that for many valid polygons. A cut
/// through the middle hole opens it, and leaves half of the others on each side.
void cut_through_holes(const GEOSGeometry* shape, std::vector<Ring>& pieces) {
    if (GEOSGeomTypeId_r(geos(), shape) != GEOS_POLYGON) {
        const bool has_parts = GEOSGeomTypeId_r(geos(), shape) >= GEOS_MULTIPOLYGON;
        for (int i = 0; has_parts && i < GEOSGetNumGeometries_r(geos(), shape); ++i)
            cut_through_holes(GEOSGetGeometryN_r(geos(), shape, i), pieces);
        return;
    }
    Ring outline = ring_of(GEOSGetExteriorRing_r(geos(), shape));
    std::vector<double> middles;
    for (int i = 0; i < GEOSGetNumInteriorRings_r(geos(), shape); ++i) {
        const Box hole = bounds(ring_of(GEOSGetInteriorRingN_r(geos(), shape, i)));
        const double middle = mix(hole.low.x, hole.high.x, 0.5);
        if (middle > hole.low.x && middle < hole.high.x) middles.push_back(middle);
    }
    if (middles.empty()) return pieces.push_back(std::move(outline));

    std::sort(middles.begin(), middles.end());
    const Box box = bounds(outline).grown(1);
    for (const double side : {box.low.x, box.high.x}) {
        const double cut = middles[middles.size() / 2];
        const Ring half{{cut, box.low.y}, {side, box.low.y}, {side, box.high.y}, {cut, box.high.y}};
        const Geometry part(GEOSIntersection_r(geos(), shape, make_polygon({&half, 1}).get()));
        if (!part) fail("a polygon could not be cut through its holes; simplify it");
        cut_through_holes(part.get(), pieces);
    }
}

Geometry make_shape(const Region& region) {
    if (region.size() == 1) return make_polygon(region[0]);
    std::vector<GEOSGeometry*> parts;
    for (const std::vector<Ring>& polygon : region) parts.push_back(make_polygon(polygon).release());
    return Geometry(GEOSGeom_createCollection_r(geos(), GEOS_MULTIPOLYGON, parts.data(),
                                                static_cast<unsigned>(parts.size())));
}

/// The polygons of a shape, less specks, and holes that are specks.
Region region_of(const GEOSGeometry* shape) {
    const auto is_speck = [](const Ring& ring) {
        double twice_area = 0;
        for (size_t i = 2; i < ring.size(); ++i)
            twice_area += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
        return std::abs(twice_area) < 1e-7;
    };
    Region region;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos(), shape); ++i) {
        const GEOSGeometry* part = GEOSGetGeometryN_r(geos(), shape, i);
        if (GEOSGeomTypeId_r(geos(), part) != GEOS_POLYGON) continue;
        std::vector<Ring> rings{ring_of(GEOSGetExteriorRing_r(geos(), part))};
        if (is_speck(rings[0])) continue;
        for (int k = 0; k < GEOSGetNumInteriorRings_r(geos(), part); ++k)
            rings.push_back(ring_of(GEOSGetInteriorRingN_r(geos(), part, k)));
        std::erase_if(rings, is_speck);
        region.push_back(std::move(rings));
    }
    return region;
}

/// Adds the triangles of a ring. False, if GEOS finds none.
bool add_triangles(const Ring& ring, std::vector<std::array<Vec2, 3>>& triangles) {
    const Geometry pieces(GEOSConstrainedDelaunayTriangulation_r(geos(), make_polygon({&ring, 1}).get()));
    for (int i = 0; pieces && i < GEOSGetNumGeometries_r(geos(), pieces.get()); ++i) {
        const Ring p = ring_of(GEOSGetExteriorRing_r(geos(), GEOSGetGeometryN_r(geos(), pieces.get(), i)));
        const bool is_anticlockwise = cross(p[1] - p[0], p[2] - p[0]) >= 0;
        triangles.push_back({p[0], p[is_anticlockwise ? 1 : 2], p[is_anticlockwise ? 2 : 1]});
    }
    return pieces != nullptr;
}

template <class Visit>
void each_side(std::span<const Ring> rings, Visit&& visit) {
    for (const Ring& ring : rings)
        for (size_t i = 0; i < ring.size(); ++i) visit(ring[i], ring[(i + 1) % ring.size()]);
}

}  // namespace

bool is_valid_polygon(std::span<const Ring> rings) {
    if (rings.empty() || std::any_of(rings.begin(), rings.end(), [](const Ring& r) { return r.size() < 3; }))
        return false;
    const Geometry polygon = make_polygon(rings);
    return polygon && GEOSisValid_r(geos(), polygon.get()) == 1;
}

std::vector<Ring> without_holes(std::span<const Ring> rings) {
    std::vector<Ring> pieces;
    cut_through_holes(make_polygon(rings).get(), pieces);
    return pieces;
}

std::optional<std::vector<Triangle>> triangulate(const Ring& ring) {
    std::vector<std::array<Vec2, 3>> corners;
    if (!is_valid_polygon({&ring, 1}) || !add_triangles(ring, corners)) return std::nullopt;
    std::map<Vec2, uint32_t> index;
    for (uint32_t i = 0; i < ring.size(); ++i) index.emplace(ring[i], i);
    std::vector<Triangle> triangles;
    for (const auto& [a, b, c] : corners) triangles.push_back({index.at(a), index.at(b), index.at(c)});
    return triangles;
}

Region united(std::span<const Ring> rings) {
    Region parts;
    for (const Ring& ring : rings) parts.push_back({ring});
    if (parts.size() <= 1) return parts;
    // A buffer of nothing unites a few in one quick pass, but flounders among many slivers.
    constexpr size_t few = 12;
    const Geometry shape = make_shape(parts);
    const Geometry whole(parts.size() <= few ? GEOSBuffer_r(geos(), shape.get(), 0, 1)
                                             : GEOSUnaryUnion_r(geos(), shape.get()));
    if (!whole)
        fail("the roads' surfaces could not be united near {:.1f}, {:.1f}", rings[0][0].x, rings[0][0].y);
    return region_of(whole.get());
}

std::optional<std::vector<std::array<Vec2, 3>>> triangles_outside(const Region& region,
                                                                  std::span<const Region* const> others) {
    Geometry left = make_shape(region);
    // After the first few, most miss what is left, and finding that out is far quicker than subtracting them.
    constexpr size_t likely = 3;
    Prepared index;
    for (size_t i = 0; i < others.size() && left && GEOSisEmpty_r(geos(), left.get()) == 0; ++i) {
        if (others[i]->empty()) continue;
        const Geometry other = make_shape(*others[i]);
        if (i >= likely && !index) index.reset(GEOSPrepare_r(geos(), left.get()));
        if (index && GEOSPreparedIntersects_r(geos(), index.get(), other.get()) == 0) continue;
        index.reset();
        left.reset(GEOSDifference_r(geos(), left.get(), other.get()));
    }
    if (!left) return std::nullopt;
    std::vector<std::array<Vec2, 3>> triangles;
    for (const std::vector<Ring>& polygon : region_of(left.get()))
        for (const Ring& ring : polygon.size() == 1 ? polygon : without_holes(polygon))
            if (!add_triangles(ring, triangles)) return std::nullopt;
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
