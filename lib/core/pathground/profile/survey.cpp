#include "pathground/profile/survey.h"

#include <deque>

#include "pathground/alignment/locate.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// Fills one of the stations' numbers between the known ones. Beyond them, `extend(station, last_known)`
/// gives it. Returns false if none is known.
template <class Extend>
bool fill(std::vector<Station>& stations, double Station::*value, Extend&& extend) {
    const auto is_known = [&](const Station& station) { return known(station.*value); };
    const auto first = std::find_if(stations.begin(), stations.end(), is_known);
    if (first == stations.end()) return false;
    bridge_gaps(
        stations, [&](size_t i) { return stations[i].along; },
        [&](Station& s) -> double& { return s.*value; });
    const auto last = std::find_if(stations.rbegin(), stations.rend(), is_known).base() - 1;
    for (auto station = stations.begin(); station != stations.end(); ++station)
        if (!is_known(*station)) (*station).*value = extend(*station, station < first ? *first : *last);
    return true;
}

bool fill_guide(Alignment& alignment) {
    return fill(alignment.stations, &Station::guide,
                [](const Station&, const Station& end) { return end.guide; });
}

void guide_by_ground(Alignment& alignment) {
    for (size_t i = 0; i <= alignment.last(); ++i)
        if (is_at_grade(alignment, i) || i == 0 || i == alignment.last())
            alignment.stations[i].guide = alignment.stations[i].ground;
    fill_guide(alignment);
    if (!alignment.authored) return;
    // Past its last known height, an authored road keeps its distance from the ground.
    fill(alignment.stations, &Station::height, [](const Station& station, const Station& end) {
        return end.height + (known(end.guide) ? station.guide - end.guide : 0);
    });
    for (Station& station : alignment.stations) station.guide = station.height;
}

/// Alignments that lie wholly over no data take their guide from the roads that they join.
void guide_by_neighbours(Layout& layout) {
    const auto has_guide = [&](size_t id) { return known(layout.alignments[id].stations[0].guide); };
    std::deque<size_t> ready;
    for (size_t id = 0; id < layout.alignments.size(); ++id)
        if (has_guide(id)) ready.push_back(id);
    for (; !ready.empty(); ready.pop_front())
        for (const Visit& visit : layout.alignments[ready.front()].visits)
            for (const Passage& passage : layout.nodes[visit.node].passages) {
                if (has_guide(passage.alignment)) continue;
                Alignment& alignment = layout.alignments[passage.alignment];
                for (const Visit& own : alignment.visits)
                    for (const Passage& other : layout.nodes[own.node].passages)
                        if (other.alignment != passage.alignment && has_guide(other.alignment))
                            alignment.stations[own.station].guide =
                                layout.alignments[other.alignment].stations[other.station].guide;
                fill_guide(alignment);
                ready.push_back(passage.alignment);
            }
}

}  // namespace

void survey_ground(Layout& layout, const Site& site, std::vector<Warning>& warnings) {
    std::vector<size_t> starts{0};
    for (const Alignment& alignment : layout.alignments)
        starts.push_back(starts.back() + (alignment.left_out ? 0 : alignment.stations.size()));
    std::vector<Vec2> places(starts.back());
    parallel_for(layout.alignments.size(), [&](size_t id) {
        for (size_t i = starts[id]; i < starts[id + 1]; ++i)
            places[i] = layout.alignments[id].stations[i - starts[id]].at;
    });
    const std::vector<double> ground = site.sample(places);
    parallel_for(layout.alignments.size(), [&](size_t id) {
        Alignment& alignment = layout.alignments[id];
        if (alignment.left_out) return;
        for (size_t i = 0; i <= alignment.last(); ++i)
            alignment.stations[i].ground = ground[starts[id] + i] + lift(site);
        guide_by_ground(alignment);
    });
    guide_by_neighbours(layout);
    for (Alignment& alignment : layout.alignments) {
        if (alignment.left_out || known(alignment.stations[0].guide)) continue;
        alignment.left_out = true;
        const Station& middle = alignment.stations[alignment.last() / 2];
        if (site.grid.box().contains(middle.at))
            warnings.push_back(
                {"no_ground", middle.road->id, middle.at, "there is no ground under it, and it is left out"});
    }
}

}  // namespace pathground
