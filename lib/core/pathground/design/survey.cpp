#include "pathground/design/survey.h"

#include <deque>

#include "pathground/core/parallel.h"
#include "pathground/design/locate.h"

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

bool fill_guide(Stroke& stroke) {
    return fill(stroke.stations, &Station::guide,
                [](const Station&, const Station& end) { return end.guide; });
}

void guide_by_ground(Stroke& stroke) {
    for (size_t i = 0; i <= stroke.last(); ++i)
        if (is_at_grade(stroke, i) || i == 0 || i == stroke.last())
            stroke.stations[i].guide = stroke.stations[i].ground;
    fill_guide(stroke);
    if (!stroke.authored) return;
    // Past its last known height, an authored road keeps its distance from the ground.
    fill(stroke.stations, &Station::height, [](const Station& station, const Station& end) {
        return end.height + (known(end.guide) ? station.guide - end.guide : 0);
    });
    for (Station& station : stroke.stations) station.guide = station.height;
}

/// Strokes that lie wholly over no data take their guide from the roads that they join.
void guide_by_neighbours(Layout& layout) {
    const auto has_guide = [&](size_t id) { return known(layout.strokes[id].stations[0].guide); };
    std::deque<size_t> ready;
    for (size_t id = 0; id < layout.strokes.size(); ++id)
        if (has_guide(id)) ready.push_back(id);
    for (; !ready.empty(); ready.pop_front())
        for (const Visit& visit : layout.strokes[ready.front()].visits)
            for (const Passage& passage : layout.nodes[visit.node].passages) {
                if (has_guide(passage.stroke)) continue;
                Stroke& stroke = layout.strokes[passage.stroke];
                for (const Visit& own : stroke.visits)
                    for (const Passage& other : layout.nodes[own.node].passages)
                        if (other.stroke != passage.stroke && has_guide(other.stroke))
                            stroke.stations[own.station].guide =
                                layout.strokes[other.stroke].stations[other.station].guide;
                fill_guide(stroke);
                ready.push_back(passage.stroke);
            }
}

}  // namespace

void survey_ground(Layout& layout, const Site& site, std::vector<Warning>& warnings) {
    std::vector<size_t> starts{0};
    for (const Stroke& stroke : layout.strokes)
        starts.push_back(starts.back() + (stroke.left_out ? 0 : stroke.stations.size()));
    std::vector<Vec2> places(starts.back());
    parallel_for(layout.strokes.size(), [&](size_t id) {
        for (size_t i = starts[id]; i < starts[id + 1]; ++i)
            places[i] = layout.strokes[id].stations[i - starts[id]].at;
    });
    const std::vector<double> ground = site.sample(places);
    parallel_for(layout.strokes.size(), [&](size_t id) {
        Stroke& stroke = layout.strokes[id];
        if (stroke.left_out) return;
        for (size_t i = 0; i <= stroke.last(); ++i)
            stroke.stations[i].ground = ground[starts[id] + i] + lift(site);
        guide_by_ground(stroke);
    });
    guide_by_neighbours(layout);
    for (Stroke& stroke : layout.strokes) {
        if (stroke.left_out || known(stroke.stations[0].guide)) continue;
        stroke.left_out = true;
        const Station& middle = stroke.stations[stroke.last() / 2];
        if (site.grid.box().contains(middle.at))
            warnings.push_back(
                {"no_ground", middle.road->id, middle.at, "there is no ground under it, and it is left out"});
    }
}

}  // namespace pathground
