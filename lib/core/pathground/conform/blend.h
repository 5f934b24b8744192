#pragma once

#include "pathground/conform/marks.h"
#include "pathground/conform/scene.h"

namespace pathground {

/// Holds the shoulders `bed` under the rim, and blends them into the ground. `heights` comes in as the base.
/// Texels that are held under a surface, protected or without data are left as they are.
void hold_and_blend(std::span<const RimEdge> rim, const Grid& grid, double bed, const Marks& marks,
                    Heights& heights);

}  // namespace pathground
