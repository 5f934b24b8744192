#pragma once

#include "pathground/corridor/corridor.h"
#include "pathground/surface/sheet.h"

namespace pathground {

/// A run of one road's sections that is cut, or kept, as one. Or a platform.
struct Piece {
    size_t alignment = none;
    size_t first = 0, last = 0;  ///< Sections. For a platform, both are its index.
    bool is_shared = false;      ///< Another surface may overlap it.
    bool overlaps_itself = false;
    /// Of two pieces that overlap, the one with the lesser standing is kept whole. 0 is never cut.
    uint64_t standing = 0;
    /// Ground that it takes in besides its own: rounded corners, and discs where roads end on one another.
    std::vector<Ring> aprons;
    Box box;
    std::vector<size_t> neighbours;  ///< The pieces of its level that it may overlap or touch, by standing.
};

/// Those of one alignment are consecutive and in order, and the platforms come last.
std::vector<Piece> cut_into_pieces(const Layout& layout, const std::vector<Corridor>& corridors,
                                   std::span<const double> platform_levels);

/// A piece's surface before anything is cut from it.
Sheet strip_of(const Alignment& alignment, const Corridor& corridor, const Piece& piece);

}  // namespace pathground
