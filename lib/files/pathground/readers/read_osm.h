#pragma once

#include "pathground/core/frame.h"
#include "pathground/readers/osm_source.h"
#include "pathground/roads/feature.h"
#include "pathground/roads/settings.h"
#include "pathground/system/posix.h"

namespace pathground {

bool is_osm_format(const Path& path);

/// The ways that may be roads, pads or protected ground and may reach the map, in whatever order the file has
/// them. The rest of a region costs a few bits a node.
FeatureFile read_osm(const OsmSource& source, const Frame& frame, const Settings& settings,
                     const RoadOptions& options);

}  // namespace pathground
