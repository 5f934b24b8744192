#include "pathground/design/locate.h"

namespace pathground {
namespace {

/// How far `p` lies ahead of a station's cross-section.
double ahead_of(const Station& station, Vec2 p) {
    const Vec2 across = plan(station.edge[left] - station.edge[right]);
    if (length(across) < 1e-6) return dot(p - station.at, station.tangent);
    return cross(p - plan(station.edge[right]), unit(across));
}

Vec3 edge_at(const Stroke& stroke, const Place& place, Side side) {
    return mix(stroke.stations[place.station].edge[side], stroke.stations[place.station + 1].edge[side],
               place.t);
}

}  // namespace

Place locate(const Stroke& stroke, size_t hint, Vec2 p) {
    const std::vector<Station>& stations = stroke.stations;
    // Sections cross one another on the inside of a bend, so the walk must not stray far.
    const auto is_near = [&](size_t i) {
        return std::abs(stations[i].along - stations[hint].along) <= 2 * stations[hint].reach();
    };
    size_t i = std::min(hint, stroke.last() - 1);
    while (i + 1 < stroke.last() && is_near(i + 1) && ahead_of(stations[i + 1], p) > 0) ++i;
    while (i > 0 && is_near(i) && ahead_of(stations[i], p) < 0) --i;
    const double past = ahead_of(stations[i], p), short_of = -ahead_of(stations[i + 1], p);
    Place place{i, past <= 0 ? 0 : short_of <= 0 ? 1 : past / (past + short_of)};
    if (i == 0 && past < 0)
        place.overshoot = past;
    else if (i + 1 == stroke.last() && short_of < 0)
        place.overshoot = -short_of;
    const Vec2 l = plan(edge_at(stroke, place, left)), r = plan(edge_at(stroke, place, right));
    place.across = dot(p - mix(l, r, 0.5), unit(l - r));
    return place;
}

Place place_along(const Stroke& stroke, double along) {
    const std::vector<Station>& stations = stroke.stations;
    const auto next = std::partition_point(stations.begin() + 1, stations.end() - 1,
                                           [&](const Station& station) { return station.along <= along; });
    return place_after(stroke, static_cast<size_t>(next - stations.begin()) - 1, along);
}

Place place_after(const Stroke& stroke, size_t station, double along) {
    while (station + 1 < stroke.last() && stroke.stations[station + 1].along <= along) ++station;
    const double start = stroke.stations[station].along, span = stroke.stations[station + 1].along - start;
    return {station, span > 0 ? std::clamp((along - start) / span, 0.0, 1.0) : 0};
}

const Station& station_before(const Stroke& stroke, double along) {
    return stroke.stations[place_along(stroke, along).station];
}

double value_at(const Stroke& stroke, const Place& place, double Station::*value) {
    return mix(stroke.stations[place.station].*value, stroke.stations[place.station + 1].*value, place.t);
}

double surface_height(const Stroke& stroke, const Place& place) {
    const Vec3 l = edge_at(stroke, place, left), r = edge_at(stroke, place, right);
    const double width = length(plan(l - r));
    double height = (l.z + r.z) / 2 + (width > 1e-3 ? place.across * (l.z - r.z) / width : 0);
    if (place.overshoot != 0) {
        const Station& end = place.overshoot < 0 ? stroke.stations.front() : stroke.stations.back();
        const Place inward = place_along(stroke, end.along + (place.overshoot < 0 ? 1 : -1));
        const double run = end.along - value_at(stroke, inward, &Station::along);
        if (std::abs(run) > 1e-3)
            height += place.overshoot * (end.height - value_at(stroke, inward, &Station::height)) / run;
    }
    return height;
}

std::array<Vec3, 2> section_at(const Stroke& stroke, double place) {
    const Place between{static_cast<size_t>(place), place - std::floor(place)};
    if (between.t == 0) return stroke.stations[between.station].edge;
    return {edge_at(stroke, between, left), edge_at(stroke, between, right)};
}

size_t nearest_station(const Stroke& stroke, size_t hint, Vec2 p) {
    size_t best = hint;
    for (const size_t step : {size_t{1}, none})
        for (size_t i = best + step; i < stroke.stations.size(); i += step) {
            const double gain = distance(stroke.stations[best].at, p) - distance(stroke.stations[i].at, p);
            if (gain < 0) break;
            if (gain > 0) best = i;
        }
    return best;
}

double distance_to_centre(const Stroke& stroke, size_t station, Vec2 p) {
    const Vec2 at = stroke.stations[station].at;
    double nearest = distance(at, p);
    for (const size_t step : {size_t{1}, none}) {
        size_t i = station + step;
        while (i < stroke.stations.size() && stroke.stations[i].at == at) i += step;
        if (i < stroke.stations.size())
            nearest = std::min(nearest, distance_to_segment(at, stroke.stations[i].at, p));
    }
    return nearest;
}

bool is_at_grade(const Stroke& stroke, size_t station) {
    return stroke.stations[station].road->role == Role::ground ||
           (station > 0 && stroke.stations[station - 1].road->role == Role::ground);
}

}  // namespace pathground
