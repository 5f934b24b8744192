#pragma once

#include <set>

#include "pathground/structure/bores.h"

namespace pathground {

/// A row and a column, in the order that a picture has them.
using RowAndCol = std::pair<int, int>;

/// Where the ground must be cut away, to let the tunnels through.
struct Holes {
    /// Every corner of each cell whose ground stands in a bore.
    std::set<RowAndCol> texels;
    /// For each footprint: the ground of the cells that touch those texels, less what lies in a bore. Engines
    /// differ in which cells a mask takes away, and this covers them all.
    std::vector<Faces> covers;
};

Holes find_holes(std::span<const Footprint> footprints, std::span<const TubeSide> sides,
                 const BakedGround& ground);

}  // namespace pathground
