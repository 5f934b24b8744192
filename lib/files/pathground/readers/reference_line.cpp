#include "pathground/readers/reference_line.h"

namespace pathground {
namespace {

/// The integral from 0 to `end`, by five-point Gauss-Legendre quadrature on equal panels.
template <class Function>
auto integral(const Function& function, double end, int panels) {
    constexpr std::array<std::array<double, 2>, 5> rule{{{0, 0.5688888888888889},
                                                         {-0.5384693101056831, 0.4786286704993665},
                                                         {0.5384693101056831, 0.4786286704993665},
                                                         {-0.9061798459386640, 0.2369268850561891},
                                                         {0.9061798459386640, 0.2369268850561891}}};
    const double half = end / panels / 2;
    decltype(function(0.0)) sum{};
    for (int panel = 0; panel < panels; ++panel)
        for (const auto& [place, weight] : rule)
            sum = sum + function(half * (2 * panel + 1 + place)) * (weight * half);
    return sum;
}

Pose along_spiral(const PlanGeometry& spiral, double metres) {
    const double change = (spiral.last_curvature - spiral.first_curvature) / spiral.length;
    const auto heading = [&](double s) { return s * (spiral.first_curvature + change * s / 2); };
    // A panel for each radian that it may turn.
    const double turning =
        std::abs(metres) * std::max(std::abs(spiral.first_curvature), std::abs(spiral.last_curvature));
    const auto direction = [&](double s) { return Vec2{std::cos(heading(s)), std::sin(heading(s))}; };
    return {integral(direction, metres, 1 + floor_int(std::fmin(turning, 100))), heading(metres)};
}

/// Newton's method finds how far ahead the curve has come in so many metres along it.
Pose along_poly3(const Cubic& v, double metres) {
    const auto stretch = [&](double u) { return std::hypot(1.0, v.slope(u)); };
    double u = metres;
    for (int step = 0; step < 40; ++step) {
        const double excess = integral(stretch, u, 8) - metres;
        if (!(std::abs(excess) > 1e-7)) break;
        u -= excess / stretch(u);
    }
    return {{u, v(u)}, std::atan(v.slope(u))};
}

/// In the axes of its start.
Pose own_pose(const PlanGeometry& geometry, double metres) {
    if (geometry.kind == PlanGeometry::Kind::spiral) return along_spiral(geometry, metres);
    if (geometry.kind == PlanGeometry::Kind::poly3) return along_poly3(geometry.v, metres);
    const double p = metres / geometry.length * geometry.last_parameter;
    return {{geometry.u(p), geometry.v(p)}, std::atan2(geometry.v.slope(p), geometry.u.slope(p))};
}

}  // namespace

Pose pose_along(const PlanGeometry& geometry, double metres) {
    const Pose own = own_pose(geometry, metres);
    const Vec2 ahead{std::cos(geometry.start.heading), std::sin(geometry.start.heading)};
    return {geometry.start.at + ahead * own.at.x + left_of(ahead) * own.at.y,
            geometry.start.heading + own.heading};
}

}  // namespace pathground
