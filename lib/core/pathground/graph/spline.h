#pragma once

#include "pathground/roads/network.h"

namespace pathground {

/// Points along a centripetal Catmull-Rom curve through `points`, which must not repeat. The curve closes if
/// the last is the first. Outside `area` it is traced only roughly, so a far-off span costs little.
std::vector<RoadPoint> trace_spline(const std::vector<RoadPoint>& points, const Box& area);

}  // namespace pathground
