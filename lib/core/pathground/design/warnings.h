#pragma once

#include "pathground/profile/profile.h"

namespace pathground {

/// Where the solve had to give up a grade, a depth, a pin or a headroom, and what would cure each.
std::vector<Warning> missed_limits(const Layout& layout, const Survey& survey,
                                   const std::vector<Profile>& profiles, const Site& site);

}  // namespace pathground
