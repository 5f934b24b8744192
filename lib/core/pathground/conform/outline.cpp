#include "pathground/conform/outline.h"

#include <numeric>

namespace pathground {
namespace {

using Side = std::array<uint32_t, 2>;

Side side_of(const Footprint& footprint, uint32_t id) {
    const Triangle& triangle = footprint.triangles[id / 3];
    return {triangle[id % 3], triangle[(id + 1) % 3]};
}

Side undirected(Side side) { return {std::min(side[0], side[1]), std::max(side[0], side[1])}; }

std::vector<Sides> classify_sides(const Footprint& footprint) {
    // Sides are bucketed by their lower vertex, so that twins end up together in linear time.
    const auto count = static_cast<uint32_t>(3 * footprint.triangles.size());
    std::vector<uint32_t> starts(footprint.vertices.size() + 1);
    for (uint32_t id = 0; id < count; ++id) ++starts[undirected(side_of(footprint, id))[0]];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::pair<uint32_t, uint32_t>> by_vertex(count);  // The higher vertex, and the side.
    for (uint32_t id = 0; id < count; ++id) {
        const Side side = undirected(side_of(footprint, id));
        by_vertex[--starts[side[0]]] = {side[1], id};
    }
    std::vector<Side> seams;
    for (const Side& seam : footprint.seams) seams.push_back(undirected(seam));
    // As far as the ground goes, a side with no bank is no outline.
    for (const auto& [ends, kind] : footprint.marked_sides)
        if (kind != MarkedSide::Kind::end) seams.push_back(undirected(ends));
    std::sort(seams.begin(), seams.end());

    std::vector<Sides> sides(footprint.triangles.size());
    std::vector<bool> is_owned(footprint.vertices.size());
    for (uint32_t id = 0; id < count; ++id) {
        const uint32_t corner = side_of(footprint, id)[0];
        if (!is_owned[corner]) sides[id / 3].bits |= static_cast<uint16_t>(64U << id % 3);
        is_owned[corner] = true;
    }
    for (uint32_t vertex = 0; vertex + 1 < starts.size(); ++vertex) {
        const auto end = by_vertex.begin() + starts[vertex + 1];
        std::sort(by_vertex.begin() + starts[vertex], end);
        for (auto first = by_vertex.begin() + starts[vertex]; first != end;) {
            const auto [other, id] = *first;
            const auto next = std::find_if(first, end, [o = other](auto side) { return side.first != o; });
            const bool outline =
                next - first == 1 && !std::binary_search(seams.begin(), seams.end(), Side{vertex, other});
            sides[id / 3].bits |= static_cast<uint16_t>((outline ? 9U : 1U) << id % 3);
            first = next;
        }
    }
    return sides;
}

std::vector<Side> on_outline(const Footprint& footprint, const std::vector<Sides>& sides) {
    std::vector<Side> outline;
    for (uint32_t id = 0; id < 3 * footprint.triangles.size(); ++id)
        if (sides[id / 3].on_outline(id % 3)) outline.push_back(side_of(footprint, id));
    return outline;
}

/// Whether one straight edge can stand for the chain of vertices without moving the shoulder.
bool is_straight(const Footprint& footprint, const std::vector<uint32_t>& chain, double longest) {
    constexpr double plan_tolerance = 0.02, height_tolerance = 0.002;
    const Vec3 a = footprint.vertices[chain.front()], b = footprint.vertices[chain.back()];
    if (chain.size() > 64 || distance(plan(a), plan(b)) > longest) return false;
    return std::all_of(chain.begin() + 1, chain.end() - 1, [&](uint32_t vertex) {
        const Vec3 p = footprint.vertices[vertex];
        const Vec3 off = p - mix(a, b, nearest_share(plan(a), plan(b), plan(p)));
        return length(plan(off)) <= plan_tolerance && std::abs(off.z) <= height_tolerance;
    });
}

std::vector<RimSide> merged_rim(const Footprint& footprint, const std::vector<Side>& outline,
                                const Grid& grid) {
    constexpr uint32_t none = ~0U;
    std::vector<uint32_t> leaving(footprint.vertices.size(), none), arriving = leaving;
    for (uint32_t i = 0; i < outline.size(); ++i) leaving[outline[i][0]] = arriving[outline[i][1]] = i;
    const Lattice lattice(grid);
    std::vector<bool> starts_chain(outline.size());
    for (uint32_t i = 0; i < outline.size(); ++i) {
        const uint32_t before = arriving[outline[i][0]];
        starts_chain[i] = before == none || lattice.square(footprint.vertices[outline[before][0]]) !=
                                                lattice.square(footprint.vertices[outline[i][0]]);
    }

    const double longest = 1.5 * rim_piece_length(footprint.earthworks, grid);
    std::vector<uint32_t> across_seam(footprint.vertices.size(), none);
    for (const auto& [a, b] : footprint.seams) {
        across_seam[a] = b;
        across_seam[b] = a;
    }
    const auto direction = [&](const Side& side) {
        return unit(plan(footprint.vertices[side[1]] - footprint.vertices[side[0]]));
    };
    const auto runs_on = [&](uint32_t vertex) {
        const double most_turn = radians(20);
        const uint32_t before = arriving[vertex], after = leaving[vertex];
        if (before != none && after != none)
            return dot(direction(outline[before]), direction(outline[after])) > std::cos(most_turn);
        // A seam halves the turn between the footprints on its two sides.
        return across_seam[vertex] != none &&
               std::abs(dot(direction(outline[std::min(before, after)]),
                            direction({vertex, across_seam[vertex]}))) < std::sin(most_turn / 2);
    };
    std::vector<RimSide> rim;
    const auto add = [&](uint32_t from, uint32_t to) {
        rim.push_back({{from, to}, {runs_on(from), runs_on(to)}});
    };
    std::vector<bool> taken(outline.size());
    std::vector<uint32_t> chain;
    const auto follow = [&](uint32_t i) {
        chain = {outline[i][0]};
        do {
            taken[i] = true;
            chain.push_back(outline[i][1]);
            if (chain.size() > 2 && !is_straight(footprint, chain, longest)) {
                add(chain.front(), outline[i][0]);
                chain = {outline[i][0], outline[i][1]};
            }
            i = leaving[outline[i][1]];
        } while (i != none && !taken[i] && !starts_chain[i]);
        add(chain.front(), chain.back());
    };
    for (uint32_t i = 0; i < outline.size(); ++i)
        if (starts_chain[i]) follow(i);
    for (uint32_t i = 0; i < outline.size(); ++i)
        if (!taken[i]) follow(i);  // A loop that lies inside one square.
    return rim;
}

}  // namespace

Outline trace_outline(const Footprint& footprint, const Grid& grid) {
    Outline result{classify_sides(footprint), {}};
    if (has_banks(footprint.role) || footprint.role == Role::protect)
        result.rim = merged_rim(footprint, on_outline(footprint, result.sides), grid);
    return result;
}

double rim_piece_length(const Earthworks& works, const Grid& grid) {
    return std::max({2.0, works.falloff / 4, std::min(grid.cell.x, grid.cell.y) / 2});
}

}  // namespace pathground
