#pragma once

#include "pathground/profile/profile.h"

namespace pathground {

/// The same profiles, with each authored arm laid onto the authored road or the platform that it meets. It
/// eases back to its own heights and bank over a few widths.
std::vector<Profile> with_arms_laid(const Layout& layout, const Survey& survey,
                                    std::vector<Profile> profiles);

}  // namespace pathground
