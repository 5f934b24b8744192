#include "pathground/profile/guide.h"

#include <map>

#include "pathground/alignment/direction.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

using Guide = std::vector<double>;

/// Ground that rises and falls again within this many metres, more steeply than both of these, is a spike.
constexpr double longest_spike = 120, least_spike_slope = 0.6, spike_grades = 3;
/// Metres. Smoothing deals with a lower one.
constexpr double least_spike_height = 2;

/// Blanks the spikes, or with a `sign` of -1 the pits.
void blank_spikes(const Alignment& alignment, const Guide& ground, double sign, Guide& guide) {
    const std::vector<Station>& stations = alignment.stations;
    // The highest line that keeps under the ground and is nowhere that steep. It leaves a spike at its feet.
    Guide under(ground.size());
    for (size_t i = 0; i < under.size(); ++i) under[i] = known(guide[i]) ? sign * ground[i] : infinity;
    const auto carry = [&](size_t from, size_t to) {
        const double slope = std::max(least_spike_slope, spike_grades * stations[to].tier().max_grade);
        under[to] =
            std::min(under[to], under[from] + slope * std::abs(stations[to].along - stations[from].along));
    };
    sweep_both_ways(stations.size(), carry);

    for (size_t foot = 0, next = 1; next < under.size(); foot = next++) {
        double top = -infinity;
        for (; next < alignment.last() && sign * ground[next] > under[next]; ++next)
            top = std::max(top, sign * ground[next]);
        const double run = stations[next].along - stations[foot].along,
                     rise = std::abs(ground[next] - ground[foot]);
        const double height = top - std::max(sign * ground[foot], sign * ground[next]);
        // A cliff has feet at two heights.
        if (run <= longest_spike && height > std::max(least_spike_height, rise) &&
            rise <= stations[foot].tier().max_grade * run + 1)
            std::fill(&guide[std::max(foot, size_t{1})], &guide[std::min(next + 1, alignment.last())],
                      unknown);
    }
}

/// The guide wherever an alignment's own ground or heights give it.
Guide own_guide(const Alignment& alignment, const Guide& ground) {
    Guide guide(ground.size(), unknown);
    if (alignment.authored) {
        for (size_t i = 0; i < guide.size(); ++i) guide[i] = alignment.stations[i].height;
        return guide;
    }
    for (size_t i = 0; i < ground.size(); ++i) {
        const bool is_free_end =
            alignment.is_end(i) && !alignment.clipped[i == 0 ? 0 : 1] && visits_in(alignment, {i, i}).empty();
        if (is_at_grade(alignment, i) || is_free_end) guide[i] = ground[i];
    }
    if (!ground.empty() && !runs_straight(alignment.stations[0].tier()))
        for (const double sign : {1.0, -1.0}) blank_spikes(alignment, ground, sign, guide);
    for (const auto& [station, height] : alignment.pins)
        if (!guide.empty() && !known(guide[station])) guide[station] = height;
    return guide;
}

/// Fills values between the known ones. Beyond them, `extend(station, last_known)` gives them.
template <class Extend>
void fill(const Alignment& alignment, Guide& values, const Extend& extend) {
    const auto first = std::find_if(values.begin(), values.end(), known);
    if (first == values.end()) return;
    bridge_gaps(
        values, [&](size_t i) { return alignment.stations[i].along; },
        [](double& value) -> double& { return value; });
    const auto low = static_cast<size_t>(first - values.begin());
    const auto high =
        static_cast<size_t>(values.rend() - std::find_if(values.rbegin(), values.rend(), known)) - 1;
    for (size_t i = 0; i < values.size(); ++i)
        if (i < low || i > high) values[i] = extend(i, std::clamp(i, low, high));
}

/// What a node with no guide sees down one of its arms: a known height, or another such node.
struct Neighbour {
    double weight, height;
    size_t node;
};

