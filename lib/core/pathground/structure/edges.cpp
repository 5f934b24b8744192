#include "pathground/structure/edges.h"

#include "pathground/structure/structures.h"

namespace pathground {
namespace {

constexpr double point_spacing = 5, drop_reach = 10;

/// The outline runs forward along a road's right edge, and back along its left.
RoadEdge::Side side_of(const OuterSide& side, const Footprint& footprint) {
    if (footprint.uv.empty()) return RoadEdge::Side::around;
    const bool is_left = footprint.uv[side.ends[0]][0] + footprint.uv[side.ends[1]][0] > 0;
    return is_left != footprint.is_reversed ? RoadEdge::Side::left : RoadEdge::Side::right;
}

struct Tracer {
    std::span<const Footprint> footprints;
    const Grid& grid;
    const std::vector<OuterSide>& sides;
    std::vector<bool> is_taken;
    std::vector<RoadEdge> edges;
    std::vector<std::vector<Box>> beside;  // For each point of each edge.

    bool runs_on(size_t from, size_t to) const {
        if (from == no_side || to == no_side) return false;
        const Footprint &a = footprints[sides[from].footprint], &b = footprints[sides[to].footprint];
        return a.name == b.name && a.role == b.role && side_of(sides[from], a) == side_of(sides[to], b);
    }

    void add_point(const OuterSide& side, double share) {
        const Vec3 p = share < 1 ? mix(side.from, side.to, share) : side.to;
        edges.back().points.push_back(p);
        beside.push_back(edges.back().role == Role::tunnel
                             ? std::vector<Box>{}
                             : boxes_along(plan(p), plan(p) + side.outward() * drop_reach, 0, grid));
    }

    void trace(size_t id) {
        const Footprint& footprint = footprints[sides[id].footprint];
        edges.push_back({footprint.name, footprint.tier, footprint.role, side_of(sides[id], footprint)});
        add_point(sides[id], 0);
        for (;; id = sides[id].after) {
            is_taken[id] = true;
            const int steps = std::clamp(
                ceil_int(distance(plan(sides[id].from), plan(sides[id].to)) / point_spacing), 1, 10'000);
            for (int step = 1; step <= steps; ++step) add_point(sides[id], 1.0 * step / steps);
            if (!runs_on(id, sides[id].after) || is_taken[sides[id].after]) return;
        }
    }
};

}  // namespace

std::vector<RoadEdge> find_edges(std::span<const Footprint> footprints, const BakedGround& ground) {
    const Margins margins(footprints, is_paved);
    Tracer tracer{footprints, ground.grid, margins.sides(), std::vector<bool>(margins.sides().size())};
    for (const bool is_loop : {false, true})
        for (size_t id = 0; id < tracer.sides.size(); ++id)
            if (!tracer.is_taken[id] && !tracer.sides[id].is_end() &&
                (is_loop || !tracer.runs_on(tracer.sides[id].before, id)))
                tracer.trace(id);

    const std::vector<HeightRange> ranges = ranges_under(ground, tracer.beside);
    auto range = ranges.begin();
    for (RoadEdge& edge : tracer.edges) {
        for (const Vec3& p : edge.points) edge.drops.push_back(std::fmax(p.z - (range++)->low, 0));
        if (edge.side != RoadEdge::Side::left) continue;
        std::reverse(edge.points.begin(), edge.points.end());
        std::reverse(edge.drops.begin(), edge.drops.end());
    }
    return std::move(tracer.edges);
}

}  // namespace pathground
