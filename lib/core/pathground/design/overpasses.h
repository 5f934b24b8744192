#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// A short run of an alignment's stations.
struct Chunk {
    size_t alignment, first, last;
};

/// Adds the places where `own` passes over `other` with a span on either.
void find_overpasses(const Layout& layout, const Chunk& own, const Chunk& other,
                     std::vector<Overpass>& found);

/// What an overpass asks of the two centre lines.
struct Clearway {
    /// Metres along the upper and the lower alignment: at the crossing, and at the corners of their overlap.
    std::array<std::pair<double, double>, 5> places;
    double rise = 0;  ///< The headroom, and what banking takes of it.
    const Station* span = nullptr;
};

Clearway clearway(const Layout& layout, const Overpass& pass);

}  // namespace pathground
