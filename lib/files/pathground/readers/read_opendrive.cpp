#include "pathground/readers/read_opendrive.h"

#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

/// Metres: the most and least between sections, and how far the surface may stray between two.
constexpr double longest_step = 8, shortest_step = 0.2, section_tolerance = 0.005;
/// A lane that opens from nothing starts this wide.
constexpr double narrowest_section = 0.1;

/// The entry that holds at `s`: the last to start by then, or else the first. There must be one.
template <class Entry>
const std::pair<const double, Entry>& entry_at(const std::map<double, Entry>& entries, double s) {
    const auto next = entries.upper_bound(s);
    return next == entries.begin() ? *next : *std::prev(next);
}

double value_at(const Cubics& cubics, double s) {
    if (cubics.empty()) return 0;
    const auto& [start, cubic] = entry_at(cubics, s);
    return cubic(std::max(s - start, 0.0));
}

/// How far out from the centre lane the paved lanes of one side start and end. Nothing, if it has none.
std::optional<std::array<double, 2>> paved_reach(const std::vector<DriveLane>& lanes, double s) {
    std::optional<std::array<double, 2>> reach;
    double inner = 0;
    for (const DriveLane& lane : lanes) {
        const double outer = lane.widths.empty() && !lane.borders.empty()
                                 ? std::abs(value_at(lane.borders, s))
                                 : inner + std::max(value_at(lane.widths, s), 0.0);
        if (lane.is_paved) reach = {reach ? (*reach)[0] : inner, outer};
        inner = outer;
    }
    return reach;
}

struct DriveSection {
    double s = 0;
    Vec3 left, right;
};

DriveSection section_at(const DriveRoad& road, double s) {
    const auto& [lanes_start, lanes] = entry_at(road.lane_sections, s);
    const auto left = paved_reach(lanes[0], s - lanes_start), right = paved_reach(lanes[1], s - lanes_start);
    const double to_left = left ? (*left)[1] : right ? -(*right)[0] : 0;
    const double to_right = right ? -(*right)[1] : left ? (*left)[0] : 0;
    const double spare = std::max(narrowest_section - (to_left - to_right), 0.0) / 2;

    const auto& [start, geometry] = entry_at(road.geometries, s);
    const Pose pose = pose_along(geometry, s - start);
    const double roll = value_at(road.superelevation, s), offset = value_at(road.lane_offset, s);
    const Vec3 centre = at_height(pose.at, value_at(road.elevation, s));
    // Widths are measured along the rolled surface.
    const Vec3 across =
        at_height(Vec2{-std::sin(pose.heading), std::cos(pose.heading)} * std::cos(roll), std::sin(roll));
    const DriveSection section{s, centre + across * (offset + to_left + spare),
                               centre + across * (offset + to_right - spare)};
    if (!(length(section.left) + length(section.right) < limits::coordinate))
        fail("at s = {:g} it is out of all range; check its coefficients", s);
    return section;
}

/// Adds sections up to and with `to`, as closely as bends, crests and twists need them.
void add_sections(const DriveRoad& road, const DriveSection& to, std::vector<DriveSection>& sections) {
    const DriveSection from = sections.back();
    if (to.s - from.s > 2 * shortest_step) {
        const DriveSection middle = section_at(road, (from.s + to.s) / 2);
        const double twist = std::abs((to.left.z - to.right.z) - (from.left.z - from.right.z)) / 8;
        const double stray = std::max({length(middle.left - mix(from.left, to.left, 0.5)),
                                       length(middle.right - mix(from.right, to.right, 0.5)), twist});
        if (to.s - from.s > longest_step || stray > section_tolerance) {
            add_sections(road, middle, sections);
            add_sections(road, to, sections);
            return;
        }
    }
    sections.push_back(to);
}

std::vector<DriveSection> sections_of(const DriveRoad& road) {
    std::set<double> breaks;
    for (const auto& entry : road.geometries) breaks.insert(entry.first);
    for (const auto& entry : road.lane_sections) breaks.insert(entry.first);
    for (const DriveSpan& span : road.spans) breaks.insert({span.from, span.to});
    std::vector<DriveSection> sections{section_at(road, 0)};
    for (const double s : breaks)
        if (s > sections.back().s + shortest_step && s < road.length - shortest_step)
            add_sections(road, section_at(road, s), sections);
    add_sections(road, section_at(road, road.length), sections);
    return sections;
}

bool has_surface(const DriveRoad& road) {
    return road.length > 0 && !road.geometries.empty() &&
           std::any_of(road.lane_sections.begin(), road.lane_sections.end(), [](const auto& entry) {
               return paved_reach(entry.second[0], 0) || paved_reach(entry.second[1], 0);
           });
}

/// For each section, whether the stretch that starts there has a role.
Json stretches_with(Role role, const DriveRoad& road, const std::vector<DriveSection>& sections) {
    std::vector<int> opened(sections.size() + 1);
    const auto first_from = [&](double s) {
        return static_cast<size_t>(
            std::partition_point(sections.begin(), sections.end(),
                                 [&](const DriveSection& section) { return section.s < s - shortest_step; }) -
            sections.begin());
    };
    for (const DriveSpan& span : road.spans) {
        if (span.role != role || span.to <= span.from) continue;
        ++opened[first_from(span.from)];
        --opened[first_from(span.to)];
    }
    Json flags;
    int open = 0;
    for (size_t i = 0; i < sections.size(); ++i) flags.push_back((open += opened[i]) > 0);
    return flags;
}

void add_surface(const DriveRoad& road, const OpenDrive& file, Feature& feature) {
    const std::vector<DriveSection> sections = sections_of(road);
    const Vec2 east{std::cos(file.offset.heading), std::sin(file.offset.heading)};
    feature.shape = Feature::Shape::sections;
    std::vector<Vec3>& ends = feature.parts.emplace_back();
    for (const DriveSection& section : sections)
        for (const Vec3& p : {section.left, section.right})
            ends.push_back(checked_position(
                at_height(file.offset.at + east * p.x + left_of(east) * p.y, p.z + file.height_offset)));
    if (road.spans.empty()) return;
    feature.set("bridge", stretches_with(Role::bridge, road, sections));
    feature.set("tunnel", stretches_with(Role::tunnel, road, sections));
}

}  // namespace

FeatureFile surfaces_of(const OpenDrive& file, const Frame& frame) {
    // On a map with no CRS, a file's own coordinates are the map's, wherever on the globe it says they lie.
    FeatureFile result{.crs = file.crs.empty() || frame.crs.empty() ? frame.crs : file.crs, .height_unit = 1};
    double metres = 0;
    size_t points = 0;
    for (const DriveRoad& road : file.roads) metres += std::max(road.length, 0.0);
    if (metres > limits::length)
        fail(ErrorCode::over_limit, "its roads are longer than the limit of {:g} km", limits::length / 1000);
    for (const DriveRoad& road : file.roads) {
        Feature& feature = result.features.emplace_back();
        feature.set("id", road.id);
        feature.choose_id(result.features.size() - 1);
        if (has_surface(road))
            within("road " + in_quotes(road.id), [&] { add_surface(road, file, feature); });
        points += feature.count_of_points();
        if (points > limits::points)
            fail(ErrorCode::over_limit, "its roads need more than the limit of {} points", limits::points);
    }
    return result;
}

}  // namespace pathground
