#include "pathground/roads/interpret.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/roads/attributes.h"
#include "pathground/roads/digest.h"
#include "pathground/roads/osm.h"
#include "pathground/roads/place.h"
#include "pathground/roads/read_json.h"
#include "pathground/roads/tags.h"
#include "pathground/roads/tier.h"

namespace pathground {
namespace {

using Shape = Feature::Shape;

std::vector<RoadPoint> points_of_sections(const std::vector<Vec3>& ends) {
    std::vector<RoadPoint> points;
    for (size_t i = 0; i < ends.size(); i += 2) {
        const Vec3 centre = mix(ends[i], ends[i + 1], 0.5);
        Vec3 wing = (ends[i] - ends[i + 1]) * 0.5;
        if (!known(wing.z)) wing.z = 0;
        const double width = 2 * length(plan(wing));
        if (width > limits::width)
            fail("section {} is {:g} m wide; the limit is {:g} m", i / 2 + 1, width, limits::width);
        points.push_back({plan(centre), centre.z, width, unknown, wing});
    }
    return points;
}

void add_railways(const Attributes& a, Network& network) {
    constexpr double track_width = 4;
    Road railway{{a.feature.id, a.file.name}};
    railway.is_built = false;
    railway.role = a.roles(a.feature.count_of_points())[0];
    railway.layer = a.layer();
    for (const auto& part : a.feature.parts) {
        std::vector<RoadPoint>& points = network.railways.emplace_back(railway).points;
        for (const Vec3& p : part) points.push_back({plan(p), unknown, track_width});
    }
}

/// What all the lines of a feature have in common.
Road road_without_points(const Attributes& a, const Part& part) {
    const Feature& feature = a.feature;
    Road road{part};
    road.has_sections = feature.shape == Shape::sections;
    road.is_incomplete = feature.is_incomplete;
    road.is_frozen = a.file.is_plain && a.flag("frozen");
    road.is_hand_drawn = a.file.is_plain && !road.is_frozen;
    for (const char* key : {"width", "bank"})
        if (road.has_sections && a.file.is_plain && feature.property(key) != nullptr &&
            as_number(*feature.property(key)) != 0)
            fail("its sections already give its {}; leave that out", key);
    road.spline = a.flag("spline");
    if (road.spline && road.has_sections)
        a.reject("spline", "points for it to run through, since sections stay as they are");
    road.spline = road.spline && !road.has_sections;
    if (a.file.is_plain) a.flag("oneway");
    if (is_one_way(feature) ||
        (highway_of(feature).starts_with("motorway") && feature.property("oneway") == nullptr))
        road.traffic = is_drawn_backward(feature) ? Traffic::backward : Traffic::forward;
    road.layer = a.layer();
    return road;
}

/// The points of all a feature's lines, one after another.
std::vector<RoadPoint> points_of_lines(const Attributes& a, const std::vector<double>& widths,
                                       double usual_width, const Frame& frame) {
    const Feature& feature = a.feature;
    const std::vector<double> banks = a.numbers("bank", feature.count_of_points());
    std::vector<RoadPoint> points;
    for (const auto& part : feature.parts)
        for (const Vec3& p : part) {
            const size_t i = points.size();
            const double width = !widths.empty() && widths[i] > 0 ? widths[i] : usual_width;
            const double bank = banks.empty() ? unknown : known(banks[i]) ? banks[i] : 0;
            if (std::abs(bank) > limits::bank)
                fail("its bank is {:g} degrees; give one within {:g} of level", bank, limits::bank);
            const bool is_free = i < feature.is_two_numbers.size() && feature.is_two_numbers[i];
            points.push_back({plan(p), p.z, width, frame.mirrored() ? -bank : bank, {}, is_free});
        }
    return points;
}

/// The entries for some points, of a list that is empty or has one for each.
template <class T>
std::vector<T> entries_for(const std::vector<T>& list, size_t first, size_t count) {
    if (list.empty()) return {};
    const std::span<const T> part = std::span(list).subspan(first, count);
    return {part.begin(), part.end()};
}

void add_roads(const Attributes& a, const Classification& kind, const Frame& frame, Network& network) {
    const Feature& feature = a.feature;
    Road common = road_without_points(a, kind.part);
    std::vector<Role> roles = a.roles(feature.count_of_points());
    if (std::adjacent_find(roles.begin(), roles.end(), std::not_equal_to<>()) == roles.end()) {
        common.role = roles.empty() ? Role::ground : roles[0];
        roles.clear();
    }

    const auto widths =
        common.has_sections ? std::vector<double>{} : a.sizes(a.width_key(), feature.count_of_points());
    const bool has_width =
        common.has_sections || std::any_of(widths.begin(), widths.end(), [](double w) { return w > 0; });
    network.default_tiers += kind.default_tier ? 1 : 0;
    network.default_widths += kind.default_width && !has_width ? 1 : 0;

    std::vector<RoadPoint> points = common.has_sections
                                        ? points_of_sections(feature.parts[0])
                                        : points_of_lines(a, widths, common.tier.width, frame);
    if (a.flag("drape"))
        for (RoadPoint& point : points) point.height = unknown;
    size_t first = 0;
    for (const auto& part : feature.parts) {
        const size_t count = common.has_sections ? points.size() : part.size();
        Road& road = network.roads.emplace_back(common);
        road.points = entries_for(points, first, count);
        road.handles = entries_for(feature.handles, first, count);
        road.roles = entries_for(roles, first, count);
        road.tiers = entries_for(kind.tiers, first, count);
        if (frame.mirrored()) {
            road.tier = mirrored(std::move(road.tier));
            for (Tier& tier : road.tiers) tier = mirrored(std::move(tier));
        }
        first += count;
    }
}

/// A height that a property gives, in plan metres.
double height_in_plan(double height, const Attributes& a, const Frame& frame) {
    if (std::abs(height) > limits::coordinate)
        fail("the height {:g} is out of all range; correct it", height);
    return height * a.file.length_unit * a.file.height_unit.value_or(frame.height_unit);
}

void add_junctions(const Attributes& a, const Classification& kind, const Frame& frame, Network& network) {
    Junction junction{kind.part};
    const auto radius = a.sizes("radius", 1);
    if (radius.empty() || !known(radius[0]) || radius[0] < 0.01) fail("give it a radius of at least 0.01 m");
    junction.radius = radius[0];
    if (a.file.is_plain && a.feature.property("width") != nullptr &&
        as_number(*a.feature.property("width")) != 0)
        fail("a junction takes its size from its radius; leave its width out");
    const bool drape = a.options.drape || a.flag("drape");
    if (const Json* ring = a.feature.property("ring"); ring != nullptr && !drape)
        for (const double height : a.numbers("ring", ring->size())) {
            if (!known(height)) fail("its ring has a null; give a height for each place round the rim");
            junction.ring.push_back(height_in_plan(height, a, frame));
        }
    const Vec2 east = frame.to_plan(frame.texel_to_map.origin + Vec2{1, 0});
    junction.ring_start = std::atan2(east.y, east.x);
    junction.ring_clockwise = frame.texel_to_map.determinant() < 0;
    for (const Vec3& center : a.feature.parts[0]) {
        junction.center = plan(center);
        junction.height = drape ? unknown : center.z;
        network.junctions.push_back(junction);
    }
}

void add_area(const Attributes& a, const Classification& kind, const Frame& frame, Network& network) {
    Area area{kind.part};
    area.is_protected = a.flag("protect");
    double sum = 0, count = 0;
    for (const auto& part : a.feature.parts) {
        Ring& ring = area.rings.emplace_back();
        for (const Vec3& p : part) {
            if ((!ring.empty() && plan(p) == ring.back()) ||
                (&p == &part.back() && p.x == part[0].x && p.y == part[0].y))
                continue;
            ring.push_back(plan(p));
            sum += p.z;
            ++count;
        }
    }

    const auto height = a.numbers("height", 1);
    if (a.file.is_plain && area.is_protected && !height.empty())
        fail("protected ground keeps its own height; leave that out");
    // GIS tools give a flat drawing a z of 0.
    area.height = !height.empty() ? height_in_plan(height[0], a, frame) : sum != 0 ? sum / count : unknown;
    if (a.options.drape || a.flag("drape")) area.height = unknown;
    network.areas.push_back(std::move(area));
}

void add_feature(const Attributes& a, const Frame& frame, Network& network) {
    const Shape shape = a.feature.shape;
    const bool is_road = shape == Shape::lines || shape == Shape::sections;
    const bool is_junction = shape == Shape::points && a.feature.property("radius") != nullptr;
    const bool is_area = shape == Shape::polygon && (a.flag("protect") || a.flag("pad"));
    if (shape == Shape::polygon && a.file.is_plain && a.flag("protect") == a.flag("pad"))
        fail(R"(give it either "pad": true or "protect": true)");
    const auto kind = is_road || is_junction || is_area ? classify(a) : std::nullopt;
    if (!kind) {
        ++network.skipped;
        if (is_railway(a.feature)) add_railways(a, network);
    } else if (is_road) {
        add_roads(a, *kind, frame, network);
    } else if (is_junction) {
        add_junctions(a, *kind, frame, network);
    } else {
        add_area(a, *kind, frame, network);
    }
    network.unread_values += a.unread.size();
}

}  // namespace

void require_no_features(std::span<const FeatureFile> layers) {
    std::map<Shape, size_t> count;
    for (const FeatureFile& layer : layers)
        for (const Feature& feature : layer.features) ++count[feature.shape];
    if (count.empty()) return;
    fail(
        "none of its features ({} lines, {} polygons, {} points) is a road, a pad or protected ground; a "
        "road is a "
        "line whose class, if it has one, is built, and a polygon needs \"pad\" or \"protect\"",
        count[Shape::lines], count[Shape::polygon], count[Shape::points]);
}

Network parse_roads(std::string_view json, const Settings& settings) {
    FeatureFile file = features_in(parse_road_text(json), {});
    place_features(file, {}, {});
    Network network;
    interpret(file, {}, settings, {}, network);
    if (network.roads.empty() && network.junctions.empty() && network.areas.empty())
        require_no_features({&file, 1});
    return network;
}

void interpret(const FeatureFile& file, const Frame& frame, const Settings& settings,
               const RoadOptions& options, Network& network) {
    const bool has_osm_classes =
        std::any_of(file.features.begin(), file.features.end(),
                    [&](const Feature& feature) { return settings.classes.contains(highway_of(feature)); });
    const Classes classes(settings);
    for (const Feature& feature : file.features) {
        const char* kind = feature.shape == Shape::points    ? "junction "
                           : feature.shape == Shape::polygon ? "area "
                                                             : "road ";
        within(kind + in_quotes(feature.id), [&] {
            add_feature({feature, file, settings, classes, options, has_osm_classes}, frame, network);
        });
    }
}

}  // namespace pathground
