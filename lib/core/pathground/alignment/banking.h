#pragma once

#include "pathground/alignment/alignment.h"

namespace pathground {

/// Gives a bank to each station that has none. A draped road leans into its curves as its `speed` calls for,
/// up to `max_bank`, and eases back to level at junctions. An authored one lies level.
Alignment banked(Alignment alignment);

}  // namespace pathground
