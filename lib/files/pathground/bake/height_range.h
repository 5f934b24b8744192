#pragma once

#include "pathground/bake/bake.h"
#include "pathground/maps/map_store.h"
#include "pathground/roads/network.h"

namespace pathground {

/// Whether a request leaves its range to be chosen, and has an output that needs one.
bool needs_chosen_range(const BakeRequest& request, const MapStore& input);

/// That of the output's last bake, if it still holds the ground and its roads. Else the tightest that does,
/// in whole metres, with a little to spare.
std::array<double, 2> choose_height_range(const BakeRequest& request, const MapStore& input,
                                          const Network& network, double bed);

}  // namespace pathground
