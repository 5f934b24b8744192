#include "pathground/roads/place.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/polygon.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

template <class Visit>
void each_handle(Feature& feature, const Visit& visit) {
    for (Handles& handles : feature.handles)
        for (std::optional<Vec3>* step : {&handles.in, &handles.out})
            if (step->has_value()) visit(**step);
}

/// An engine with y up gives a point as x, height and z, or as x and z alone.
void put_height_last(Feature& feature, Axes axes) {
    if (feature.lacks_a_y && !is_y_up(axes))
        fail("a point of it has no y; give one, or name the axes of an engine whose y is up");
    if (!is_y_up(axes)) return;
    if (feature.lacks_a_z)
        fail("a point of it has a null z, which in these axes is a place; write [x, null, z] for no height");
    const auto reorder = [](Vec3& p) {
        if (known(p.z)) std::swap(p.y, p.z);
    };
    for (auto& part : feature.parts) std::for_each(part.begin(), part.end(), reorder);
    each_handle(feature, reorder);
}

/// A step in the user's coordinates, with its height last, as one in plan.
Vec3 placed_step(Vec3 step, const Frame& frame) {
    const Vec2 texels = Affine{{}, frame.texel_to_map.x_axis, frame.texel_to_map.y_axis}.solve(plan(step));
    const double rise = known(step.z) ? step.z * user_height_unit(frame) : 0;
    return Vec3{texels.x * frame.grid.cell.x, texels.y * frame.grid.cell.y, rise} *
           (1 / user_units(frame.axes));
}

/// A line, with its heights, from a file's coordinates into plan.
void place_part(std::vector<Vec3>& part, const FeatureFile& file, const Frame& frame,
                const RoadOptions& options) {
    const double units = file.is_plain ? user_units(frame.axes) : 1;
    std::vector<Vec2> places;
    for (const Vec3& p : part) places.push_back({p.x / units, p.y / units});
    wrap_longitudes(frame, places);

    for (size_t i = 0; i < part.size(); ++i) {
        double height = part[i].z;
        const auto is_marker = [&](double marker) {
            return std::abs(height - marker) <= 1e-6 * std::abs(marker);
        };
        if (options.drape || std::any_of(options.z_no_data.begin(), options.z_no_data.end(), is_marker))
            height = unknown;
        if (std::abs(height) > limits::coordinate)
            fail(ErrorCode::road_off_ground, "the height {:g} is out of all range", height);
        part[i] = at_height(frame.to_plan(places[i]),
                            height / units * file.height_unit.value_or(frame.height_unit));
    }
}

std::string describe_extent(const Frame& frame, const Box& box) {
    return fmt::format("{} to {}", describe_place(frame, box.low), describe_place(frame, box.high));
}

}  // namespace

void place_features(FeatureFile& file, const Frame& frame, const RoadOptions& options) {
    if (file.is_plain) {
        file.length_unit = 1 / user_units(frame.axes);
        file.height_unit = user_height_unit(frame);
    }
    for (Feature& feature : file.features) {
        try {
            if (file.is_plain) put_height_last(feature, frame.axes);
            for (auto& part : feature.parts) place_part(part, file, frame, options);
            each_handle(feature, [&](Vec3& step) { step = placed_step(step, frame); });
        } catch (const Error& error) {
            fail(error.code, "road {}: {}", in_quotes(feature.id), error.what());
        }
    }
}

void require_on_map(const Network& network, const Frame& frame) {
    const Box map = map_area(frame);
    Box extent;
    bool touches = false;
    const auto add = [&](Vec2 a, Vec2 b, double half_width) {
        extent.add(box_of({a, b}));
        touches = touches || clip(a, b, map.grown(half_width));
    };
    const auto add_box = [&](const Box& box) {
        extent.add(box);
        touches = touches || box.overlaps(map);
    };
    for (const Road& road : network.roads)
        for (size_t i = 0; i < road.points.size(); ++i) {
            const RoadPoint& point = road.points[i];
            add(road.points[i == 0 ? 0 : i - 1].at, point.at, point.width / 2);
            if (road.handles.empty()) continue;
            for (const auto& step : {road.handles[i].in, road.handles[i].out})
                add(point.at, point.at + plan(step.value_or(Vec3{})), point.width / 2);
        }
    for (const Junction& junction : network.junctions)
        add_box(box_of({junction.center}).grown(junction.radius));
    for (const Mesh& mesh : network.meshes) add_box(bounds(mesh.surface));
    for (const Area& area : network.areas)
        if (!area.is_protected && !area.rings.empty()) add_box(bounds(area.rings[0]));
    if (extent.empty()) return;
    const Vec2 span = frame.grid.texel(extent.high - extent.low);
    if (touches && std::max(span.x, span.y) >= 2) return;
    fail(ErrorCode::off_map, "{}: the roads run from {}, and the map from {}",
         touches ? "the roads together span under two cells" : "no road touches the map",
         describe_extent(frame, extent), describe_extent(frame, frame.grid.box()));
}

}  // namespace pathground
