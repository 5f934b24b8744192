#pragma once

#include "pathground/alignment/alignment.h"

/// Finding places on an alignment.
namespace pathground {

/// The cross-section that passes through a point.
struct Place {
    size_t station = 0;
    double t = 0;          ///< The share of the way to the next station.
    double overshoot = 0;  ///< Metres past the alignment's end, or before its start if negative.
    double across = 0;     ///< Metres to the left of the section's middle.
};

/// Searches near the station `hint`.
Place locate(const Alignment& alignment, size_t hint, Vec2 p);

/// The place at a distance along the alignment, or its nearer end.
Place place_along(const Alignment& alignment, double along);

Place place_of(const Alignment& alignment, size_t station, double across = 0);

/// One of a station's numbers, at a place.
inline double value_at(const Alignment& alignment, const Place& place, double Station::*value) {
    return mix(alignment.stations[place.station].*value, alignment.stations[place.station + 1].*value,
               place.t);
}

/// The same for a number that is kept for each station.
inline double value_at(const std::vector<double>& values, const Place& place) {
    return mix(values[place.station], values[place.station + 1], place.t);
}

/// The range, with at least `metres` more at each end, as far as the alignment goes.
StationRange widened(const Alignment& alignment, StationRange range, double metres);

/// The visits at the stations of a range.
std::span<const Visit> visits_in(const Alignment& alignment, StationRange range);

/// Whether the road is on the ground on either side of a station.
inline bool is_at_grade(const Alignment& alignment, size_t station) {
    return alignment.stations[station].role == Role::ground ||
           (station > 0 && alignment.stations[station - 1].role == Role::ground);
}

/// Whether it is anywhere but inside a tunnel.
inline bool is_in_the_open(const Alignment& alignment, size_t station) {
    return alignment.stations[station].role != Role::tunnel || is_at_grade(alignment, station);
}

/// The same ranges in order, with those that touch made one.
std::vector<StationRange> merged(std::vector<StationRange> ranges);

}  // namespace pathground
