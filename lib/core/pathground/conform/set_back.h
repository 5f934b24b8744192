#pragma once

#include "pathground/conform/marks.h"
#include "pathground/conform/scene.h"

namespace pathground {

/// Beside each edge that has a `lod`, cuts the ground level with it as far as a coarse cell that touches the
/// edge can reach, and eases back from there. Lowering only the samples that are drawn would scallop the
/// bank. It never raises a texel, or lowers one that a surface holds.
void set_cuts_back(std::span<const RimEdge> rim, const Grid& grid, double bed, double floor,
                   const Marks& marks, Heights& heights);

}  // namespace pathground
