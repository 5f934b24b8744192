#pragma once

#include "pathground/core/footprint.h"
#include "pathground/roads/settings.h"

namespace pathground {

/// A road's solved line, in the direction that it was drawn.
struct Centerline {
    std::string id, tier;
    Role role = Role::ground;
    std::vector<Vec3> points;
    std::vector<double> widths, banks;
    int layer = 0;
    bool is_designed = false;    ///< Its heights were solved, and not given.
    std::vector<Tier> settings;  ///< One, or one for each point.
    std::vector<Vec3> sections;  ///< Left and right at each point, if the road was given so.
};

}  // namespace pathground
