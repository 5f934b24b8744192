#pragma once

#include "pathground/evidence/remains.h"
#include "pathground/ground/audit.h"

namespace pathground {

/// Finds how much of the last bake's imprint is still in the ground.
///
/// It fails if a terrain's samples were rescaled since, or are those of another bake. Unless `must_decide`,
/// it also fails for an edit that no reading fits, and where a whole road is back at its base while others
/// stand.
Remains examine(const Audit& audit, bool must_decide);

/// Fails unless a history can be that of a terrain of this size and type of sample.
void require_own_history(const Manifest& manifest, const Window& size, SampleType type);

/// A manifest's `earlier_blocks`, once the blocks `fresh` have replaced `last`.
std::vector<uint64_t> earlier_blocks(std::vector<uint64_t> earlier, std::span<const BlockEntry> last,
                                     std::span<const BlockEntry> fresh);

}  // namespace pathground
