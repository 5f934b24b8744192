#pragma once

#include "pathground/terrain/mosaic.h"

namespace pathground {

/// Texels from data, past which a void is taken for ground that is not covered.
inline constexpr int furthest_fill = 100;

/// Takes out each texel that stands alone, far above or below its neighbours, and returns how many. `cell` is
/// in metres.
uint64_t remove_spikes(Mosaic& mosaic, double cell);

/// Gives a height to each texel within `furthest_fill` of one.
void fill_voids(Mosaic& mosaic);

/// Heights that were rounded to whole metres lie in terraces. This smooths them, and keeps each within its
/// rounding.
void smooth_terraces(Mosaic& mosaic);

/// A cubic B-spline flattens hills a little. This sharpens them by as much beforehand, so that it passes
/// through the heights.
void sharpen_for_spline(Tile<float>& heights);

}  // namespace pathground
