#pragma once

#include "pathground/corridor/corridor.h"

namespace pathground {

/// Surface that a junction needs beyond its roads' own. It overlaps them, so that no crack is left between.
struct Apron {
    Ring ring;
    std::vector<Passage> roads;  ///< The segments that it lies between.
};

/// A fillet wherever the edges of two welded roads cross, and a disc at each node that no road runs through.
std::vector<Apron> find_aprons(const Layout& layout, const std::vector<Corridor>& corridors);

}  // namespace pathground
