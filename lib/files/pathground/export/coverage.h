#pragma once

#include <string>

#include "pathground/conform/scene.h"

namespace pathground {

/// How much of each texel, 0 to 255, lies under each material's roads, and last under their shoulders. The
/// shares never overlap: an earlier material wins, and any road wins over a shoulder. Spans cover nothing.
/// A tile has no values if nothing of its kind is near.
std::vector<Tile<uint8_t>> coverage(const Scene& scene, const Window& window,
                                    std::span<const std::string> materials, bool with_shoulders);

}  // namespace pathground
