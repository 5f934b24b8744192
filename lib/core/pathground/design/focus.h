#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Leaves out every alignment and platform that is not linked, by nodes, contacts and overpasses, to one that
/// reaches `area`. The ground under those then need not be read.
void narrow_to(const Box& area, const Grid& grid, Layout& layout);

}  // namespace pathground
