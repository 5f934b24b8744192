#pragma once

#include "pathground/structure/holes.h"

namespace pathground {

/// What a road needs besides its surface, to be seen from anywhere.
struct Structures {
    /// For each footprint: skirts and retaining walls, a deck with its piers and abutments, or a tube with
    /// its portals.
    std::vector<Faces> faces;
    std::set<RowAndCol> holes;
};

Structures build_structures(std::span<const Footprint> footprints, const BakedGround& ground);

/// The holes alone.
std::set<RowAndCol> hole_texels(std::span<const Footprint> footprints, const BakedGround& ground);

/// Whether a footprint is something to walk or drive on.
inline bool is_paved(const Footprint& footprint) { return footprint.role <= Role::tunnel; }

}  // namespace pathground
