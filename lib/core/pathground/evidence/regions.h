#pragma once

#include "pathground/evidence/levels.h"

namespace pathground {

/// What has become of a texel, as far as plain equality shows.
enum class Fate : uint8_t {
    outside,   ///< The bake left it alone, or changed it by too little to tell.
    baked,     ///< Still as the bake left it.
    put_back,  ///< At its base again.
    levelled,  ///< Part of a site that is all at one height.
    edited     ///< None of those; its patch decides.
};

/// A smooth edit passes through the baked height, the base or one level by chance, along a line or in a spot.
/// So a texel counts as any of those only within a region that chance does not explain. The window's rim is
/// all `outside`.
Tile<Fate> find_fates(const Levels& levels, const Precision& precision);

}  // namespace pathground
