#pragma once

#include <functional>

#include "pathground/conform/conform.h"
#include "pathground/design/design.h"
#include "worlds/world.h"

/// Grounds and footprints in memory, for tests.
namespace pathground::test {

using worlds::Random;
using Surface = std::function<double(Vec2)>;

/// Samples a surface, and rounds it to the storage.
Heights make_ground(const Grid& grid, const Surface& surface, const Storage& storage = {});

double height_at(const Grid& grid, const Heights& heights, Vec2 place);

/// Conforms the whole grid, in squares of `tile`.
Heights conformed(std::span<const Footprint> footprints, const Grid& grid, const Heights& base,
                  double bed = 0.05, const Storage& storage = {}, int tile = 256);

/// The least clearance of the surfaces that are not exempt, by the verifier.
double clearance(std::span<const Footprint> footprints, const Grid& grid, const Heights& ground);

/// A strip through cross-sections, each a left and a right point.
Footprint strip(const std::vector<std::array<Vec3, 2>>& sections, const Earthworks& earthworks = {});

/// A few twisted, sagging, overlapping strips and ringed discs in `area`, at heights near `level`.
std::vector<Footprint> random_footprints(Random& random, const Box& area, double level);

/// The largest difference between neighbouring texels in a window.
double largest_step(const Heights& heights, const Window& window);

/// A ground for `design` that reads `base`, which must outlive it.
Site site_on(const Grid& grid, const Heights& base, const Storage& storage = {});

}  // namespace pathground::test
