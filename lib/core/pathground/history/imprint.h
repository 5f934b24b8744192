#pragma once

#include "pathground/core/samples.h"

/// The samples of one block that a bake changed, before and after.
namespace pathground {

/// Compressed. Empty if the two are the same.
Bytes encode_edits(const Samples& before, const Samples& after);

struct Undone {
    Samples base;
    /// The recorded texels that are still at their new value, and those that are at neither.
    uint64_t baked = 0, sculpted = 0;
    uint64_t moved = 0;  ///< Those further from their new value than an engine's re-rounding takes them.
};

/// Takes the bake out of a block as it is now, and leaves in what was sculpted since.
Undone undo_edits(ByteView edits, const Samples& now, const Storage& storage);

}  // namespace pathground
