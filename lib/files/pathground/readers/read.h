#pragma once

#include "pathground/core/frame.h"
#include "pathground/system/posix.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// A road file of any format, parsed as far as it can be without knowing the map.
struct RoadFile {
    Path path;
    std::vector<FeatureFile> layers;
    std::string mesh;  ///< The text of an OBJ.
};

std::vector<RoadFile> load_roads(const std::vector<Path>& paths, const RoadOptions& options);

/// Makes one network of the files, in the frame's plan metres.
Network read_roads(std::vector<RoadFile> files, const Frame& frame, const Settings& settings,
                   const RoadOptions& options);

}  // namespace pathground
