#include "pathground/surface/aprons.h"

#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// Among more roads than this, a corner between two is buried under the others.
constexpr uint8_t most_seniors = 4;

/// One edge of a road, over a range of its stations.
struct Kerb {
    const Alignment& alignment;
    Side side;
    StationRange range;

    Vec2 at(size_t station) const { return alignment.stations[station].edge[side]; }
    Vec2 outward(size_t station) const {
        return left_of(alignment.stations[station].tangent) * (side == left ? 1 : -1);
    }

    /// The point that lies `run` metres along from a point on a segment, just inside the edge.
    std::optional<Vec2> point_beyond(size_t segment, Vec2 from, Direction way, double run) const {
        constexpr double inside = 0.01;
        const Role role = alignment.stations[segment].role;
        for (size_t i = way == forward ? segment + 1 : segment;; i = stepped(i, way)) {
            if (distance(from, at(i)) >= run) return from + unit(at(i) - from) * run - outward(i) * inside;
            if (i == (way == forward ? range.last : range.first) ||
                alignment.stations[way == forward ? i : i - 1].role != role)
                return std::nullopt;
            run -= distance(from, at(i));
            from = at(i);
        }
    }
};

std::optional<Ring> fillet_at(const Kerb& a, size_t on_a, const Kerb& b, size_t on_b, Vec2 corner) {
    const double run = std::min(a.alignment.stations[on_a].half_width, b.alignment.stations[on_b].half_width);
    // Each edge runs on from the corner away from the other road.
    const auto way = [](const Kerb& kerb, size_t segment, Vec2 away) {
        return dot(kerb.at(segment + 1) - kerb.at(segment), away) > 0 ? forward : backward;
    };
    const auto from = a.point_beyond(on_a, corner, way(a, on_a, b.outward(on_b)), run);
    const auto to = b.point_beyond(on_b, corner, way(b, on_b, a.outward(on_a)), run);
    if (!from || !to || run < 0.2) return std::nullopt;
    const double angle = std::abs(turn(*from - corner, *to - corner));
    if (angle > radians(150) || angle < radians(3)) return std::nullopt;
    Ring ring{corner - unit(mix(*from, *to, 0.5) - corner) * (run / 2), *from};
    for (const double t : {0.25, 0.5, 0.75})
        ring.push_back(mix(mix(*from, corner, t), mix(corner, *to, t), t));
    ring.push_back(*to);
    return ring;
}

void add_fillets(const Overlap& weld, const Kerb& own, const Kerb& other, const std::vector<uint8_t>& crowd,
                 std::vector<Apron>& aprons) {
    Vec2 last{infinity, infinity};
    for (const auto [i, nearest] : weld.touches) {
        if (crowd[i] > most_seniors) continue;
        const double reach = 2 * own.alignment.stations[i].half_width + 2;
        const StationRange near = widened(other.alignment, {nearest, nearest}, reach);
        for (size_t k = near.first; k < near.last; ++k) {
            if (k < other.range.first || k >= other.range.last || (weld.own == weld.other && k + 2 >= i))
                continue;
            const auto hit = crossing(own.at(i), own.at(i + 1), other.at(k), other.at(k + 1));
            const Vec2 corner = hit ? mix(own.at(i), own.at(i + 1), (*hit)[0]) : last;
            if (!hit || distance(corner, last) < 0.01) continue;
            last = corner;
            if (auto ring = fillet_at(own, i, other, k, corner))
                aprons.push_back({std::move(*ring), {{weld.own, i}, {weld.other, k}}});
        }
    }
}

std::optional<Apron> disc_at(const Layout& layout, const std::vector<Corridor>& corridors, const Node& node) {
    constexpr int corners = 20;
    Apron disc;
    std::vector<double> half_widths;
    for (const Passage& passage : node.passages) {
        const Alignment& alignment = layout.alignments[passage.alignment];
        if (corridors[passage.alignment].sections.empty()) continue;
        if (!alignment.is_end(passage.station)) return std::nullopt;
        half_widths.push_back(alignment.stations[passage.station].half_width);
        disc.roads.push_back(passage);
    }
    if (half_widths.size() < 2) return std::nullopt;
    std::sort(half_widths.rbegin(), half_widths.rend());
    const Station& station = layout.alignments[disc.roads[0].alignment].stations[disc.roads[0].station];
    // Just inside the edges, which it would else graze.
    for (int i = 0; i < corners; ++i)
        disc.ring.push_back(station.at +
                            rotated(station.tangent, 2 * pi * i / corners) * (0.999 * half_widths[1]));
    return disc;
}

}  // namespace

std::vector<Apron> find_aprons(const Layout& layout, const std::vector<Corridor>& corridors) {
    std::vector<std::vector<uint8_t>> crowds(layout.alignments.size());
    for (const Overlap& overlap : layout.overlaps) {
        std::vector<uint8_t>& crowd = crowds[overlap.own];
        crowd.resize(layout.alignments[overlap.own].stations.size());
        for (const Touch touch : overlap.touches)
            crowd[touch.own] +=
                overlap.relation == Relation::weld && crowd[touch.own] <= most_seniors ? 1 : 0;
    }
    std::vector<Apron> aprons = parallel_concat(layout.overlaps.size(), [&](size_t id) {
        const Overlap& weld = layout.overlaps[id];
        std::vector<Apron> fillets;
        if (weld.relation != Relation::weld || corridors[weld.own].sections.empty() ||
            corridors[weld.other].sections.empty())
            return fillets;
        const auto [own, other] = welded_ranges(layout.alignments, weld);
        for (const Side own_side : {left, right})
            for (const Side other_side : {left, right})
                add_fillets(weld, {layout.alignments[weld.own], own_side, own},
                            {layout.alignments[weld.other], other_side, other}, crowds[weld.own], fillets);
        return fillets;
    });
    for (const Node& node : layout.nodes)
        if (auto disc = disc_at(layout, corridors, node)) aprons.push_back(std::move(*disc));
    return aprons;
}

}  // namespace pathground
