#include "pathground/alignment/locate.h"

namespace pathground {
namespace {

/// How far `p` lies ahead of a station's cross-section.
double ahead_of(const Station& station, Vec2 p) {
    const Vec2 across = plan(station.edge[left] - station.edge[right]);
    if (length(across) < 1e-6) return dot(p - station.at, station.tangent);
    return cross(p - plan(station.edge[right]), unit(across));
}

Vec3 edge_at(const Alignment& alignment, const Place& place, Side side) {
    return mix(alignment.stations[place.station].edge[side], alignment.stations[place.station + 1].edge[side],
               place.t);
}

}  // namespace

Place locate(const Alignment& alignment, size_t hint, Vec2 p) {
    const std::vector<Station>& stations = alignment.stations;
    // Sections cross one another on the inside of a bend, so the walk must not stray far.
    const auto is_near = [&](size_t i) {
        return std::abs(stations[i].along - stations[hint].along) <= 2 * stations[hint].reach();
    };
    size_t i = std::min(hint, alignment.last() - 1);
    while (i + 1 < alignment.last() && is_near(i + 1) && ahead_of(stations[i + 1], p) > 0) ++i;
    while (i > 0 && is_near(i) && ahead_of(stations[i], p) < 0) --i;
    const double past = ahead_of(stations[i], p), short_of = -ahead_of(stations[i + 1], p);
    Place place{i, past <= 0 ? 0 : short_of <= 0 ? 1 : past / (past + short_of)};
    if (i == 0 && past < 0)
        place.overshoot = past;
    else if (i + 1 == alignment.last() && short_of < 0)
        place.overshoot = -short_of;
    const Vec2 l = plan(edge_at(alignment, place, left)), r = plan(edge_at(alignment, place, right));
    place.across = dot(p - mix(l, r, 0.5), unit(l - r));
    return place;
}

Place place_along(const Alignment& alignment, double along) {
    const std::vector<Station>& stations = alignment.stations;
    const auto next = std::partition_point(stations.begin() + 1, stations.end() - 1,
                                           [&](const Station& station) { return station.along <= along; });
    return place_after(alignment, static_cast<size_t>(next - stations.begin()) - 1, along);
}

Place place_after(const Alignment& alignment, size_t station, double along) {
    while (station + 1 < alignment.last() && alignment.stations[station + 1].along <= along) ++station;
    const double start = alignment.stations[station].along,
                 span = alignment.stations[station + 1].along - start;
    return {station, span > 0 ? std::clamp((along - start) / span, 0.0, 1.0) : 0};
}

const Station& station_before(const Alignment& alignment, double along) {
    return alignment.stations[place_along(alignment, along).station];
}

double value_at(const Alignment& alignment, const Place& place, double Station::*value) {
    return mix(alignment.stations[place.station].*value, alignment.stations[place.station + 1].*value,
               place.t);
}

double surface_height(const Alignment& alignment, const Place& place) {
    const Vec3 l = edge_at(alignment, place, left), r = edge_at(alignment, place, right);
    const double width = length(plan(l - r));
    double height = (l.z + r.z) / 2 + (width > 1e-3 ? place.across * (l.z - r.z) / width : 0);
    if (place.overshoot != 0) {
        const Station& end = place.overshoot < 0 ? alignment.stations.front() : alignment.stations.back();
        const Place inward = place_along(alignment, end.along + (place.overshoot < 0 ? 1 : -1));
        const double run = end.along - value_at(alignment, inward, &Station::along);
        if (std::abs(run) > 1e-3)
            height += place.overshoot * (end.height - value_at(alignment, inward, &Station::height)) / run;
    }
    return height;
}

std::array<Vec3, 2> section_at(const Alignment& alignment, double place) {
    const Place between{static_cast<size_t>(place), place - std::floor(place)};
    if (between.t == 0) return alignment.stations[between.station].edge;
    return {edge_at(alignment, between, left), edge_at(alignment, between, right)};
}

size_t nearest_station(const Alignment& alignment, size_t hint, Vec2 p) {
    size_t best = hint;
    for (const Direction way : {forward, backward})
        for (const size_t i : Beyond{best, way, alignment.stations.size()}) {
            const double gain =
                distance(alignment.stations[best].at, p) - distance(alignment.stations[i].at, p);
            if (gain < 0) break;
            if (gain > 0) best = i;
        }
    return best;
}

double distance_to_centre(const Alignment& alignment, size_t station, Vec2 p) {
    const Vec2 at = alignment.stations[station].at;
    double nearest = distance(at, p);
    for (const Direction way : {forward, backward})
        for (const size_t i : Beyond{station, way, alignment.stations.size()}) {
            if (alignment.stations[i].at == at) continue;
            nearest = std::min(nearest, distance_to_segment(at, alignment.stations[i].at, p));
            break;
        }
    return nearest;
}

bool is_at_grade(const Alignment& alignment, size_t station) {
    return alignment.stations[station].road->role == Role::ground ||
           (station > 0 && alignment.stations[station - 1].road->role == Role::ground);
}

}  // namespace pathground
