#pragma once

#include "pathground/profile/survey.h"

namespace pathground {

/// The same sections, with each river's water as its guide. That is the highest level which stays under the
/// ground on both its banks, never climbs in the direction drawn, and is one where rivers meet.
std::vector<LongSection> with_water_levels(const Layout& layout, const Site& site,
                                           std::vector<LongSection> sections);

}  // namespace pathground
