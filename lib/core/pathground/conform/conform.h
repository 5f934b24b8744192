#pragma once

#include "pathground/conform/measure.h"
#include "pathground/core/storage.h"

namespace pathground {

struct Conformed {
    /// Heights that the storage holds exactly. Texels out of reach equal their base.
    Heights stored;
    /// The same before rounding.
    Heights exact;
    Measures measures;
};

/// Conforms one window of the ground to a scene. Afterwards, wherever a surface and the ground overlap in
/// plan, the ground stands at least `bed` + `storage.engine_slack` below it, whichever way cells are split,
/// and at each level up to the surface's `lod`.
/// Tunnels, protected texels and no-data are exempt, and so is a surface less than `bed` over the lowest
/// height that can be stored.
///
/// `base` holds storable heights for `scene.padded(window)`; texels outside
/// `scene.needs(window)` may be unknown. The result covers the same texels, and is right for those in
/// `window`. A texel's height never depends on the window, or on the order of the footprints.
Conformed conform(const Scene& scene, const Window& window, const Heights& base, double bed,
                  const Storage& storage);

/// The same, computed in squares of `tile` texels.
Conformed conform_in_tiles(const Scene& scene, const Window& window, const Heights& base, double bed,
                           const Storage& storage, int tile);

}  // namespace pathground
