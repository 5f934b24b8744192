#include "pathground/alignment/stations.h"

#include <utility>

#include "pathground/alignment/folds.h"

namespace pathground {
namespace {

constexpr double sharpest_mitre = 15 * pi / 180;
/// Where one road's width changes to another's, each edge closes in by this much in a metre.
constexpr double taper = 0.1;

Station station_at(const LinePoint& point, const Leg& leg, Vec2 tangent, double along) {
    Station station{point.at, tangent, {}, along, point.width / 2};
    station.height = point.height;
    station.road = leg.road;
    station.settings = &leg.road->tier;
    station.layer = leg.layer();
    station.role = leg.role;
    station.reversed = leg.reversed;
    if (leg.road->has_sections) {
        station.half_width = length(plan(point.wing));
        station.edge[left] = plan(point.wing);
        if (station.half_width > 0) station.tangent = left_of(unit(plan(point.wing))) * -1;
        if (known(point.height))
            station.bank = station.half_width > 0 ? point.wing.z / station.half_width : 0;
    } else {
        station.edge[left] = left_of(tangent);  // For now, the edge of a road 2 m wide.
        station.bank = std::tan(radians(point.bank));
    }
    return station;
}

/// Adds the stations at the vertex between two legs, and returns the middle one.
size_t add_corner(const Leg& before, const Leg& after, Vec2 from, Vec2 to, double along,
                  std::vector<Station>& stations) {
    LinePoint point = after.from;
    point.width = std::min(before.to.width, after.from.width);
    const double angle = turn(from, to);
    if (std::abs(angle) <= sharpest_mitre || after.road->has_sections) {
        Station& station = stations.emplace_back(station_at(point, after, unit(from + to), along));
        if (!after.road->has_sections)
            station.edge[left] = station.edge[left] * (1 / dot(station.tangent, to));
        return stations.size() - 1;
    }
    const int half = ceil_int(std::abs(angle) / sharpest_mitre / 2);
    for (int step = 0; step <= 2 * half; ++step)
        stations.push_back(
            station_at(point, step < half ? before : after, rotated(from, angle * step / (2 * half)), along));
    return stations.size() - 1 - static_cast<size_t>(half);
}

/// Calls `add(share)` for each place between a leg's ends where a station stands. They are spaced evenly
/// between the lines of a fixed lattice, so that a new junction on a long straight moves none far from
/// itself.
template <class Add>
void each_inner_share(Vec2 from, Vec2 to, double spacing, const Add& add) {
    // An odd period keeps stations off the round numbers, where rounding would decide a knot's place.
    constexpr double period = 251.3, margin = 32;
    double last = 0;
    const auto run_to = [&](double share) {
        const int steps = ceil_int((share - last) * distance(from, to) / spacing - 1e-6);
        for (int step = last > 0 ? 0 : 1; step < steps; ++step) add(mix(last, share, 1.0 * step / steps));
        last = share;
    };
    const Vec2 run = to - from;
    const Vec2 axis = std::abs(run.x) >= std::abs(run.y) ? Vec2{std::copysign(1.0, run.x), 0}
                                                         : Vec2{0, std::copysign(1.0, run.y)};
    const double start = dot(from, axis), end = dot(to, axis);
    for (int line = ceil_int((start + margin) / period); line * period < end - margin; ++line)
        run_to((line * period - start) / (end - start));
    run_to(1);
}

/// Gives the stations of a leg, from `first` on, the settings that its road has there. They change in steps,
/// since each step of the earthworks takes a footprint of its own.
void vary_settings(const Leg& leg, size_t first, double& last_change, Alignment& alignment) {
    constexpr double step = 3.9;
    std::vector<Station>& stations = alignment.stations;
    const double span = distance(leg.from.at, leg.to.at);
    for (size_t i = first; i < stations.size(); ++i) {
        if (stations[i].road->tiers.empty()) continue;
        const bool runs_on = i > 0 && stations[i - 1].road == stations[i].road;
        if (runs_on) stations[i].settings = stations[i - 1].settings;
        if (stations[i].road != leg.road || (runs_on && stations[i].along < last_change + step)) continue;
        const double share = span > 0 ? distance(leg.from.at, stations[i].at) / span : 0;
        Tier tier = tier_at(*leg.road, mix(leg.from.place, leg.to.place, share));
        if (tier == stations[i].tier()) continue;
        stations[i].settings =
            alignment.varied_settings.emplace_back(std::make_shared<const Tier>(std::move(tier))).get();
        last_change = stations[i].along;
    }
}

void taper_from(size_t joint, std::vector<Station>& stations) {
    for (const Direction way : {forward, backward})
        for (const size_t i : Beyond{joint, way, stations.size()}) {
            const double most =
                stations[joint].half_width + taper * std::abs(stations[i].along - stations[joint].along);
            if (stations[i].half_width < most) break;
            stations[i].half_width = most;
        }
}

}  // namespace

Alignment lay_stations(const Route& route, double spacing) {
    const std::vector<Leg>& legs = route.legs;
    Alignment alignment{route};
    std::vector<Station>& stations = alignment.stations;
    size_t expected = 1;  // With a twentieth to spare, as each run between lattice lines rounds up.
    for (const Leg& leg : legs)
        expected += 1 + static_cast<size_t>(1.05 * distance(leg.from.at, leg.to.at) / spacing);
    stations.reserve(expected);

    std::vector<size_t> at_vertex, joints;
    double along = 0, last_change = 0;
    Vec2 tangent = unit(legs[0].to.at - legs[0].from.at);
    for (size_t i = 0; i < legs.size(); ++i) {
        const Leg& leg = legs[i];
        const double span = distance(leg.from.at, leg.to.at);
        const Vec2 before = std::exchange(tangent, span > 1e-6 ? unit(leg.to.at - leg.from.at) : tangent);
        const size_t first = stations.size();
        if (i == 0) stations.push_back(station_at(leg.from, leg, tangent, 0));
        at_vertex.push_back(i == 0 ? 0 : add_corner(legs[i - 1], leg, before, tangent, along, stations));
        stations[at_vertex.back()].is_vertex = true;
        if (known(leg.from.pin)) alignment.pins.push_back({at_vertex.back(), leg.from.pin});
        if (i > 0 && legs[i - 1].to.width != leg.from.width && !leg.road->has_sections)
            joints.push_back(at_vertex.back());
        each_inner_share(leg.from.at, leg.to.at, spacing, [&](double t) {
            stations.push_back(station_at(mix_points(leg.from, leg.to, t), leg, tangent, along + t * span));
        });
        vary_settings(leg, first, last_change, alignment);
        along += span;
    }
    stations.push_back(station_at(legs.back().to, legs.back(), tangent, along));
    vary_settings(legs.back(), alignment.last(), last_change, alignment);
    at_vertex.push_back(alignment.last());
    if (known(legs.back().to.pin)) alignment.pins.push_back({alignment.last(), legs.back().to.pin});
    for (const Stop& stop : route.stops) alignment.visits.push_back({stop.node, at_vertex[stop.vertex]});

    for (const size_t joint : joints) taper_from(joint, stations);
    for (Station& station : stations) {
        const Vec2 wing = station.edge[left] * (station.road->has_sections ? 1 : station.half_width);
        station.edge = {station.at + wing, station.at - wing};
    }
    if (!legs[0].road->has_sections) fold_inner_edges(alignment);
    if (alignment.closed) stations.back().edge = stations.front().edge;
    return alignment;
}

}  // namespace pathground