std::optional<Neighbour> neighbour_of(const Alignment& alignment, const Guide& guide, size_t start,
                                      Direction way) {
    for (const size_t i : Beyond{start, way, guide.size()}) {
        const double weight =
            1 / (std::abs(alignment.stations[i].along - alignment.stations[start].along) + 0.01);
        if (known(guide[i])) return Neighbour{weight, guide[i], none};
        if (const auto visits = visits_in(alignment, {i, i}); !visits.empty())
            return Neighbour{weight, unknown, visits[0].node};
    }
    return std::nullopt;
}

/// The guide at each node. One that is in the air, or over no data, hangs between its neighbours.
std::vector<double> guides_at_nodes(const Layout& layout, const std::vector<Guide>& guides) {
    std::vector<double> heights(layout.nodes.size(), unknown);
    std::map<size_t, std::vector<Neighbour>> hanging;
    for (size_t node = 0; node < heights.size(); ++node) {
        for (const auto& [id, station] : layout.nodes[node].passages) {
            if (guides[id].empty() || known(heights[node])) continue;
            heights[node] = guides[id][station];
        }
        for (const auto& [id, station] : layout.nodes[node].passages)
            for (const Direction way : {forward, backward})
                if (!known(heights[node]) && !guides[id].empty())
                    if (const auto next = neighbour_of(layout.alignments[id], guides[id], station, way))
                        hanging[node].push_back(*next);
    }
    constexpr int sweeps = 64;  // It is only a guide, and the solve holds a span straight by itself.
    for (int sweep = 0; sweep < sweeps; ++sweep)
        for (const auto& [node, neighbours] : hanging) {
            double sum = 0, weights = 0;
            for (const Neighbour& neighbour : neighbours) {
                const double height = neighbour.node == none ? neighbour.height : heights[neighbour.node];
                if (!known(height)) continue;
                sum += neighbour.weight * height;
                weights += neighbour.weight;
            }
            if (weights > 0) heights[node] = sum / weights;
        }
    return heights;
}

/// The grade at which a span that leaves the map carries on: that of the last few hundred metres. A shorter
/// approach says less, and counts as level before its start.
double approach_grade(const Alignment& alignment, const Guide& guide, size_t end, Direction way) {
    constexpr double reach = 300;
    const Station& portal = alignment.stations[end];
    const StationRange around = widened(alignment, {end, end}, reach);
    size_t start = way == forward ? around.last : around.first;
    while (!known(guide[start])) start = stepped(start, way == forward ? backward : forward);
    const double grade = (guide[end] - guide[start]) / reach * (way == forward ? -1 : 1);
    return std::clamp(grade, -portal.tier().max_grade, portal.tier().max_grade);
}

Guide completed(const Alignment& alignment, const Guide& ground, const std::vector<double>& at_nodes,
                Guide guide) {
    if (guide.empty() || alignment.authored) return guide;
    for (const Visit& visit : alignment.visits)
        if (!known(guide[visit.station])) guide[visit.station] = at_nodes[visit.node];
    // A span from one side of the map to the other has only the ground to go by.
    if (std::none_of(guide.begin(), guide.end(), known)) guide = ground;
    fill(alignment, guide, [&](size_t i, size_t end) {
        const double run = alignment.stations[i].along - alignment.stations[end].along;
        return guide[end] + (is_at_grade(alignment, i) || alignment.closed
                                 ? 0
                                 : run * approach_grade(alignment, guide, end, i > end ? backward : forward));
    });
    for (size_t i = 0; i < guide.size() && !alignment.is_river; ++i)
        if (is_in_the_open(alignment, i))
            guide[i] = std::max(guide[i], dry_height(alignment.stations[i].tier()));
    return known(guide[0]) ? guide : Guide{};
}

}  // namespace

std::vector<Guide> find_guides(const Layout& layout, const std::vector<Guide>& grounds) {
    std::vector<Guide> own = parallel_map(
        grounds.size(), [&](size_t id) { return own_guide(layout.alignments[id], grounds[id]); });
    const std::vector<double> at_nodes = guides_at_nodes(layout, own);
    return parallel_map(grounds.size(), [&](size_t id) {
        return completed(layout.alignments[id], grounds[id], at_nodes, std::move(own[id]));
    });
}

}  // namespace pathground
