#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// For each alignment, and then each platform: whether it reaches the site's focus, or is linked by nodes and
/// overlaps to one that does. The ground under the others need not be read.
std::vector<bool> in_focus(const Layout& layout, const Site& site);

}  // namespace pathground
