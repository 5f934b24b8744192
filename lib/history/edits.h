#pragma once

#include "pathground/raster/samples.h"

/// The samples of one block that a bake changed, before and after.
namespace pathground {

/// Compressed. Empty if the two are the same.
Bytes encode_edits(const Samples& before, const Samples& after);

struct Undone {
    Samples base;
    uint64_t sculpted = 0;  ///< Recorded texels that are now at neither value.
};

/// Takes the bake out of a block as it is now, and leaves in what was sculpted since.
Undone undo_edits(ByteView edits, const Samples& now, const Storage& storage);

}  // namespace pathground
