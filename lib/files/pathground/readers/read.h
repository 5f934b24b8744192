#pragma once

#include "pathground/core/frame.h"
#include "pathground/core/json.h"
#include "pathground/options.h"
#include "pathground/roads/network.h"
#include "pathground/system/posix.h"

namespace pathground {

/// A road file, read as far as it can be without knowing the map or the options.
struct RoadFile {
    Path path;
    std::string contents;  ///< Of a mesh, a table or OpenDRIVE.
    std::shared_ptr<Json> json;
};

std::vector<RoadFile> load_roads(const std::vector<Path>& paths);

/// Makes one network of the files, in the frame's plan metres. A glTF lies as it would in `engine`.
Network read_roads(std::vector<RoadFile> files, const Frame& frame, const Settings& settings,
                   const RoadOptions& options, std::optional<Engine> engine = {});

}  // namespace pathground
