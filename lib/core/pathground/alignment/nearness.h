#pragma once

#include "pathground/alignment/overlaps.h"

namespace pathground {

/// For each alignment, where it overlaps a senior one or an earlier part of itself, and where it only runs
/// beside a senior. The first kind come as welds, whatever their levels, and the second as ties.
std::vector<std::vector<Overlap>> find_near_stretches(const std::vector<Alignment>& alignments,
                                                      const std::vector<Node>& nodes);

}  // namespace pathground
