#pragma once

#include "pathground/roads/feature.h"

namespace pathground {

/// Reads GeoJSON, or pathground's plain JSON, whichever the text is.
FeatureFile parse_json_roads(std::string_view text, const RoadOptions& options);

/// The keys that plain JSON allows on a road, and on a junction.
std::vector<std::string> road_keys();
std::vector<std::string> junction_keys();

}  // namespace pathground
