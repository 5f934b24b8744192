#include "pathground/roads/check.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/core/polygon.h"
#include "pathground/roads/config.h"
#include "pathground/roads/digest.h"

namespace pathground {

namespace {

/// Plan metres may be a map's degrees, or its cells of 100 km, times the limit on coordinates.
bool is_finite(Vec3 p) { return std::abs(p.x) + std::abs(p.y) + std::abs(p.z) <= 1e18; }
bool is_height(double height) { return !known(height) || is_finite({0, 0, height}); }

void require_sound_road(const Road& road) {
    require_sound(road.tier);
    for (const size_t count : {road.handles.size(), road.roles.size(), road.tiers.size()})
        if (count != 0 && count != road.points.size())
            fail("its handles, roles and tiers must each be empty, or have one entry for each point");
    if (road.role > Role::tunnel ||
        std::any_of(road.roles.begin(), road.roles.end(), [](Role role) { return role > Role::tunnel; }))
        fail("its role must be ground, bridge or tunnel");
    for (const Tier& tier : road.tiers) require_sound(tier);
    for (const auto& [in, out] : road.handles)
        if (!is_finite(in.value_or(Vec3{})) || !is_finite(out.value_or(Vec3{})))
            fail("a handle of it is not finite");
    for (size_t i = 0; i < road.points.size(); ++i) {
        const RoadPoint& point = road.points[i];
        if (!is_finite(at_height(point.at, 0)) || !is_height(point.height) || !is_finite(point.wing))
            fail("its point {} is not finite", i + 1);
        if (!known(point.width) || point.width < 0 || point.width > limits::width ||
            length(plan(point.wing)) > limits::width)
            fail("its width is {:g} m; give one from 0 to {:g} m", point.width, limits::width);
        if (point.width == 0 && road.tier.width == 0 && !road.has_sections)
            fail("neither its point {} nor its tier has a width", i + 1);
        if (std::abs(point.bank) > limits::bank)
            fail("its bank is {:g} degrees; give one within {:g} of level", point.bank, limits::bank);
    }
}

void require_sound_area(const Area& area) {
    require_sound(area.tier);
    for (const Ring& ring : area.rings)
        for (const Vec2 p : ring)
            if (!is_finite(at_height(p, 0))) fail("a corner of it is not finite");
    if (!is_height(area.height)) fail("its height is not finite");
    if (!is_valid_polygon(area.rings))
        fail("its outline crosses itself or encloses nothing; mend it, for one with ogr2ogr -makevalid");
}

}  // namespace

void require_sound(const Junction& junction) {
    within(describe(junction, "junction"), [&] {
        require_sound(junction.tier);
        if (!known(junction.radius) || junction.radius < 0.01 || junction.radius > limits::width)
            fail("give it a radius from 0.01 to {:g} m", limits::width);
        const auto is_known_height = [](double height) { return known(height) && is_height(height); };
        if (!is_finite(at_height(junction.center, junction.ring_start)) || !is_height(junction.height) ||
            !std::all_of(junction.ring.begin(), junction.ring.end(), is_known_height))
            fail("its centre or one of its heights is not finite");
    });
}

void require_sound(const Network& network) {
    uint64_t points = 0;
    for (const Road& road : network.roads) points += road.points.size();
    if (points > limits::points)
        fail(ErrorCode::over_limit, "there are more than the limit of {} points; simplify the roads",
             limits::points);

    parallel_for(network.roads.size(), [&](size_t i) {
        try {
            require_sound_road(network.roads[i]);
        } catch (const Error& error) {
            fail("{}: {}", describe(network.roads[i]), error.what());
        }
    });
    for (const Road& railway : network.railways)
        within(describe(railway, "railway"), [&] { require_sound_road(railway); });
    for (const Junction& junction : network.junctions) require_sound(junction);
    for (const Area& area : network.areas) within(describe(area, "area"), [&] { require_sound_area(area); });
    for (const Mesh& mesh : network.meshes) within(mesh.source, [&] { require_sound(mesh.surface); });
}

void require_sound(const Storage& storage) {
    if (storage.type > SampleType::float64 || storage.scale <= 0 || storage.engine_slack < 0 ||
        !std::isfinite(storage.scale + storage.offset + storage.engine_slack))
        fail("a storage needs a known type, a positive scale and a finite offset");
}

void require_sound(const Grid& grid, const Storage& storage, double bed) {
    require_sound(storage);
    for (const double cell : {grid.cell.x, grid.cell.y})
        if (!known(cell) || cell < limits::smallest_cell || cell > limits::largest_cell)
            fail("a cell is {:g} m; give one from {} to {} m", cell, limits::smallest_cell,
                 limits::largest_cell);
    if (std::min(grid.cols, grid.rows) < 0 || std::max(grid.cols, grid.rows) > limits::map_side)
        fail(ErrorCode::over_limit, "the ground is {} x {} texels; the limit is {} on a side", grid.cols,
             grid.rows, limits::map_side);
    if (!known(bed) || bed < 0 || bed > limits::bed)
        fail("the bed is {:g} m; give one from 0 to {:g} m", bed, limits::bed);
}

}  // namespace pathground
