#pragma once

#include "pathground/roads/feature.h"

namespace pathground {

/// The part of reading that needs no options.
Json parse_road_text(std::string_view text);

/// Reads GeoJSON, or pathground's plain JSON, whichever the document is.
FeatureFile features_in(const Json& document, const RoadOptions& options);

/// The keys that plain JSON allows on a road, a junction, an area, and a point of a road.
std::vector<std::string> road_keys();
std::vector<std::string> junction_keys();
std::vector<std::string> area_keys();
std::vector<std::string> point_keys();

}  // namespace pathground
