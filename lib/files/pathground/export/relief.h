#pragma once

#include "pathground/core/grid.h"

namespace pathground {

/// A part of the ground, averaged down to about the size of a picture.
struct Relief {
    Box area;                   ///< In plan: from the outer edge of the first value to that of the last.
    Tile<float> before, after;  ///< Metres; NaN for no data.
    Tile<float> change;         ///< The largest cut or fill among the texels of each value.

    Vec2 spacing() const {
        return {(area.high.x - area.low.x) / before.window.width,
                (area.high.y - area.low.y) / before.window.height};
    }
};

/// Brightness from 0 to 1 under light from `light`, a direction in plan, at 45 degrees up. NaN for no data.
Tile<float> hillshade(const Tile<float>& heights, Vec2 spacing, Vec2 light);

}  // namespace pathground
