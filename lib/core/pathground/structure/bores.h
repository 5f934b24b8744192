#pragma once

#include "pathground/structure/baked_ground.h"
#include "pathground/structure/faces.h"
#include "pathground/surface/margins.h"

namespace pathground {

/// Metres from a tunnel's edge to its wall, and through that wall, its floor and its roof.
inline constexpr double bore_margin = 0.5, tube_wall = 0.4;

/// A side of a tunnel's outline, and at each of its ends the step out to its wall's outer face.
struct TubeSide {
    const OuterSide* side;
    std::array<Vec2, 2> step{};
    std::array<bool, 2> runs_on{};  ///< Whether another wall meets it there.
    double headroom = 0;
};

/// Walls follow the outline of all the tunnels together, so that none blocks a fork. They close in beside
/// another bore.
std::vector<TubeSide> tube_sides(std::span<const Footprint> footprints, const Margins& margins);

/// Adds each tunnel's closed tube to its footprint's faces.
void add_tubes(std::span<const Footprint> footprints, std::span<const TubeSide> sides,
               std::vector<Faces>& faces);

}  // namespace pathground
