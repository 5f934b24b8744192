#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Fails for an authored road, junction, pad or mesh that is implausibly far from the ground, or that needs
/// ground at a height that cannot be stored.
void require_sound_heights(const Layout& layout, std::span<const Mesh* const> meshes, const Site& site);

/// Warns wherever a finished design misses `max_grade`, `max_depth` or `headroom`.
void check_limits(const Layout& layout, const Site& site, std::vector<Warning>& warnings);

}  // namespace pathground
