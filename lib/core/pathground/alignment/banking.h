#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Gives a tilt to each station that has none. A draped road leans into its curves, up to `max_bank`, easing
/// in and out; an authored one lies level.
void bank_curves(Alignment& alignment);

}  // namespace pathground
