#pragma once

#include "pathground/core/frame.h"
#include "pathground/structure/edges.h"

namespace pathground {

/// 3D GeoJSON in the map's CRS. `drop` is in metres.
std::string edges_geojson(std::span<const RoadEdge> edges, const Frame& frame);

/// Plain JSON in the user's axes and units.
std::string edges_json(std::span<const RoadEdge> edges, const Frame& frame);

}  // namespace pathground
