#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Joins the very short legs of a draped alignment into legs of up to `longest` metres, where that moves its
/// line by a few millimetres at most. A spline sampled every 10 cm then costs little more than its curves
/// call for.
void thin_legs(Alignment& alignment, double longest);

}  // namespace pathground
