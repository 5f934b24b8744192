#include "pathground/readers/place.h"

#include "pathground/core/error.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"

namespace pathground {
namespace {

Box map_area(const Frame& frame) { return frame.grid.box().grown(length(frame.grid.cell) / 2); }

template <class File, class Visit>
void each_position(File& file, Visit&& visit) {
    for (auto& feature : file.features)
        for (auto& part : feature.parts)
            for (auto& position : part) visit(feature, position);
}

bool touches_map(const FeatureFile& file, const std::vector<Vec2>& places, const Frame& frame) {
    size_t first = 0;
    for (const Feature& feature : file.features)
        for (const auto& part : feature.parts) {
            for (size_t i = first; i < first + part.size(); ++i) {
                const Vec2 a = frame.to_plan(places[i == first ? i : i - 1]), b = frame.to_plan(places[i]);
                if (known(a.x + b.x) && clip(a, b, map_area(frame))) return true;
            }
            first += part.size();
        }
    return false;
}

/// The file's places in the map's CRS, in the order of each_position.
std::vector<Vec2> in_map_crs(const FeatureFile& file, const Frame& frame, const RoadOptions& options) {
    std::vector<Vec2> places;
    each_position(file, [&](const Feature&, Vec3 position) { places.push_back(plan(position)); });
    if (frame.crs.empty() || places.empty()) return places;
    if (const std::string& crs = options.crs.empty() ? file.crs : options.crs; !crs.empty()) {
        reproject(crs, frame.crs, places);
        return places;
    }
    const auto could_be_degrees = [](Vec2 p) { return std::abs(p.x) <= 360 && std::abs(p.y) <= 90; };
    if (!std::all_of(places.begin(), places.end(), could_be_degrees)) return places;
    std::vector<Vec2> projected = places;
    try {
        reproject("OGC:CRS84", frame.crs, projected);
    } catch (const Error&) {
        return places;  // The map is of another planet.
    }
    return touches_map(file, projected, frame) ? projected : places;
}

void set_aside_unplaced(Feature& feature) {
    size_t placed = 0, total = 0;
    for (const auto& part : feature.parts)
        for (const Vec3& position : part) {
            ++total;
            placed += known(position.x) ? 1 : 0;
        }
    if (placed == total) return;
    if (placed > 0)
        fail("road {}: a point of it has no place in the map's CRS; correct it, or check --roads-crs",
             in_quotes(feature.id));
    feature.shape = Feature::Shape::none;
    feature.parts.clear();
}

std::string describe_extent(const Frame& frame, const Box& box) {
    return fmt::format("{} to {}", describe_place(frame, box.low), describe_place(frame, box.high));
}

}  // namespace

void place_features(FeatureFile& file, const Frame& frame, const RoadOptions& options) {
    if (file.is_plain) {
        file.length_unit = 1 / user_units(frame.axes);
        each_position(file, [&](const Feature&, Vec3& p) {
            if (is_y_up(frame.axes) && known(p.z)) std::swap(p.y, p.z);  // Two numbers are already x and z.
        });
    }
    const std::vector<Vec2> places = file.is_plain ? std::vector<Vec2>{} : in_map_crs(file, frame, options);
    size_t next = 0;
    each_position(file, [&](const Feature& feature, Vec3& p) {
        const auto is_marker = [&](double marker) {
            return std::abs(p.z - marker) <= 1e-6 * std::abs(marker);
        };
        if (options.drape || std::any_of(options.z_no_data.begin(), options.z_no_data.end(), is_marker))
            p.z = unknown;
        if (std::abs(p.z) > limits::coordinate)
            fail("road {}: the height {:g} is out of all range; name it with --z-nodata, or pass --drape",
                 in_quotes(feature.id), p.z);
        const double units = file.is_plain ? user_units(frame.axes) : 1;
        p = frame.to_plan(file.is_plain ? Vec3{p.x / units, p.y / units, p.z / units}
                                        : at_height(places[next++], p.z));
    });
    for (Feature& feature : file.features) set_aside_unplaced(feature);
    if (!places.empty() && std::none_of(places.begin(), places.end(), [](Vec2 p) { return known(p.x); }))
        fail("none of its points has a place in the map's CRS; name the roads' true CRS with --roads-crs");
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
        for (size_t i = 0; i < road.points.size(); ++i)
            add(road.points[i == 0 ? 0 : i - 1].at, road.points[i].at, road.points[i].width / 2);
    for (const Junction& junction : network.junctions)
        add_box(box_of({junction.center}).grown(junction.radius));
    for (const Mesh& mesh : network.meshes) add_box(bounds(mesh.surface));
    for (const Area& area : network.areas)
        if (!area.is_protected) add_box(bounds(area.rings[0]));
    if (extent.empty()) return;
    const Vec2 span = frame.grid.texel(extent.high - extent.low);
    if (touches && std::max(span.x, span.y) >= 2) return;
    fail("{}: the roads run from {}, and the map from {}; check --roads-crs, or --cell, --origin and --axes",
         touches ? "the roads together span under two cells" : "no road touches the map",
         describe_extent(frame, extent), describe_extent(frame, frame.grid.box()));
}

}  // namespace pathground
