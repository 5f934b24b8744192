#pragma once

#include "pathground/roads/feature.h"

namespace pathground {

/// Whether a feature carries the marks of OpenStreetMap's data, as its own files and their conversions do.
bool is_from_osm(const Feature& feature);

/// Its `highway`, in lower case, under that name or the one that Geofabrik's shapefiles give it.
std::string highway_of(const Feature& feature);

/// Whether its tags make it something else than a road on the ground: a river, a ferry, a square, a corridor.
bool is_no_ground_road(const Feature& feature);

bool is_roundabout(const Feature& feature);

/// Whether its tags say that it is driven one way only. It is then drawn that way, unless
/// `is_drawn_backward`.
bool is_one_way(const Feature& feature);
bool is_drawn_backward(const Feature& feature);

/// Whether it is a track that trains run on, in the open.
bool is_railway(const Feature& feature);

}  // namespace pathground
