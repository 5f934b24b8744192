#pragma once

#include "pathground/core/frame.h"
#include "pathground/roads/feature.h"
#include "pathground/roads/settings.h"

namespace pathground {

/// Moves a GIS file's places into the map's CRS, and finds the unit of its heights. Features too far round
/// the globe to be projected lose their shape.
void reproject_features(FeatureFile& file, const Frame& frame, const RoadOptions& options);

}  // namespace pathground
