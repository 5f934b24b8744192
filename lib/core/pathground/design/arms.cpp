#include "pathground/design/arms.h"

#include "pathground/alignment/locate.h"

namespace pathground {
namespace {

const Station& station_of(const Arm& arm, size_t steps) {
    return arm.alignment->stations[stepped(arm.start, arm.way, steps)];
}
double distance_out(const Arm& arm, size_t steps) {
    return std::abs(station_of(arm, steps).along - station_of(arm, 0).along);
}
Side own_side(const Arm& arm, Side side) { return (side == left) == (arm.way == forward) ? left : right; }
Vec3 corner_of(const Arm& arm, Side side, size_t steps) {
    return station_of(arm, steps).edge[own_side(arm, side)];
}

Arm follow(const Layout& layout, const Passage& passage, Direction way, double limit) {
    const Alignment& alignment = layout.alignments[passage.alignment];
    Arm arm{&alignment, passage.alignment, passage.station, way};
    const auto road_after = [&](size_t steps) {
        return station_of(arm, steps + (way == forward ? 0 : 1)).road;
    };
    const auto own = std::partition_point(alignment.visits.begin(), alignment.visits.end(),
                                          [&](const Visit& v) { return v.station < arm.start; });
    const auto visit = static_cast<size_t>(own - alignment.visits.begin());
    const size_t end = way == forward ? alignment.last() : 0;
    const size_t stop =
        is_at_end(visit, way, alignment.visits.size()) ? end : alignment.visits[stepped(visit, way)].station;
    arm.role = road_after(0)->role;
    while (stepped(arm.start, way, arm.steps) != stop && road_after(arm.steps)->role == arm.role &&
           distance_out(arm, arm.steps) < limit)
        ++arm.steps;
    arm.room = distance_out(arm, arm.steps);
    arm.half_width = station_of(arm, 0).half_width;
    // Arms that leave along one tangent are told apart by where they have got to.
    const auto section = section_at(alignment, place_on(arm, std::min(arm.room, 3.0)));
    const Vec2 heading = plan(mix(section[left], section[right], 0.5)) - station_of(arm, 0).at;
    arm.bearing = std::atan2(heading.y, heading.x);
    return arm;
}

}  // namespace

std::vector<Arm> arms_of(const Layout& layout, const Node& node, double limit) {
    std::vector<Arm> arms;
    for (const Passage& passage : node.passages) {
        if (passage.station < layout.alignments[passage.alignment].last())
            arms.push_back(follow(layout, passage, forward, limit));
        if (passage.station > 0) arms.push_back(follow(layout, passage, backward, limit));
    }
    std::stable_sort(arms.begin(), arms.end(),
                     [](const Arm& a, const Arm& b) { return a.bearing < b.bearing; });
    return arms;
}

double place_on(const Arm& arm, double out) {
    auto steps = 0.0;
    for (size_t i = 1; i <= arm.steps && out > 0; ++i) {
        const double before = distance_out(arm, i - 1), after = distance_out(arm, i);
        // A mouth that would leave a sliver moves out to the station, and any other to a 256th of the way.
        const double share =
            after - out < 0.1 ? 1 : std::ceil((out - before) / (after - before) * 256 - 0.01) / 256;
        steps = static_cast<double>(i - 1) + share;
        if (after >= out) break;
    }
    return static_cast<double>(arm.start) + (arm.way == forward ? steps : -steps);
}

Vec3 edge_of(const Arm& arm, Side side, double out) {
    return section_at(*arm.alignment, place_on(arm, out))[own_side(arm, side)];
}

std::vector<Vec3> edge_between(const Arm& arm, Side side, double from, double to) {
    std::vector<Vec3> points{edge_of(arm, side, from)};
    for (size_t i = 1; i <= arm.steps && distance_out(arm, i) < to; ++i)
        if (distance_out(arm, i) >= from) points.push_back(corner_of(arm, side, i));
    points.push_back(edge_of(arm, side, to));
    return points;
}

std::optional<std::array<double, 2>> where_edges_part(const Arm& a, const Arm& b) {
    const auto test = [&](size_t i, size_t k) -> std::optional<std::array<double, 2>> {
        if (i >= a.steps || k >= b.steps) return std::nullopt;
        const auto hit = crossing(plan(corner_of(a, left, i)), plan(corner_of(a, left, i + 1)),
                                  plan(corner_of(b, right, k)), plan(corner_of(b, right, k + 1)));
        if (!hit) return std::nullopt;
        return std::array{mix(distance_out(a, i), distance_out(a, i + 1), (*hit)[0]),
                          mix(distance_out(b, k), distance_out(b, k + 1), (*hit)[1])};
    };
    // Outward in shells, so that a usual junction is found within a few stations.
    for (size_t shell = 0; shell < std::max(a.steps, b.steps); ++shell)
        for (size_t other = 0; other <= shell; ++other) {
            if (const auto hit = test(shell, other)) return hit;
            if (const auto hit = test(other, shell)) return hit;
        }
    return std::nullopt;
}

}  // namespace pathground
