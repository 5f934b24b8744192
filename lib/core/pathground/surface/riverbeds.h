#pragma once

#include "pathground/corridor/corridor.h"

namespace pathground {

/// A trough under each stretch of each river that runs in the open, `depth` below its water.
std::vector<Footprint> build_riverbeds(const Layout& layout, const std::vector<Corridor>& corridors,
                                       const Site& site);

}  // namespace pathground
