#pragma once

#include "pathground/alignment/routes.h"

namespace pathground {

/// Joins the very short legs of a draped route into legs of up to `longest` metres, where that moves its
/// line by a few millimetres at most. A spline sampled every 10 cm then costs little more than its curves
/// call for.
Route thinned(Route route, double longest);

}  // namespace pathground
