#pragma once

#include "pathground/core/frame.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// Moves a file's features into plan metres, by way of the map's CRS or the engine's axes, and makes unknown
/// the heights that are to be ignored. Features too far round the globe to be projected lose their shape.
void place_features(FeatureFile& file, const Frame& frame, const RoadOptions& options);

/// Fails, showing both extents, if a network with anything in it misses the map or is a speck on it.
void require_on_map(const Network& network, const Frame& frame);

}  // namespace pathground
