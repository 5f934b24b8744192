#include "pathground/alignment/routes.h"

#include "pathground/core/hash.h"
#include "pathground/core/parallel.h"
#include "pathground/graph/lines.h"

namespace pathground {
namespace {

// An arm is one end of a link: 2 * link for its start, and one more for its end.

LinePoint point_from(const Graph& graph, size_t arm, size_t steps) {
    const std::vector<LinePoint>& points = graph.links[arm / 2].points;
    return arm % 2 == 0 ? points[steps] : turned_round(points[points.size() - 1 - steps]);
}

/// The way that an arm leaves its node, over its first few metres.
Vec2 direction_of(const Graph& graph, size_t arm) {
    constexpr double lookahead = 4;
    const Vec2 start = point_from(graph, arm, 0).at;
    size_t steps = 1;
    while (steps + 1 < graph.links[arm / 2].points.size() &&
           distance(start, point_from(graph, arm, steps).at) < lookahead)
        ++steps;
    return unit(point_from(graph, arm, steps).at - start);
}

bool can_join(const Graph& graph, size_t a, size_t b) {
    const Link &first = graph.links[a / 2], &second = graph.links[b / 2];
    const LinePoint p = point_from(graph, a, 0), q = turned_round(point_from(graph, b, 0));
    const auto kind = [](const Link& link) {
        return std::tuple(link.authored, link.road->is_frozen, link.road->tier.priority,
                          link.road->has_sections, runs_straight(link.road->tier));
    };
    const auto differ = [](double x, double y, double tolerance) { return std::abs(x - y) > tolerance; };
    // What was authored is never bent to make it join.
    const bool is_exact = first.authored || first.road->has_sections;
    return kind(first) == kind(second) && distance(p.at, q.at) <= (is_exact ? 0.01 : end_tolerance) &&
           !differ(p.height, q.height, 0.001) && length(p.wing - q.wing) <= 0.001 &&
           (!first.authored || (!differ(known(p.bank) ? p.bank : 0, known(q.bank) ? q.bank : 0, 0.01) &&
                                !differ(p.width, q.width, 0.001)));
}

void pair_arms(const Graph& graph, const std::vector<size_t>& arms, std::vector<size_t>& partner) {
    const double least_straightness = arms.size() == 2 ? -0.99 : std::cos(radians(45));
    std::vector<Vec2> directions;
    for (const size_t arm : arms) directions.push_back(direction_of(graph, arm));
    std::vector<std::tuple<double, size_t, size_t>> candidates;
    for (size_t i = 0; i < arms.size(); ++i)
        for (size_t k = i + 1; k < arms.size(); ++k) {
            const size_t a = arms[i], b = arms[k];
            const Link& link = graph.links[a / 2];
            // An authored road keeps its own corners, junction or no junction.
            const bool is_own =
                link.authored && a % 2 == 1 && b == a + 1 && graph.links[b / 2].line == link.line;
            const double straightness = is_own ? 2 : -dot(directions[i], directions[k]);
            if (straightness < least_straightness || !can_join(graph, a, b)) continue;
            const double narrowing = std::abs(point_from(graph, a, 0).width - point_from(graph, b, 0).width);
            candidates.emplace_back(0.02 * narrowing - straightness, a, b);
        }
    std::sort(candidates.begin(), candidates.end());
    for (const auto& [cost, a, b] : candidates)
        if (partner[a] == none && partner[b] == none) {
            partner[a] = b;
            partner[b] = a;
        }
}

/// Whether a chain of arms, each entering a link, runs against the direction that its shape prescribes.
bool runs_backward(const Graph& graph, const std::vector<size_t>& chain, bool closed) {
    const Vec2 start = point_from(graph, chain.front(), 0).at,
               end = point_from(graph, chain.back() ^ 1U, 0).at;
    if (!closed && start != end) return end < start;
    double area = 0;
    for (const size_t arm : chain)
        for (size_t i = 1; i < graph.links[arm / 2].points.size(); ++i)
            area += cross(point_from(graph, arm, i - 1).at - start, point_from(graph, arm, i).at - start);
    return area < 0;
}

/// Starts a loop in the middle of a long leg far from its junctions, where a seam disturbs nothing.
void move_seam(Route& route) {
    const size_t count = route.legs.size();
    std::vector<double> along{0};
    for (const Leg& leg : route.legs) along.push_back(along.back() + distance(leg.from.at, leg.to.at));
    std::pair<double, Vec2> best{-1, {}};
    size_t seam = 0, next_stop = 0;
    for (size_t i = 0; i < count; ++i) {
        const std::vector<Stop>& stops = route.stops;
        while (next_stop < stops.size() && stops[next_stop].vertex <= i) ++next_stop;
        double room = along[i + 1] - along[i];
        if (!stops.empty()) {
            const double middle = (along[i] + along[i + 1]) / 2;
            const double behind = next_stop > 0 ? along[stops[next_stop - 1].vertex]
                                                : along[stops.back().vertex] - along.back();
            const double ahead = next_stop < stops.size() ? along[stops[next_stop].vertex]
                                                          : along[stops[0].vertex] + along.back();
            room += std::min({middle - behind, ahead - middle, 100.0});
        }
        if (const std::pair score(std::round(room * 100), route.legs[i].from.at); score > best) {
            best = score;
            seam = i;
        }
    }
    std::rotate(route.legs.begin(), route.legs.begin() + static_cast<ptrdiff_t>(seam), route.legs.end());
    Leg closing = route.legs.front();
    closing.to = route.legs.front().from = mix_points(closing.from, closing.to, 0.5);
    route.legs.push_back(closing);
    for (Stop& stop : route.stops) stop.vertex = (stop.vertex + count - seam - 1) % count + 1;
    std::sort(route.stops.begin(), route.stops.end(), [](auto a, auto b) { return a.vertex < b.vertex; });
}

void close_joint(Leg& before, Leg& after) {
    before.to.at = after.from.at = mix(before.to.at, after.from.at, 0.5);
    before.to.height = after.from.height = std::fmin(before.to.height, after.from.height);
    before.to.pin = after.from.pin = std::fmin(before.to.pin, after.from.pin);
}

Route build_route(const Graph& graph, const std::vector<std::vector<size_t>>& arms_at,
                  const std::vector<size_t>& partner, std::vector<size_t> chain, bool closed) {
    if (runs_backward(graph, chain, closed)) {
        std::reverse(chain.begin(), chain.end());
        for (size_t& arm : chain) arm ^= 1U;
    }
    Route route;
    const Link& opening = graph.links[chain[0] / 2];
    route.closed = closed;
    route.authored = opening.authored;
    route.is_frozen = opening.authored && opening.road->is_frozen;
    route.is_river = opening.is_river();
    route.rank = opening.authored || route.is_river || !opening.road->is_built ? fixed_rank
                                                                               : rank_of(opening.road->tier);
    route.is_built = opening.road->is_built;
    const auto stop = [&](size_t arm) {
        const size_t node = graph.links[arm / 2].node[arm % 2];
        if (node != none && arms_at[node].size() > (partner[arm] == none ? 1 : 2))
            route.stops.push_back({node, route.legs.size()});
    };
    for (const size_t arm : chain) {
        const Link& link = graph.links[arm / 2];
        const size_t first = route.legs.size();
        stop(arm);
        for (size_t i = 1; i < link.points.size(); ++i)
            route.legs.push_back({static_cast<Stretch>(link), point_from(graph, arm, i - 1),
                                  point_from(graph, arm, i), arm % 2 == 1});
        if (first > 0) close_joint(route.legs[first - 1], route.legs[first]);
    }
    if (closed) {
        close_joint(route.legs.back(), route.legs.front());
        move_seam(route);
        return route;
    }
    const size_t tail = chain.back() ^ 1U;
    stop(tail);
    route.clipped = {graph.links[chain[0] / 2].clipped[chain[0] % 2],
                     graph.links[tail / 2].clipped[tail % 2]};
    return route;
}

}  // namespace

std::vector<Route> join_routes(const Graph& graph) {
    const size_t arm_count = 2 * graph.links.size();
    std::vector<std::vector<size_t>> arms_at(graph.nodes);
    for (size_t arm = 0; arm < arm_count; ++arm)
        if (const size_t node = graph.links[arm / 2].node[arm % 2]; node != none)
            arms_at[node].push_back(arm);
    std::vector<size_t> partner(arm_count, none);
    parallel_for(arms_at.size(), [&](size_t node) { pair_arms(graph, arms_at[node], partner); });

    std::vector<std::pair<std::vector<size_t>, bool>> chains;  // The arms of each, and whether it is closed.
    std::vector<bool> taken(graph.links.size());
    for (const bool closed : {false, true})
        for (size_t start = 0; start < arm_count; ++start) {
            if (taken[start / 2] || (partner[start] != none && !closed)) continue;
            std::vector<size_t> chain;
            for (size_t arm = start; arm != none && !taken[arm / 2]; arm = partner[arm ^ 1U]) {
                taken[arm / 2] = true;
                chain.push_back(arm);
            }
            chains.emplace_back(std::move(chain), closed);
        }
    std::vector<Route> routes = parallel_map(chains.size(), [&](size_t i) {
        Route route = build_route(graph, arms_at, partner, std::move(chains[i].first), chains[i].second);
        const Leg &first = route.legs.front(), &last = route.legs.back();
        route.id =
            hash_of(std::array{first.from.at, last.to.at}, hash_of(first.road->id, hash_of(last.road->id)));
        return route;
    });
    const auto standing = [](const Route& route) {
        const Leg& first = route.legs.front();
        return std::tuple(route.is_built, route.rank, rank_of(first.road->tier), -first.from.width,
                          first.from.at, route.legs.back().to.at, first.to.at, route.legs.back().from.at,
                          route.id);
    };
    std::stable_sort(routes.begin(), routes.end(),
                     [&](const auto& a, const auto& b) { return standing(a) < standing(b); });
    return routes;
}

}  // namespace pathground
