#pragma once

#include "pathground/design/design.h"

namespace pathground::test {

/// What a car meets on the surfaces of a design, along each highway and road, and straight on through their
/// junctions. Places within 8 m of one another count once.
struct Drive {
    double kilometres = 0;
    std::vector<Vec3> steps;      ///< Holes, and jumps of over 5 cm under a wheel.
    std::vector<Vec3> jolts;      ///< Changes of grade within 4 m: over 4% on a highway, and 8% on a road.
    std::vector<Vec3> kinks;      ///< Turns of over 15 degrees within a metre, on roads at least 5 m wide.
    std::vector<Vec3> low_roofs;  ///< Another surface from 0.5 to 4.5 m overhead.
    double doubled = 0;           ///< The share of the surface that is covered twice within 0.5 m.
    /// Metres of outline that lie against another surface of the same role, and are not marked as a seam.
    double unwelded = 0;
};

/// The design needs its centre lines.
Drive drive_on(const Design& design, const Box& map);

}  // namespace pathground::test
