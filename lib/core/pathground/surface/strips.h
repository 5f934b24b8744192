#pragma once

#include "pathground/design/junctions.h"

namespace pathground {

/// The surface of an alignment, less what junctions and platforms stand in for: one strip for each stretch of
/// each road.
std::vector<Footprint> build_strips(const Alignment& alignment, const std::vector<Trim>& trims);

/// One line for each stretch of each road, through its junctions.
std::vector<Centerline> build_centerlines(const Alignment& alignment);

}  // namespace pathground
