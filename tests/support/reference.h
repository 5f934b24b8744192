#pragma once

#include "support/ground.h"

namespace pathground::test {

/// Hold and blend as docs/conforming.md states them: every texel against every triangle and every piece of
/// outline, in doubles, with nothing culled or merged. It does not lower or round.
/// With `merged`, it takes the outline as the conformer has merged it.
Heights reference_blend(std::span<const Footprint> footprints, const Grid& grid, const Heights& base,
                        double bed, bool merged);

/// The heights of all the triangles over a place, lowest first.
std::vector<double> surfaces_over(std::span<const Footprint> footprints, Vec2 place);

/// The ground's height at a place in texels, when cells are split along one diagonal or the other.
double triangulated_height(const Heights& ground, Vec2 texel, bool main_diagonal);

}  // namespace pathground::test
