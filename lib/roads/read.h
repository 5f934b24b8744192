#pragma once

#include "pathground/core/frame.h"
#include "pathground/core/system.h"
#include "pathground/roads/network.h"
#include "pathground/roads/options.h"

namespace pathground {

/// Reads road files of any format as one network, in the frame's plan metres.
Network read_roads(const std::vector<Path>& paths, const Frame& frame, const Settings& settings,
                   const RoadOptions& options);

}  // namespace pathground
