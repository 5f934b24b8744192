#pragma once

#include "pathground/maps/terrain.h"

namespace pathground {

/// Finds which blocks of a baked terrain are still as they were written.
void audit(Terrain& terrain, BlockReader& reader);

/// Whether a block is as it was written, or differs only by the re-rounding that its bake allowed for.
bool is_as_baked(const Terrain& audited, size_t block, BlockReader& reader);

/// Fails if the bake cannot be taken out of the map as it is now.
///
/// If over half of the texels that the bake changed are at neither their old nor their new height, that is
/// more likely new ground than sculpting, and taking the bake out would emboss an inverted road. Then `edits`
/// must say that it is sculpting, and the samples must still mean what they did. It also fails for a restore
/// file in a shared folder that nothing ties to this map.
void require_undoable(const Terrain& audited, Edits edits, BlockReader& reader);

}  // namespace pathground
