#pragma once

#include "pathground/core/grid.h"
#include "pathground/core/storage.h"
#include "pathground/roads/network.h"

/// What the core requires of its input, whether a reader made it or a caller built it by hand.
namespace pathground {

/// Each fails, naming the part, for a number that is not finite or is past its limit, an index that is out of
/// range, or an outline that encloses nothing.
void require_sound(const Network& network);
void require_sound(const Junction& junction);

void require_sound(const Storage& storage);
void require_sound(const Grid& grid, const Storage& storage, double bed);

}  // namespace pathground
