#pragma once

#include "pathground/profile/terms.h"

namespace pathground {

/// Removes the contacts that would put a cliff in an alignment, and returns their places. A road that passes
/// from one parent's shoulder straight into another's, at another height, cannot follow both, and lets go of
/// the parent that is further off. It never lets go where it lies on the surface of a road that it joins.
///
/// Parents of earlier stages are finished; those of its own need only their centre heights.
std::vector<Vec2> drop_conflicting_contacts(const Problem& problem, Alignment& alignment);

}  // namespace pathground
