#pragma once

#include "pathground/structure/baked_ground.h"
#include "pathground/structure/faces.h"
#include "pathground/surface/margins.h"

namespace pathground {

/// Adds, to the faces of each footprint, the blocks that stand on the ground: a bridge's piers and abutments,
/// and a tunnel's portals. None stands in the way of a road.
void add_blocks(std::span<const Footprint> footprints, const Margins& margins, const BakedGround& ground,
                std::vector<Faces>& faces);

}  // namespace pathground
