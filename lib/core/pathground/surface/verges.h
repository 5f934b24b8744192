#pragma once

#include "pathground/core/site.h"
#include "pathground/roads/settings.h"

namespace pathground {

/// The footprints, with their walls marked and a footprint more for each strip of their verges. `tiers` has
/// each one's settings. Strips follow the outline of the whole network, and so turn the corners of its
/// junctions.
std::vector<Footprint> with_verges(std::vector<Footprint> footprints, std::span<const Tier* const> tiers,
                                   const Site& site);

}  // namespace pathground
