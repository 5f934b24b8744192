#pragma once

#include <array>

#include "pathground/core/geometry.h"

/// The curves that an OpenDRIVE road is laid out along.
namespace pathground {

struct Cubic {
    std::array<double, 4> terms{};  ///< From the constant up.

    double operator()(double x) const { return terms[0] + x * (terms[1] + x * (terms[2] + x * terms[3])); }
    double slope(double x) const { return terms[1] + x * (2 * terms[2] + x * 3 * terms[3]); }
};

struct Pose {
    Vec2 at;
    double heading = 0;  ///< Radians anticlockwise from x.
};

struct PlanGeometry {
    enum class Kind : uint8_t {
        spiral,      ///< Its curvature changes evenly, so it may also be an arc or a line.
        poly3,       ///< `v` is a function of the distance ahead of its start.
        param_poly3  ///< `u`, ahead, and `v`, to the left, are functions of a parameter.
    };
    Kind kind = Kind::spiral;
    Pose start;
    double length = 0;
    double first_curvature = 0, last_curvature = 0;
    Cubic u, v;
    double last_parameter = 1;
};

/// So many metres from its start.
Pose pose_along(const PlanGeometry& geometry, double metres);

}  // namespace pathground
