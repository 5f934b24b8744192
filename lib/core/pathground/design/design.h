#pragma once

#include "pathground/core/error.h"
#include "pathground/core/site.h"
#include "pathground/roads/centerline.h"
#include "pathground/roads/network.h"

namespace pathground {

struct Design {
    std::vector<Footprint> footprints;
    /// These three hold every height that was solved. They are made only if centre lines are asked for.
    std::vector<Centerline> centerlines;
    std::vector<Junction> round_junctions;
    std::vector<Area> areas;

    std::vector<Warning> warnings;
    size_t roads = 0, junctions = 0;
    double length = 0;  ///< Metres of road on the map.
};

/// Turns lines into surfaces. Nothing depends on the order of the network's parts, or on threads.
/// It fails for an authored height that is far from the ground, or that the storage cannot hold.
Design design(const Network& network, const Site& site, bool with_centerlines = false);

}  // namespace pathground
