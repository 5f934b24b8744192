#include "pathground/alignment/layout.h"

#include "pathground/alignment/banking.h"
#include "pathground/alignment/locate.h"
#include "pathground/alignment/rounding.h"
#include "pathground/alignment/stations.h"
#include "pathground/alignment/thinning.h"
#include "pathground/core/box_index.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

std::vector<Node> gather_nodes(const std::vector<Alignment>& alignments, size_t count) {
    std::vector<Node> nodes(count);
    for (size_t id = 0; id < alignments.size(); ++id)
        for (const Visit& visit : alignments[id].visits)
            nodes[visit.node].passages.push_back({id, visit.station});
    const auto standing = [&](const Passage& passage) {
        const Alignment& alignment = alignments[passage.alignment];
        return std::pair(alignment.order(), alignment.is_end(passage.station));
    };
    for (Node& node : nodes)
        std::stable_sort(node.passages.begin(), node.passages.end(),
                         [&](auto a, auto b) { return standing(a) < standing(b); });
    return nodes;
}

/// Where only their layers say that two roads pass, the upper becomes a bridge there, or the lower a tunnel.
/// Any road bridges a river.
std::vector<Alignment> with_implied_spans(std::vector<Alignment> alignments,
                                          const std::vector<Overlap>& overlaps, const Grid& grid) {
    struct Span {
        size_t alignment;
        StationRange stations;
        Role role;
    };
    std::vector<Span> spans;
    for (const Overlap& overlap : overlaps) {
        if (!is_overpass(overlap)) continue;
        const auto [upper, lower] = upper_and_lower(overlap, overlap.touches[overlap.touches.size() / 2]);
        const Station &over = alignments[upper.alignment].stations[upper.station],
                      &under = alignments[lower.alignment].stations[lower.station];
        if (over.role != Role::ground || under.role != Role::ground) continue;
        const bool is_bridge = over.layer > 0 || under.tier().river;
        const size_t id = is_bridge ? upper.alignment : lower.alignment;
        const bool is_own = (overlap.relation == Relation::over) == is_bridge;
        const Station& passed = is_bridge ? under : over;
        if (alignments[id].authored && !passed.tier().river) continue;
        // The cells that a river lowers must not also carry the approach.
        const double verge =
            std::max(passed.tier().earthworks.shoulder, passed.tier().river ? 1.5 * length(grid.cell) : 0);
        const double margin = verge + 1 + (is_own ? 0 : passed.half_width);
        spans.push_back({id,
                         widened(alignments[id], is_own ? own_range(overlap) : other_range(overlap), margin),
                         is_bridge ? Role::bridge : Role::tunnel});
    }
    for (const auto& [id, range, role] : spans) {
        std::vector<Station>& stations = alignments[id].stations;
        for (size_t i = range.first; i < range.last; ++i)
            if (stations[i].role == Role::ground) stations[i].role = role;
        stations.back().role = stations[stations.size() - 2].role;
    }
    return alignments;
}

/// The longest run of stations for which `holds(i)` is true, in metres.
template <class Holds>
double longest_run(const Alignment& alignment, const Holds& holds) {
    double longest = 0;
    for (size_t i = 0, start = 0; i <= alignment.last(); ++i) {
        if (!holds(i)) start = i;
        longest = std::max(longest, alignment.stations[i].along - alignment.stations[start].along);
    }
    return longest;
}

