#pragma once

#include "support/ground.h"

namespace pathground::test {

/// An edit to a baked ground, and what its maker means the base to be afterwards.
enum class Brush : uint8_t { hill, erosion, level, soft_level, revision };

/// Applies a brush of random size and strength round `centre`, to the ground and to the base that is meant.
void apply_brush(Brush brush, Vec2 centre, Random& random, const Storage& storage, Heights& now,
                 Heights& meant);

/// Hills with a little roughness, as real ground has.
Heights rough_hills(const Grid& grid, Random& random, const Storage& storage);

size_t count_differences(const Heights& a, const Heights& b, double tolerance);

}  // namespace pathground::test
