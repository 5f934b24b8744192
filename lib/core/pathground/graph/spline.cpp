#include "pathground/graph/spline.h"

#include "pathground/graph/graph.h"

namespace pathground {
namespace {

using Bezier = std::array<Vec3, 4>;

Vec3 position(const RoadPoint& point) { return at_height(point.at, known(point.height) ? point.height : 0); }

/// The span from `b` to `c`, with knots spaced by the square root of distance in plan.
Bezier span_between(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    const auto knot = [](Vec3 p, Vec3 q) { return std::sqrt(distance(plan(p), plan(q))); };
    const double before = knot(a, b), span = knot(b, c), after = knot(c, d);
    const Vec3 leaving = (b - a) * (1 / before) - (c - a) * (1 / (before + span)) + (c - b) * (1 / span);
    const Vec3 arriving = (c - b) * (1 / span) - (d - b) * (1 / (span + after)) + (d - c) * (1 / after);
    return {b, b + leaving * (span / 3), c - arriving * (span / 3), c};
}

bool is_flat(const Bezier& curve) {
    constexpr double most_turn = 0.04, plan_tolerance = 0.01, height_tolerance = 0.002;
    const Vec2 start = plan(curve[0]), end = plan(curve[3]);
    const double chord = distance(start, end);
    return std::all_of(curve.begin() + 1, curve.end() - 1, [&](Vec3 p) {
        const Vec3 off = p - mix(curve[0], curve[3], nearest_share(start, end, plan(p)));
        return chord < 0.2 || (length(plan(off)) <= std::min(plan_tolerance, chord * most_turn / 3) &&
                               std::abs(off.z) <= height_tolerance);
    });
}

template <class Emit>
void subdivide(const Bezier& c, double t0, double t1, const Box& area, Emit& emit) {
    if (t1 - t0 < 1e-12 || !box_of({plan(c[0]), plan(c[1]), plan(c[2]), plan(c[3])}).overlaps(area) ||
        is_flat(c))
        return emit(c[3], t1);
    const Vec3 a = mix(c[0], c[1], 0.5), b = mix(c[1], c[2], 0.5), d = mix(c[2], c[3], 0.5);
    const Vec3 ab = mix(a, b, 0.5), bd = mix(b, d, 0.5), middle = mix(ab, bd, 0.5);
    subdivide({c[0], a, ab, middle}, t0, (t0 + t1) / 2, area, emit);
    subdivide({middle, bd, d, c[3]}, (t0 + t1) / 2, t1, area, emit);
}

}  // namespace

std::vector<RoadPoint> trace_spline(const std::vector<RoadPoint>& points, const Box& area) {
    const size_t count = points.size();
    if (count < 3) return points;
    const bool closed = count > 3 && points.front().at == points.back().at;
    std::vector<RoadPoint> traced{points.front()};
    for (size_t i = 0; i + 1 < count; ++i) {
        const RoadPoint &from = points[i], &to = points[i + 1];
        const bool has_heights = known(from.height + to.height);
        const Vec3 b = position(from), c = position(to);
        // An open end, or a neighbour with no height, continues the span itself.
        const auto neighbour = [&](size_t index, Vec3 mirrored) {
            if (index >= count) return mirrored;
            return at_height(points[index].at,
                             known(points[index].height) ? points[index].height : mirrored.z);
        };
        Bezier curve = span_between(neighbour(i == 0 && closed ? count - 2 : i - 1, b + (b - c)), b, c,
                                    neighbour(i + 2 == count && closed ? 1 : i + 2, c + (c - b)));
        for (Vec3& control : curve) control.z = has_heights ? control.z : 0;
        const auto emit = [&](Vec3 p, double t) {
            RoadPoint& point = traced.emplace_back(mix_points(from, to, t));
            point.at = plan(p);
            if (has_heights) point.height = p.z;
        };
        subdivide(curve, 0, 1, area, emit);
    }
    return traced;
}

}  // namespace pathground
