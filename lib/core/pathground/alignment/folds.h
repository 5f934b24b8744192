#pragma once

#include "pathground/alignment/alignment.h"

namespace pathground {

/// On a bend tighter than its half width, a road's inner edge runs backward and loops over itself. This
/// draws each such loop together into the point where it crosses, so that the surface does not overlap.
void fold_inner_edges(Alignment& alignment);

}  // namespace pathground
