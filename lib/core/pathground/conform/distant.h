#pragma once

#include "pathground/conform/marks.h"
#include "pathground/conform/scene.h"

namespace pathground {

/// Does what `lower` does, on each terrain as it is drawn at each level up to a facet's `lod`. Each sample
/// that sinks takes the ground round it down in a dish, so that none is left as a pit.
void lower_for_distance(std::span<const Facet> facets, std::span<const Window> terrains, double bed,
                        double floor, Marks& marks, Heights& heights);

}  // namespace pathground
