#pragma once

#include "pathground/core/footprint.h"

namespace pathground {

/// A road's solved line, in the direction that it was drawn.
struct Centerline {
    std::string id, tier;
    Role role = Role::ground;
    std::vector<Vec3> points;
    std::vector<double> widths, banks;
};

}  // namespace pathground
