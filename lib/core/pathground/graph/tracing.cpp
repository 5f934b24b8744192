#include "pathground/graph/tracing.h"

#include <algorithm>

namespace pathground {
namespace {

/// A drawn point, and what holds for the span that starts there.
struct Knot {
    LinePoint point;
    Handles handles;
    Role role = Role::ground;
    bool is_free = false;
    bool is_authored = false;
};

bool bends(const Knot& from, const Knot& to) {
    return from.handles.out.value_or(Vec3{}) != Vec3{} || to.handles.in.value_or(Vec3{}) != Vec3{};
}

std::vector<Knot> knots_of(const Road& road) {
    std::vector<Knot> knots;
    knots.reserve(road.points.size());
    for (size_t i = 0; i < road.points.size(); ++i) {
        const RoadPoint& p = road.points[i];
        const double width = p.width == 0 && !road.has_sections ? road.tier.width : p.width;
        const Knot knot{{p.at, p.height, width, p.bank, p.wing, unknown, static_cast<double>(i)},
                        road.handles.empty() ? Handles{} : road.handles[i],
                        road.roles.empty() ? road.role : road.roles[i],
                        p.is_free && !known(p.height)};
        if (knots.empty() || !is_same_point(knots.back().point, knot.point) || bends(knots.back(), knot)) {
            knots.push_back(knot);
            continue;
        }
        Knot& kept = knots.back();
        if (!known(kept.point.height)) kept.point.height = p.height;
        kept.is_free = (kept.is_free || knot.is_free) && !known(kept.point.height);
        kept.handles.out = knot.handles.out;
        kept.role = knot.role;
    }
    return knots;
}

/// Sections whose first point is really on the right describe the same surface.
void point_wings_left(std::vector<Knot>& knots) {
    double leftward = 0;
    for (size_t i = 1; i < knots.size(); ++i)
        leftward += cross(knots[i].point.at - knots[i - 1].point.at, plan(knots[i].point.wing));
    if (leftward < 0)
        for (Knot& knot : knots) knot.point.wing = knot.point.wing * -1;
}

/// Fills null heights between known ones, and marks the spans that then have their heights. On a road with a
/// free point only those that were filled do, as its other heights are pins.
void find_authored_spans(std::vector<Knot>& knots) {
    const bool has_free =
        std::any_of(knots.begin(), knots.end(), [](const Knot& knot) { return knot.is_free; });
    std::vector<double> along{0};
    for (size_t i = 1; i < knots.size(); ++i)
        along.push_back(along.back() + distance(knots[i - 1].point.at, knots[i].point.at));
    for (size_t i = 0, before = none; i < knots.size(); ++i) {
        if (knots[i].is_free) before = none;
        if (!known(knots[i].point.height)) continue;
        for (size_t k = before; before != none && k < i && (!has_free || before + 1 < i); ++k) {
            const double run = along[i] - along[before];
            knots[k].point.height = mix(knots[before].point.height, knots[i].point.height,
                                        run > 0 ? (along[k] - along[before]) / run : 0);
            knots[k].is_authored = true;
        }
        before = i;
    }
}

Vec3 position_of(const Knot& knot) { return at_height(knot.point.at, knot.point.height); }

/// The curve from one knot to the next. A spline gives the handles that the knots leave out.
Bezier curve_from(const std::vector<Knot>& knots, size_t i, bool is_spline, const Sequels& sequels) {
    const Vec3 b = position_of(knots[i]), c = position_of(knots[i + 1]);
    Bezier curve{b, b, c, c};
    if (is_spline && plan(b) != plan(c)) {
        const size_t last = knots.size() - 1;
        const bool closed = last > 2 && knots[0].point.at == knots[last].point.at;
        // An open end, or a neighbour with no height, continues the span itself.
        const auto usable = [](std::optional<Vec3> neighbour, Vec3 own, Vec3 across) {
            const Vec3 mirrored = own + (own - across);
            if (!neighbour || plan(*neighbour) == plan(own)) return mirrored;
            return at_height(plan(*neighbour), known(neighbour->z) ? neighbour->z : mirrored.z);
        };
        const auto before = i > 0    ? position_of(knots[i - 1])
                            : closed ? position_of(knots[last - 1])
                                     : sequels[0];
        const auto after = i + 1 < last ? position_of(knots[i + 2])
                           : closed     ? position_of(knots[1])
                                        : sequels[1];
        curve = catmull_rom(usable(before, b, c), b, c, usable(after, c, b));
    }
    if (const auto& out = knots[i].handles.out) curve[1] = b + *out;
    if (const auto& in = knots[i + 1].handles.in) curve[2] = c + *in;
    return curve;
}

/// On a draped line, a height is a pin.
LinePoint as_on_line(LinePoint point, bool is_authored) {
    if (!is_authored) std::swap(point.pin, point.height);
    return point;
}

}  // namespace

std::vector<Line> traced_lines(const Road& road, const Sequels& sequels, const Box& area) {
    std::vector<Knot> knots = knots_of(road);
    point_wings_left(knots);
    find_authored_spans(knots);
    std::vector<Line> lines;
    for (size_t i = 0; i + 1 < knots.size(); ++i) {
        const Knot& knot = knots[i];
        const LinePoint from = as_on_line(knot.point, knot.is_authored),
                        to = as_on_line(knots[i + 1].point, knot.is_authored);
        if (lines.empty() || lines.back().role != knot.role || lines.back().authored != knot.is_authored)
            lines.push_back({{&road, knot.role, knot.is_authored}, {from}});
        if (road.spline || bends(knot, knots[i + 1]))
            trace(curve_from(knots, i, road.spline, sequels), from, to, area, lines.back().points);
        else
            lines.back().points.push_back(to);
    }
    return lines;
}

}  // namespace pathground
