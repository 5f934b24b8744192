#pragma once

#include "pathground/export/glb.h"
#include "pathground/structure/holes.h"

namespace pathground {

/// A window of the ground, coloured by height, without the cells that touch a hole or have no data. One of
/// over about a million texels is drawn from every 2nd, 4th or 8th sample and so on, as an engine would from
/// afar.
TerrainMesh terrain_mesh(const BakedGround& ground, const Window& window, const std::set<RowAndCol>& holes,
                         const Settings& settings);

}  // namespace pathground
