#pragma once

#include "pathground/design/terms.h"

namespace pathground {

/// Removes the ties that would put a cliff in a stroke, and returns their places. A road that passes from one
/// host's shoulder straight into another's, at another height, cannot follow both, and lets go of the host
/// that is further off. It never lets go where it lies on the surface of a road that it joins.
///
/// Hosts of earlier stages are finished; those of its own need only their centre heights.
std::vector<Vec2> release_conflicts(const Problem& problem, Stroke& stroke);

}  // namespace pathground
