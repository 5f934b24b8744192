#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// The least height of a draped surface's middle: half a metre over any `sea_level`.
inline double dry_height(const Tier& tier) { return tier.sea_level.value_or(-infinity) + 0.5; }

/// For each alignment, the heights that it aims for, given the ground under each of its stations. They are
/// the ground's, but run straight across spans, gaps in the data, and short spikes and pits. An alignment
/// with no grounds gets no guide, and nor does one for which no height can be found.
std::vector<std::vector<double>> find_guides(const Layout& layout,
                                             const std::vector<std::vector<double>>& grounds);

}  // namespace pathground
