#include "pathground/graph/spline.h"

#include <algorithm>

#include "pathground/core/box_index.h"

namespace pathground {
namespace {

Box hull_of(const Bezier& c) { return box_of({plan(c[0]), plan(c[1]), plan(c[2]), plan(c[3])}); }

bool is_flat(const Bezier& curve) {
    constexpr double most_turn = 0.04, plan_tolerance = 0.01, height_tolerance = 0.002, shortest = 0.2;
    const Vec2 start = plan(curve[0]), end = plan(curve[3]);
    const double chord = distance(start, end);
    if (const Box hull = hull_of(curve); distance(hull.low, hull.high) < shortest) return true;
    return std::all_of(curve.begin() + 1, curve.end() - 1, [&](Vec3 p) {
        const Vec3 off = p - mix(curve[0], curve[3], nearest_share(start, end, plan(p)));
        return length(plan(off)) <= std::min(plan_tolerance, chord * most_turn / 3) &&
               std::abs(off.z) <= height_tolerance;
    });
}

template <class Emit>
void subdivide(const Bezier& c, double t0, double t1, const Box& area, Emit& emit) {
    if (t1 - t0 < 1e-12 || !hull_of(c).overlaps(area) || is_flat(c)) return emit(c[3], t1);
    const Vec3 a = mix(c[0], c[1], 0.5), b = mix(c[1], c[2], 0.5), d = mix(c[2], c[3], 0.5);
    const Vec3 ab = mix(a, b, 0.5), bd = mix(b, d, 0.5), middle = mix(ab, bd, 0.5);
    subdivide({c[0], a, ab, middle}, t0, (t0 + t1) / 2, area, emit);
    subdivide({middle, bd, d, c[3]}, (t0 + t1) / 2, t1, area, emit);
}

/// One end of a spline.
struct Tip {
    size_t road, end;
    Vec3 at, next;       // With the first point that is clear of it.
    size_t strands = 0;  // The ways that lead off from it, with its own.
};

std::vector<Tip> tips_of(const std::vector<Road>& roads) {
    std::vector<Tip> tips;
    for (size_t id = 0; id < roads.size(); ++id) {
        const std::vector<RoadPoint>& points = roads[id].points;
        for (size_t end = 0; end < 2 && roads[id].spline; ++end) {
            const auto point = [&](size_t steps) {
                const RoadPoint& p = points[end == 0 ? steps : points.size() - 1 - steps];
                return at_height(p.at, p.height);
            };
            size_t steps = 1;
            while (steps < points.size() && distance(plan(point(0)), plan(point(steps))) <= end_tolerance)
                ++steps;
            if (steps < points.size()) tips.push_back({id, end, point(0), point(steps)});
        }
    }
    return tips;
}

bool is_level_with(double a, double b) { return !(std::abs(a - b) > end_tolerance); }

void count_strands(const std::vector<Road>& roads, const BoxIndex& index, std::vector<Tip>& tips) {
    for (const Road& road : roads)
        for (size_t i = 1; i < road.points.size(); ++i) {
            const RoadPoint &a = road.points[i - 1], &b = road.points[i];
            index.each(box_of({a.at, b.at}), [&](uint32_t id) {
                Tip& tip = tips[id];
                const double t = nearest_share(a.at, b.at, plan(tip.at));
                if (road.tier.river != roads[tip.road].tier.river ||
                    distance(mix(a.at, b.at, t), plan(tip.at)) > end_tolerance ||
                    !is_level_with(mix(a.height, b.height, t), tip.at.z))
                    return;
                for (const Vec2 end : {a.at, b.at})
                    tip.strands += distance(end, plan(tip.at)) > end_tolerance ? 1 : 0;
            });
        }
}

}  // namespace

Bezier catmull_rom(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    // Knots are spaced by the square root of distance in plan.
    const auto knot = [](Vec3 p, Vec3 q) { return std::sqrt(distance(plan(p), plan(q))); };
    const double before = knot(a, b), span = knot(b, c), after = knot(c, d);
    const Vec3 leaving = (b - a) * (1 / before) - (c - a) * (1 / (before + span)) + (c - b) * (1 / span);
    const Vec3 arriving = (c - b) * (1 / span) - (d - b) * (1 / (span + after)) + (d - c) * (1 / after);
    return {b, b + leaving * (span / 3), c - arriving * (span / 3), c};
}

void trace(const Bezier& curve, const LinePoint& from, const LinePoint& to, const Box& area,
           std::vector<LinePoint>& points) {
    const bool has_heights = known(from.height + to.height);
    const auto emit = [&](Vec3 p, double t) {
        LinePoint& point = points.emplace_back(mix_points(from, to, t));
        point.at = plan(p);
        if (has_heights) point.height = p.z;
    };
    Bezier controls = curve;
    for (Vec3& control : controls) control.z = has_heights ? control.z : 0;
    subdivide(controls, 0, 1, area, emit);
}

std::vector<Sequels> find_sequels(const std::vector<Road>& roads) {
    std::vector<Sequels> sequels(roads.size());
    std::vector<Tip> tips = tips_of(roads);
    if (tips.empty()) return sequels;
    std::vector<Box> boxes;
    for (const Tip& tip : tips) boxes.push_back(box_of({plan(tip.at)}).grown(end_tolerance));
    const BoxIndex index(std::move(boxes), 64);
    count_strands(roads, index, tips);

    for (const Tip& tip : tips)
        for (const uint32_t id :
             tip.strands == 2 ? index.find(box_of({plan(tip.at)})) : std::vector<uint32_t>{}) {
            const Tip& other = tips[id];
            if (other.road != tip.road && other.strands == 2 &&
                roads[other.road].tier.river == roads[tip.road].tier.river &&
                distance(plan(other.at), plan(tip.at)) <= end_tolerance &&
                is_level_with(other.at.z, tip.at.z) && plan(other.next) != plan(tip.at))
                sequels[tip.road][tip.end] = other.next;
        }
    return sequels;
}

}  // namespace pathground
