#pragma once

#include "pathground/maps/terrain.h"

namespace pathground {

/// In the user's unit of height; unknown where there is no data.
struct SampledHeight {
    double base = unknown, now = unknown;
};

/// Bilinear heights at places in the user's coordinates, clamped at the map's border.
std::vector<SampledHeight> sample(const Path& baked, std::span<const Vec2> places,
                                  const OpenOptions& options);

}  // namespace pathground
