#pragma once

#include "pathground/core/frame.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// Reads a table with a row for each point. Rows that follow one another with one id are a road.
FeatureFile parse_csv_roads(std::string_view text, const Frame& frame);

}  // namespace pathground