std::vector<Alignment> with_turns(std::vector<Alignment> alignments, std::span<const Overlap> overlaps) {
    constexpr int crowd = 3, most_abreast = 6;
    constexpr double longest_crowd = 60;
    // For each station, how many roads of its turn lie in a row beside it. Empty where that is none.
    std::vector<std::vector<uint8_t>> abreast(alignments.size());
    for (auto first = overlaps.begin(), end = first; first != overlaps.end(); first = end) {
        Alignment& own = alignments[first->own];
        for (; end != overlaps.end() && end->own == first->own; ++end)
            if (alignments[end->other].rank == own.rank)
                own.turn = std::max(own.turn, alignments[end->other].turn);

        std::vector<int> seniors(own.stations.size());
        std::vector<uint8_t> row(own.stations.size());
        for (const Overlap& overlap : std::span(first, end)) {
            const Alignment& other = alignments[overlap.other];
            if (other.rank != own.rank || is_overpass(overlap)) continue;
            const std::vector<uint8_t>& beyond = abreast[overlap.other];
            for (const Touch touch : overlap.touches) {
                seniors[touch.own] += overlap.relation == Relation::weld ? 1 : 0;
                const int count = std::min(most_abreast, 1 + (beyond.empty() ? 0 : beyond[touch.other]));
                if (other.turn == own.turn)
                    row[touch.own] = std::max(row[touch.own], static_cast<uint8_t>(count));
            }
        }
        const auto is_crowded = [&](size_t i) { return seniors[i] >= crowd || row[i] == most_abreast; };
        if (own.rank != fixed_rank && longest_run(own, is_crowded) > longest_crowd)
            ++own.turn;
        else
            abreast[first->own] = std::move(row);
    }
    return alignments;
}

std::vector<Landing> find_landings(const std::vector<Alignment>& alignments,
                                   const std::vector<Platform>& platforms) {
    if (platforms.empty()) return {};
    std::vector<Box> boxes;
    for (const Platform& platform : platforms)
        boxes.push_back(bounds(platform).grown(platform.part->tier.earthworks.shoulder));
    const BoxIndex index(std::move(boxes), 128);
    return parallel_concat(alignments.size(), [&](size_t id) {
        std::vector<Landing> landings;
        for (size_t i = 0; i <= alignments[id].last() && alignments[id].is_built && !alignments[id].is_river;
             ++i) {
            const Station& station = alignments[id].stations[i];
            for (const size_t platform : index.find(box_of({station.at}).grown(station.reach()))) {
                const double reach = station.reach() + platforms[platform].part->tier.earthworks.shoulder;
                if (station.role != Role::ground ||
                    distance_to_platform(platforms[platform], station.at) >= reach)
                    continue;
                const auto open =
                    std::find_if(landings.rbegin(), landings.rend(), [&](const Landing& landing) {
                        return landing.platform == platform && landing.stations.last + 1 == i;
                    });
                if (open != landings.rend())
                    open->stations.last = i;
                else
                    landings.push_back({id, platform, {i, i}});
            }
        }
        return landings;
    });
}

std::vector<std::vector<StationRange>> shared_ranges(const Layout& layout) {
    std::vector<std::vector<StationRange>> shared(layout.alignments.size());
    for (const Overlap& overlap : layout.overlaps) {
        if (overlap.relation != Relation::weld) continue;
        const auto [own, other] = welded_ranges(layout.alignments, overlap);
        shared[overlap.own].push_back(own);
        shared[overlap.other].push_back(other);
    }
    for (const Landing& landing : layout.landings)
        shared[landing.alignment].push_back(
            widened(layout.alignments[landing.alignment], landing.stations, 1));
    for (size_t id = 0; id < shared.size(); ++id)
        for (const Fold& fold : layout.alignments[id].folds)
            if (is_deep(layout.alignments[id], fold)) shared[id].push_back({fold.first - 1, fold.last + 1});
    for (std::vector<StationRange>& ranges : shared) ranges = merged(std::move(ranges));
    return shared;
}

}  // namespace

Layout lay_out(Graph graph, std::vector<Platform> platforms, const Grid& grid) {
    std::vector<Route> routes = join_routes(graph);
    graph.links = {};
    const double spacing = station_spacing(grid);
    std::vector<Alignment> alignments = parallel_map(routes.size(), [&](size_t i) {
        return banked(lay_stations(rounded(thinned(std::move(routes[i]), spacing)), spacing));
    });
    Layout layout;
    layout.overlaps = find_overlaps(alignments, gather_nodes(alignments, graph.nodes));
    layout.alignments =
        with_turns(with_implied_spans(std::move(alignments), layout.overlaps, grid), layout.overlaps);
    layout.nodes = gather_nodes(layout.alignments, graph.nodes);
    layout.landings = find_landings(layout.alignments, platforms);
    layout.platforms = std::move(platforms);
    layout.shared = shared_ranges(layout);
    return layout;
}

}  // namespace pathground
