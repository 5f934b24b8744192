#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// A stretch of an alignment that a junction's surface stands in for. Its ends count stations, and may lie
/// between two.
struct Trim {
    size_t alignment;
    double from, to;
    Role role;  ///< The junction's.
};

struct JunctionSurfaces {
    std::vector<Footprint> footprints;
    std::vector<std::vector<Trim>> trims;  ///< For each alignment, in order along it.
};

/// Cuts the arms back at each node, and fills the space between their mouths, with filleted corners. Where
/// there is no room for that, or an arm is authored, the arms stay whole and overlap on one surface.
JunctionSurfaces build_junctions(const Layout& layout);

}  // namespace pathground
