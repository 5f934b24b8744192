#include "pathground/alignment/locate.h"

namespace pathground {
namespace {

/// How far `p` lies ahead of a station's cross-section.
double ahead_of(const Station& station, Vec2 p) {
    const Vec2 across = station.edge[left] - station.edge[right];
    if (length(across) < 1e-6) return dot(p - station.at, station.tangent);
    return cross(p - station.edge[right], unit(across));
}

Vec2 edge_at(const Alignment& alignment, const Place& place, Side side) {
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
    const Vec2 l = edge_at(alignment, place, left), r = edge_at(alignment, place, right);
    place.across = dot(p - mix(l, r, 0.5), unit(l - r));
    return place;
}

Place place_along(const Alignment& alignment, double along) {
    const std::vector<Station>& stations = alignment.stations;
    const auto next = std::partition_point(stations.begin() + 1, stations.end() - 1,
                                           [&](const Station& station) { return station.along <= along; });
    const double start = (next - 1)->along, span = next->along - start;
    return {static_cast<size_t>(next - stations.begin()) - 1,
            span > 0 ? std::clamp((along - start) / span, 0.0, 1.0) : 0};
}

Place place_of(const Alignment& alignment, size_t station, double across) {
    return station == alignment.last() ? Place{station - 1, 1, 0, across} : Place{station, 0, 0, across};
}

StationRange widened(const Alignment& alignment, StationRange range, double metres) {
    const std::vector<Station>& stations = alignment.stations;
    // Stations often lie a whole number of metres apart, and rounding must not decide between two.
    const double from = stations[range.first].along - metres + 1e-6,
                 to = stations[range.last].along + metres - 1e-6;
    while (range.first > 0 && stations[range.first].along > from) --range.first;
    while (range.last < alignment.last() && stations[range.last].along < to) ++range.last;
    return range;
}

std::span<const Visit> visits_in(const Alignment& alignment, StationRange range) {
    const auto from = [&](size_t station) {
        return std::partition_point(alignment.visits.begin(), alignment.visits.end(),
                                    [=](const Visit& visit) { return visit.station < station; });
    };
    return {from(range.first), from(range.last + 1)};
}

std::vector<StationRange> merged(std::vector<StationRange> ranges) {
    std::sort(ranges.begin(), ranges.end(), [](StationRange a, StationRange b) { return a.first < b.first; });
    std::vector<StationRange> result;
    for (const StationRange range : ranges)
        if (result.empty() || range.first > result.back().last)
            result.push_back(range);
        else
            result.back().last = std::max(result.back().last, range.last);
    return result;
}

}  // namespace pathground
