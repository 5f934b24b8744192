#include "pathground/surface/margins.h"

#include <map>

#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// Metres in height within which two edges are on one level.
constexpr double one_level = 2.5;
/// Metres in plan within which one side runs on from another.
constexpr double same_corner = 0.005;

Vec3 nearest_on(const OuterSide& side, Vec2 p) {
    return mix(side.from, side.to, nearest_share(plan(side.from), plan(side.to), p));
}

bool keeps_clear(const std::vector<const OuterSide*>& sides, Vec2 p, double metres) {
    return std::all_of(sides.begin(), sides.end(), [&](const OuterSide* side) {
        return distance_to_segment(plan(side->from), plan(side->to), p) >= metres;
    });
}

std::vector<OuterSide> outer_sides_of(const Footprint& footprint, size_t id) {
    std::map<SideEnds, MarkedSide::Kind> marks;
    for (const auto& [ends, kind] : footprint.marked_sides) marks[ends] = kind;
    std::vector<OuterSide> sides;
    for (const SideEnds ends : outline_sides(footprint)) {
        sides.push_back({id, ends, footprint.vertices[ends[0]], footprint.vertices[ends[1]]});
        if (const auto found = marks.find(ends); found != marks.end()) sides.back().mark = found->second;
    }
    return sides;
}

}  // namespace

Margins::Margins(std::span<const Footprint> footprints,
                 const std::function<bool(const Footprint&)>& is_wanted)
    : sides_(parallel_concat(footprints.size(), [&](size_t id) {
          return is_wanted(footprints[id]) ? outer_sides_of(footprints[id], id) : std::vector<OuterSide>{};
      })) {
    std::vector<Box> boxes;
    for (const OuterSide& side : sides_)
        boxes.push_back(box_of({plan(side.from), plan(side.to)}).grown(same_corner));
    index_ = BoxIndex(std::move(boxes), 16);

    parallel_for(sides_.size(), [&](size_t id) {
        OuterSide& side = sides_[id];
        double nearest = same_corner;
        for (const uint32_t next :
             side.is_end() ? std::vector<uint32_t>{} : index_.find(box_of({plan(side.to)}))) {
            const Vec3 gap = sides_[next].from - side.to;
            if (sides_[next].is_end() || next == id || std::abs(gap.z) > 0.05 || length(plan(gap)) >= nearest)
                continue;
            nearest = length(plan(gap));
            side.after = next;
        }
    });
    for (size_t id = 0; id < sides_.size(); ++id) {
        size_t& after = sides_[id].after;
        if (after != no_side && sides_[after].before != no_side) after = no_side;
        if (after != no_side) sides_[after].before = id;
    }
}

Vec2 Margins::step_out(const OuterSide& side, double share) const {
    constexpr double longest_mitre = 2;
    const size_t neighbour = share <= 0 ? side.before : share >= 1 ? side.after : no_side;
    if (neighbour == no_side) return side.outward();
    const Vec2 sum = side.outward() + sides_[neighbour].outward();
    return unit(sum) * std::min(2 / length(sum), longest_mitre);
}

std::vector<const OuterSide*> Margins::sides_near(Vec3 at, const Box& area) const {
    std::vector<const OuterSide*> near;
    for (const uint32_t id : index_.find(area))
        if (std::abs(nearest_on(sides_[id], plan(at)).z - at.z) < one_level) near.push_back(&sides_[id]);
    return near;
}

std::optional<Vec3> Margins::corner_near(Vec3 place, double metres) const {
    const std::vector<const OuterSide*> near = sides_near(place, box_of({plan(place)}).grown(3 * metres));
    std::optional<Vec3> best;
    double nearest = 2 * metres;
    for (auto a = near.begin(); a != near.end(); ++a)
        for (auto b = near.begin(); b != a; ++b) {
            const Vec2 first = (*a)->outward(), second = (*b)->outward();
            if (std::abs(cross(first, second)) < 0.05) continue;
            const Vec2 start = plan((*a)->from) + first * metres;
            const Vec2 p = start + left_of(first) * ((metres - dot(start - plan((*b)->from), second)) /
                                                     cross(first, second));
            if (distance(p, plan(place)) >= nearest) continue;
            const Vec3 on_a = nearest_on(**a, p), on_b = nearest_on(**b, p);
            if (std::max(distance(p, plan(on_a)), distance(p, plan(on_b))) > 1.001 * metres ||
                !keeps_clear(near, p, 0.999 * metres))
                continue;
            nearest = distance(p, plan(place));
            best = at_height(p, (on_a.z + on_b.z) / 2);
        }
    return best;
}

double Margins::room(Vec3 at, Vec2 step, double most) const {
    const auto near = sides_near(at, box_of({plan(at), plan(at) + step * most}).grown(most));
    // The slack passes the gentle corners on the inside of a bend.
    const auto is_free = [&](double steps) {
        return keeps_clear(near, plan(at) + step * steps, 0.998 * steps);
    };
    if (is_free(most)) return most;
    double free = 0;
    for (int halvings = 1; halvings <= 12; ++halvings)
        if (const double further = free + std::ldexp(most, -halvings); is_free(further)) free = further;
    return free;
}

}  // namespace pathground
