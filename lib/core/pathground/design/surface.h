#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Gives one stage's cross-sections their heights, from their profiles and banks, and twists each stretch
/// in contact exactly onto its parents, easing back beyond it.
void raise_surfaces(Layout& layout, const Site& site, int stage);

}  // namespace pathground
