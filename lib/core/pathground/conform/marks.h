#pragma once

#include "pathground/core/grid.h"

namespace pathground {

/// What the conformer has learned of each texel, as bits.
namespace mark {
inline constexpr uint8_t held = 1;    ///< Under a surface that the ground must meet.
inline constexpr uint8_t hidden = 2;  ///< Under any surface, a bridge's included.
inline constexpr uint8_t tight = 4;   ///< The promise depends on it, so it may only be rounded down.
inline constexpr uint8_t locked = 8;  ///< Protected.
}  // namespace mark

using Marks = Tile<uint8_t>;

}  // namespace pathground
