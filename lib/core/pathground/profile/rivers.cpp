#include "pathground/profile/rivers.h"

#include <set>

#include "pathground/alignment/direction.h"
#include "pathground/alignment/locate.h"
#include "pathground/profile/curve.h"

namespace pathground {
namespace {

using Water = std::vector<double>;

/// Water would spill over the lower bank, so a draped river starts from that.
void lower_to_banks(const Layout& layout, const std::vector<size_t>& rivers, const Site& site,
                    std::vector<LongSection>& sections) {
    std::vector<Vec2> places;
    for (const size_t id : rivers)
        for (const Station& station : layout.alignments[id].stations)
            places.insert(places.end(), station.edge.begin(), station.edge.end());
    const std::vector<double> banks = site.sample(places);
    const double* bank = banks.data();
    for (const size_t id : rivers) {
        const Alignment& river = layout.alignments[id];
        Water& water = sections[id].guide;
        for (size_t i = 0; i < water.size(); ++i, bank += 2) {
            if (river.authored) continue;
            water[i] -= lift(site);
            if (river.stations[i].role == Role::ground)
                water[i] = std::fmin(std::fmin(water[i], sections[id].ground[i] - lift(site)),
                                     std::fmin(bank[left], bank[right]));
            water[i] = std::max(water[i], river.stations[i].tier().sea_level.value_or(-infinity));
        }
        for (const auto& [station, height] : river.pins) water[station] = std::min(water[station], height);
    }
}

/// Lowers the water wherever it climbs, or falls more steeply than `max_grade`.
void run_downhill(const Alignment& river, Water& water) {
    for (int lap = 0; lap < (river.closed ? 2 : 1); ++lap) {
        if (lap > 0) water.front() = water.back() = std::min(water.front(), water.back());
        sweep_both_ways(water.size(), [&](size_t from, size_t to) {
            const Station& segment = river.stations[std::min(from, to)];
            const bool is_downstream = (to > from) != segment.reversed;
            const double run = std::abs(river.stations[to].along - river.stations[from].along);
            const double fall = is_downstream    ? 0
                                : river.authored ? infinity
                                                 : segment.tier().max_grade * run;
            water[to] = std::min(water[to], water[from] + fall);
        });
    }
}

/// Rounds off the brinks that the ground's bumps leave. It only lowers.
void round_brinks(const Alignment& river, Water& water) {
    constexpr int taps = 4;
    const Water before = water;
    for (size_t i = 0; i < water.size() && !river.authored; ++i) {
        const Station& station = river.stations[i];
        const double reach = std::min(
            {smoothing_radius(station.tier()), station.along, river.stations.back().along - station.along});
        double sum = 0;
        for (int tap = -taps; tap <= taps; ++tap)
            sum += value_at(before, place_along(river, station.along + reach * tap / taps)) - before[i];
        water[i] += std::min(0.0, sum / (2 * taps + 1));
    }
}

/// A tributary lies level with the river that it joins, from that river's bank on.
void meet_at(const Layout& layout, const Node& node, std::vector<LongSection>& sections,
             std::set<size_t>& changed) {
    double level = infinity, half_width = 0;
    for (const auto& [id, station] : node.passages) {
        if (sections[id].empty()) return;
        level = std::min(level, sections[id].guide[station]);
        half_width = std::max(half_width, layout.alignments[id].stations[station].half_width);
    }
    for (const auto& [id, station] : node.passages) {
        const Alignment& river = layout.alignments[id];
        const StationRange mouth =
            widened(river, {station, station}, river.is_end(station) ? 2 * half_width : 0);
        for (size_t i = mouth.first; i <= mouth.last; ++i)
            if (sections[id].guide[i] > level) {
                sections[id].guide[i] = level;
                changed.insert(id);
            }
    }
}

void settle(const Layout& layout, const std::vector<size_t>& rivers, std::vector<LongSection>& sections) {
    for (std::set<size_t> changed(rivers.begin(), rivers.end()); !changed.empty();) {
        const size_t id = changed.extract(changed.begin()).value();
        run_downhill(layout.alignments[id], sections[id].guide);
        for (const Visit& visit : layout.alignments[id].visits)
            meet_at(layout, layout.nodes[visit.node], sections, changed);
    }
}

}  // namespace

std::vector<LongSection> with_water_levels(const Layout& layout, const Site& site,
                                           std::vector<LongSection> sections) {
    std::vector<size_t> rivers;
    for (size_t id = 0; id < sections.size(); ++id)
        if (layout.alignments[id].is_river && !sections[id].empty()) rivers.push_back(id);
    if (rivers.empty()) return sections;
    lower_to_banks(layout, rivers, site, sections);
    settle(layout, rivers, sections);
    for (const size_t id : rivers) round_brinks(layout.alignments[id], sections[id].guide);
    settle(layout, rivers, sections);
    return sections;
}

}  // namespace pathground
