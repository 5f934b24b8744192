#pragma once

#include "pathground/alignment/routes.h"

namespace pathground {

/// Turns the corners of a draped route into arcs, as wide as `max_offset` and the next corners allow. Its
/// ends and junctions stay where they are, so at a junction on a corner the curve swings outward instead.
Route rounded(Route route);

}  // namespace pathground
