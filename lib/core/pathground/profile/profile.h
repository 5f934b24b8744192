#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Sets the centre heights of one stage's alignments, solving all that touch one another together.
void solve_profiles(Layout& layout, const Site& site, int stage);

}  // namespace pathground
