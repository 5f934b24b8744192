#pragma once

#include "pathground/graph/graph.h"

namespace pathground {

/// A cubic's four control points.
using Bezier = std::array<Vec3, 4>;

/// The span from `b` to `c` of a centripetal Catmull-Rom curve. No two neighbours may share a place in plan.
Bezier catmull_rom(Vec3 a, Vec3 b, Vec3 c, Vec3 d);

/// Adds points along a curve that runs between two, up to and with the second. They take its heights if both
/// have one. Outside `area` it is traced only roughly, so a far-off span costs little.
void trace(const Bezier& curve, const LinePoint& from, const LinePoint& to, const Box& area,
           std::vector<LinePoint>& points);

/// The point that comes before a spline's first, and after its last, where it runs on into another.
using Sequels = std::array<std::optional<Vec3>, 2>;

/// For each road. Splines that meet end to end, with no third road there, are one curve.
std::vector<Sequels> find_sequels(const std::vector<Road>& roads);

}  // namespace pathground
