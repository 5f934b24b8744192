#pragma once

#include "pathground/bake/terrain.h"

namespace pathground {

/// Finds which blocks of a baked terrain are still as they were written.
void audit(Terrain& terrain, BlockReader& reader);

/// Fails if over half of the texels that the bake changed are now at neither their old nor their new height.
/// That is more likely new ground than sculpting, and taking the bake out of it would emboss an inverted
/// road.
/// It also fails for a restore file in a shared folder that nothing ties to this map.
void require_sculpting(const Terrain& audited, BlockReader& reader);

}  // namespace pathground
