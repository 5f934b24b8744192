#include "pathground/profile/leeway.h"

#include "pathground/alignment/direction.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

using Needs = std::vector<double> Leeway::*;

void ask(const Layout& layout, Passage at, Needs way, double need, std::vector<Leeway>& leeways) {
    const Alignment& alignment = layout.alignments[at.alignment];
    if (need <= 0 || alignment.rank == fixed_rank) return;
    std::vector<double>& needs = leeways[at.alignment].*way;
    needs.resize(alignment.stations.size());
    needs[at.station] = std::max(needs[at.station], need);
}

void ask_for_headroom(const Layout& layout, const Survey& survey, const Overlap& overpass,
                      std::vector<Leeway>& leeways) {
    if (survey.sections[overpass.own].empty() || survey.sections[overpass.other].empty()) return;
    const auto station = [&](Passage p) -> const Station& {
        return layout.alignments[p.alignment].stations[p.station];
    };
    const auto guide = [&](Passage p) { return survey.sections[p.alignment].guide[p.station]; };
    for (const Touch touch : overpass.touches) {
        const auto [upper, lower] = upper_and_lower(overpass, touch);
        const double missing =
            guide(lower) + headroom_between(station(upper), station(lower)) + deck_thickness - guide(upper);
        if (station(upper).role == Role::bridge && layout.alignments[upper.alignment].rank != fixed_rank)
            ask(layout, upper, &Leeway::up,
                missing +
                    (station(lower).role == Role::bridge ? leeways[lower.alignment].above(lower.station) : 0),
                leeways);
        else
            ask(layout, lower, &Leeway::down,
                missing +
                    (station(upper).role == Role::tunnel ? leeways[upper.alignment].below(upper.station) : 0),
                leeways);
    }
}

void share_at(const Layout& layout, const Node& node, Needs way, std::vector<Leeway>& leeways) {
    double most = 0;
    for (const auto& [id, station] : node.passages) {
        if (const std::vector<double>& needs = leeways[id].*way; !needs.empty())
            most = std::max(most, needs[station]);
    }
    for (const Passage& passage : node.passages) ask(layout, passage, way, most, leeways);
}

}  // namespace

void spread_along(const Alignment& alignment, std::vector<double>& needs) {
    const std::vector<Station>& stations = alignment.stations;
    const auto carry = [&](size_t from, size_t to) {
        const double run = std::abs(stations[to].along - stations[from].along);
        needs[to] = std::max(needs[to], needs[from] - 0.5 * stations[to].tier().max_grade * run);
    };
    for (int lap = 0; lap < (alignment.closed ? 2 : 1) && !needs.empty(); ++lap) {
        if (lap > 0) needs.front() = needs.back() = std::max(needs.front(), needs.back());
        sweep_both_ways(needs.size(), carry);
    }
}

std::vector<Leeway> estimate_leeway(const Layout& layout, const Survey& survey) {
    // Each round carries a need through one more junction, and up one more deck of a stack.
    constexpr int rounds = 4;
    std::vector<Leeway> leeways(layout.alignments.size());
    for (int round = 0; round < rounds; ++round) {
        for (const Overlap& overlap : layout.overlaps)
            if (is_overpass(overlap)) ask_for_headroom(layout, survey, overlap, leeways);
        for (const Needs way : {&Leeway::up, &Leeway::down}) {
            for (const Node& node : layout.nodes) share_at(layout, node, way, leeways);
            parallel_for(leeways.size(),
                         [&](size_t id) { spread_along(layout.alignments[id], leeways[id].*way); });
        }
    }
    return leeways;
}

}  // namespace pathground
