#pragma once

#include "pathground/core/frame.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// Adds a placed file's features to a network, as the roads, junctions and areas that their properties
/// make them.
void interpret(const FeatureFile& file, const Frame& frame, const Settings& settings,
               const RoadOptions& options, Network& network);

/// For a file that gave nothing to build: it fails unless the file is empty, as one may be on purpose.
void require_no_features(std::span<const FeatureFile> layers);

}  // namespace pathground
