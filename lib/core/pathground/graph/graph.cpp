#include "pathground/graph/graph.h"

#include <map>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/polygon.h"
#include "pathground/core/text.h"
#include "pathground/graph/auto_spans.h"
#include "pathground/graph/lines.h"
#include "pathground/graph/links.h"
#include "pathground/roads/tier.h"

namespace pathground {
namespace {

/// Whether `copy` keeps to the line of `link`, which has the same two nodes.
bool retraces(const Link& copy, const Link& link) {
    const bool is_reversed = distance(copy.points.front().at, link.points.front().at) >
                             distance(copy.points.front().at, link.points.back().at);
    size_t segment = 0;
    for (size_t i = 0; i < copy.points.size(); ++i) {
        const LinePoint& point = copy.points[is_reversed ? copy.points.size() - 1 - i : i];
        const auto is_on = [&](const LinePoint& a, const LinePoint& b) {
            const LinePoint beside = mix_points(a, b, nearest_share(a.at, b.at, point.at));
            return distance(beside.at, point.at) <= end_tolerance &&
                   !(std::abs(beside.height - point.height) > end_tolerance);
        };
        while (!is_on(link.points[segment], link.points[segment + 1]))
            if (++segment + 1 == link.points.size()) return false;
    }
    return true;
}

/// Of the links that draw one stretch, keeps the one that has heights, or else ranks highest, or is widest.
std::vector<Link> drawn_once(std::vector<Link> links) {
    std::map<std::tuple<size_t, size_t, int, Role>, std::vector<size_t>> by_ends;
    for (size_t id = 0; id < links.size(); ++id) {
        const auto [low, high] = std::minmax(links[id].node[0], links[id].node[1]);
        if (high != none && !links[id].road->has_sections)
            by_ends[{low, high, links[id].layer(), links[id].role}].push_back(id);
    }
    const auto standing = [&](size_t id) {
        return std::tuple(!links[id].authored, -links[id].road->tier.priority, -links[id].points[0].width,
                          id);
    };
    for (auto& [ends, ids] : by_ends) {
        std::sort(ids.begin(), ids.end(), [&](size_t a, size_t b) { return standing(a) < standing(b); });
        for (auto id = ids.begin(); id != ids.end(); ++id) {
            Link& copy = links[*id];
            const auto is_original = [&](size_t other) {
                return !copy.authored && !links[other].points.empty() && retraces(copy, links[other]) &&
                       retraces(links[other], copy);
            };
            if (std::any_of(ids.begin(), id, is_original)) copy.points.clear();
        }
    }
    std::erase_if(links, [](const Link& link) { return link.points.empty(); });
    return links;
}

void require_few_enough_junctions(const Graph& graph) {
    std::vector<uint32_t> arms(graph.nodes);
    uint64_t junctions = 0;
    for (const Link& link : graph.links)
        for (const size_t node : link.node) junctions += node != none && ++arms[node] == 3 ? 1 : 0;
    if (junctions > limits::junctions)
        fail(ErrorCode::over_limit, "{}: {} junctions lie on the map, over the limit of {}; bake it in parts",
             graph.links[0].road->source, junctions, limits::junctions);
}

/// An end that stands on a round junction or a pad has arrived.
void warn_of_near_misses(const Network& network, const std::vector<Line>& lines,
                         const std::vector<NearMiss>& misses, std::vector<Warning>& warnings) {
    for (const NearMiss& miss : misses) {
        const auto holds = [&](const Junction& junction) {
            return distance(junction.center, miss.at) <= junction.radius + 1;
        };
        const auto covers = [&](const Area& area) {
            return !area.is_protected &&
                   (encloses(area.rings, miss.at) || distance_to_outline(area.rings, miss.at) <= 1);
        };
        if (std::any_of(network.junctions.begin(), network.junctions.end(), holds) ||
            std::any_of(network.areas.begin(), network.areas.end(), covers))
            continue;
        const std::string other = in_quotes(lines[miss.other].road->id);
        warnings.push_back(
            {"loose_end", lines[miss.line].road->id, miss.at,
             miss.step > end_tolerance
                 ? fmt::format(
                       "it ends {:.1f} m above or below {}, and does not join it; give the two one height",
                       miss.step, other)
                 : fmt::format("it stops {:.1f} m short of {}; move its end onto that road, or further off",
                               miss.gap, other)});
    }
}

}  // namespace

Tier tier_at(const Road& road, double place) {
    if (road.tiers.empty()) return road.tier;
    const size_t last = road.tiers.size() - 1, i = std::min(static_cast<size_t>(std::max(place, 0.0)), last);
    return mix_tiers(road.tiers[i], road.tiers[std::min(i + 1, last)], place - static_cast<double>(i));
}

Graph build_graph(const Network& network, const Site& site, std::vector<Warning>& warnings) {
    const std::vector<Line> lines = with_auto_spans(prepare_lines(network.roads, site, warnings), site);
    const Meetings meetings = find_meetings(lines);
    warn_of_near_misses(network, lines, meetings.near_misses, warnings);
    Graph graph = cut_into_links(lines, meetings);
    graph.links = drawn_once(std::move(graph.links));
    require_few_enough_junctions(graph);

    std::vector<Warning> of_railways;  // Nothing is built for them, so nobody need hear of their faults.
    for (Line& line : prepare_lines(network.railways, site, of_railways))
        graph.links.push_back(
            {static_cast<Stretch>(line), none, std::move(line.points), {none, none}, line.clipped});
    return graph;
}

}  // namespace pathground
