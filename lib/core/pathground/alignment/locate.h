#pragma once

#include "pathground/alignment/layout.h"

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

/// The same, for a place that is known to lie at or a little past a station.
Place place_after(const Alignment& alignment, size_t station, double along);

/// The station that begins the stretch which holds a distance along the alignment.
const Station& station_before(const Alignment& alignment, double along);

/// One of a station's numbers, at a place.
double value_at(const Alignment& alignment, const Place& place, double Station::*value);

/// The height of an alignment's finished surface, continued flat beyond its edges and ends.
double surface_height(const Alignment& alignment, const Place& place);

/// The left and right edge at a place that counts stations, and may lie between two.
std::array<Vec3, 2> section_at(const Alignment& alignment, double place);

/// The station nearest to `p` that is reached by walking downhill in distance from `hint`.
size_t nearest_station(const Alignment& alignment, size_t hint, Vec2 p);

/// The distance from `p` to the centre line on either side of a station.
double distance_to_centre(const Alignment& alignment, size_t station, Vec2 p);

/// Whether the road is on the ground on either side of a station.
bool is_at_grade(const Alignment& alignment, size_t station);

}  // namespace pathground
