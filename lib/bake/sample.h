#pragma once

#include "pathground/bake/terrain.h"

namespace pathground {

/// In the user's unit of height; unknown where there is no data.
struct SampledHeight {
    double base = unknown, now = unknown;
};

/// Bilinear heights at places in the user's coordinates, clamped at the map's border.
std::vector<SampledHeight> sample(const Path& baked, std::span<const Vec2> places,
                                  const OpenOptions& options);

/// Reads x and y from each line of a text file. They may be split by spaces, commas or semicolons; further
/// columns, "# " comments and a heading are passed over.
std::vector<Vec2> read_places(const Path& path);

}  // namespace pathground
