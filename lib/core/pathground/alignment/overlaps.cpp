#include "pathground/alignment/overlaps.h"

#include <map>
#include <queue>
#include <utility>

#include "pathground/alignment/nearness.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// Two roads that overlap for long can be one at one place and stacked at another, as on the way to a double
/// deck. They stay one for the first of these distances, in metres, and are stacked from the second.
constexpr double stays_welded = 60, is_stacked_by = 200;

/// Greater for the road that passes over.
std::pair<int, int> level_of(const Station& station) {
    const int in_the_open = station.tier().river ? -1 : 0;
    return {station.layer, station.role == Role::bridge   ? 1
                           : station.role == Role::tunnel ? -2
                                                          : in_the_open};
}

bool is_on_one_level(const Station& own, const Station& other) {
    // Spans that cross with no node pass one another, whatever their layers say.
    return level_of(own) == level_of(other) &&
           (own.role == Role::ground || std::abs(dot(own.tangent, other.tangent)) > std::cos(radians(30)));
}

/// The most that a road may rise from one station to another.
double climb_between(const Alignment& alignment, size_t a, size_t b, double enough) {
    double climb = 0;
    for (size_t i = std::min(a, b); i < std::max(a, b) && climb < enough; ++i)
        climb += (alignment.stations[i + 1].along - alignment.stations[i].along) *
                 alignment.stations[i].tier().max_grade;
    return climb;
}

/// The station of the junior from which the roads lead to the senior's part of the overlap, so soon that
/// their grades could not gain the headroom.
std::optional<size_t> way_round(const std::vector<Alignment>& alignments, const std::vector<Node>& nodes,
                                const Overlap& overlap) {
    const Alignment& own = alignments[overlap.own];
    const StationRange from = own_range(overlap), to = other_range(overlap);
    const double budget = std::max(own.stations[from.first].tier().headroom, 1.0);
    const auto climb_to = [&](const Alignment& alignment, size_t station, StationRange range) {
        return climb_between(alignment, station, std::clamp(station, range.first, range.last), budget);
    };
    using Step = std::tuple<double, size_t, size_t>;  // The climb so far, a node, and where the way began.
    std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
    constexpr double furthest = 100;
    for (const Visit& visit : visits_in(own, widened(own, from, furthest)))
        steps.emplace(climb_to(own, visit.station, from), visit.node,
                      std::clamp(visit.station, from.first, from.last));
    std::map<size_t, double> reached;
    while (!steps.empty()) {
        const auto [climb, node, start] = steps.top();
        steps.pop();
        if (climb >= budget || !reached.emplace(node, climb).second) continue;
        for (const auto& [id, station] : nodes[node].passages) {
            const Alignment& alignment = alignments[id];
            if (id == overlap.other && climb + climb_to(alignment, station, to) < budget) return start;
            for (const Visit& next : visits_in(alignment, widened(alignment, {station, station}, furthest)))
                steps.emplace(climb + climb_between(alignment, station, next.station, budget), next.node,
                              start);
        }
    }
    return std::nullopt;
}

/// Metres along the junior at which the two are known to be one surface, in order.
std::vector<double> known_welds(const std::vector<Alignment>& alignments, const std::vector<Node>& nodes,
                                const Overlap& overlap) {
    const Alignment &own = alignments[overlap.own], &other = alignments[overlap.other];
    std::vector<double> places;
    if (!other.is_built || own.is_river != other.is_river) return places;
    for (const Touch touch : overlap.touches) {
        const Station &station = own.stations[touch.own], &beside = other.stations[touch.other];
        const bool is_one_bend =
            overlap.own == overlap.other && station.along - beside.along < 10 * station.half_width;
        if (is_one_bend || is_on_one_level(station, beside)) places.push_back(station.along);
    }
    if (!places.empty()) return places;
    if (const auto start = way_round(alignments, nodes, overlap))
        places.push_back(own.stations[*start].along);
    return places;
}

/// Whether two authored roads come within half a metre in height, and nowhere part so far that the one could
/// not be laid onto the other.
bool heights_meet(const Alignment& own, const Alignment& other, const Overlap& weld) {
    constexpr double furthest_laid = 3;
    double least = infinity, most = 0;
    for (const Touch touch : weld.touches)
        for (const size_t i : {touch.own, touch.own + 1}) {
            const Station& station = own.stations[i];
            const double apart = std::abs(
                station.height - value_at(other, locate(other, touch.other, station.at), &Station::height));
            least = std::min(least, apart);
            most = std::max(most, apart);
        }
    return least <= end_tolerance && most <= furthest_laid;
}

/// Splits a stretch of overlap into welds and overpasses.
void sort_out(const std::vector<Alignment>& alignments, const std::vector<Node>& nodes,
              const Overlap& stretch, std::vector<Overlap>& sorted) {
    const Alignment &own = alignments[stretch.own], &other = alignments[stretch.other];
    if (own.is_river && !other.is_built) return;
    const std::vector<double> welds = known_welds(alignments, nodes, stretch);
    const auto from_weld = [&](Touch touch) {
        const double along = own.stations[touch.own].along;
        const auto next = std::lower_bound(welds.begin(), welds.end(), along);
        return std::min(next == welds.end() ? infinity : *next - along,
                        next == welds.begin() ? infinity : along - *(next - 1));
    };
    const auto is_stacked = [&](Touch touch) { return from_weld(touch) >= is_stacked_by; };
    if (std::none_of(stretch.touches.begin(), stretch.touches.end(), is_stacked))
        return sorted.push_back(stretch);

    // One of the two stays on top all the way, even where its layers are drawn amiss.
    int votes = 0;
    for (const Touch touch : stretch.touches)
        votes += level_of(own.stations[touch.own]) > level_of(other.stations[touch.other]) ? 1 : -1;
    bool is_open = false;
    for (const Touch touch : stretch.touches) {
        const Relation relation = !is_stacked(touch) ? Relation::weld
                                  : votes > 0        ? Relation::over
                                                     : Relation::under;
        // A railway is only in the way of a road that leaves the ground's level to pass it.
        const std::pair level = level_of(own.stations[touch.own]);
        const bool passes_railway = level != level_of(other.stations[touch.other]) &&
                                    (votes > 0 ? level > std::pair(0, 0) : level < std::pair(0, 0));
        const bool counts =
            other.is_built ? is_stacked(touch) || from_weld(touch) <= stays_welded : passes_railway;
        if (counts && (!is_open || sorted.back().relation != relation))
            sorted.push_back({stretch.own, stretch.other, relation});
        if (counts) sorted.back().touches.push_back(touch);
        is_open = counts;
    }
}

/// Two roads cannot pass one another at a place where both are welded to a third.
std::vector<Overlap> with_implied_welds(std::vector<Overlap> overlaps) {
    struct Weld {
        StationRange own;
        size_t partner;
        StationRange partners;
    };
    std::map<size_t, std::vector<Weld>> welds;  // Of the alignments that have an overpass.
    for (const Overlap& overlap : overlaps)
        if (is_overpass(overlap)) welds.insert({{overlap.own, {}}, {overlap.other, {}}});
    for (const Overlap& overlap : overlaps) {
        if (overlap.relation != Relation::weld) continue;
        if (welds.contains(overlap.own))
            welds[overlap.own].push_back({own_range(overlap), overlap.other, other_range(overlap)});
        if (welds.contains(overlap.other))
            welds[overlap.other].push_back({other_range(overlap), overlap.own, own_range(overlap)});
    }
    const auto meet = [](StationRange a, StationRange b) { return a.first <= b.last && b.first <= a.last; };
    // Along a longer one, a ramp may have climbed from the one road to the other.
    const auto is_short = [](StationRange range) { return range.last - range.first < 24; };
    for (Overlap& overlap : overlaps) {
        if (!is_overpass(overlap)) continue;
        const StationRange own = own_range(overlap), other = other_range(overlap);
        for (const Weld& ours : welds[overlap.own])
            for (const Weld& theirs : welds[overlap.other])
                if (ours.partner == theirs.partner && is_short(own) && meet(ours.own, own) &&
                    meet(theirs.own, other) && meet(ours.partners, theirs.partners))
                    overlap.relation = Relation::weld;
    }
    return overlaps;
}

}  // namespace

std::vector<Overlap> find_overlaps(const std::vector<Alignment>& alignments, const std::vector<Node>& nodes) {
    std::vector<std::vector<Overlap>> near = find_near_stretches(alignments, nodes);
    return with_implied_welds(parallel_concat(alignments.size(), [&](size_t id) {
        std::vector<Overlap> sorted;
        for (Overlap& stretch : std::exchange(near[id], {}))
            if (stretch.relation == Relation::tie)
                sorted.push_back(std::move(stretch));
            else
                sort_out(alignments, nodes, stretch, sorted);
        std::erase_if(sorted, [&](const Overlap& overlap) {
            const Alignment &own = alignments[id], &other = alignments[overlap.other];
            return overlap.relation == Relation::weld && own.authored && other.authored && !own.is_frozen &&
                   !other.is_frozen && !heights_meet(own, other, overlap);
        });
        return sorted;
    }));
}

StationRange other_range(const Overlap& overlap) {
    const auto [low, high] = std::minmax_element(overlap.touches.begin(), overlap.touches.end(),
                                                 [](Touch a, Touch b) { return a.other < b.other; });
    return {low->other, high->other + size_t{1}};
}

std::array<StationRange, 2> welded_ranges(const std::vector<Alignment>& alignments, const Overlap& weld) {
    const Alignment &own = alignments[weld.own], &other = alignments[weld.other];
    double half_width = 0;
    for (const Touch touch : weld.touches)
        half_width = std::max(half_width, own.stations[touch.own].half_width);
    // A corner is rounded over the lesser half width. The senior's touches lie under the junior's middle.
    return {widened(own, own_range(weld), half_width + 0.5),
            widened(other, other_range(weld), 2 * half_width + 0.5)};
}

std::vector<Contact> contacts_at(const std::vector<Alignment>& alignments, const Overlap& overlap,
                                 size_t station, double margin) {
    const Alignment &own = alignments[overlap.own], &other = alignments[overlap.other];
    const Station& section = own.stations[station];
    const size_t hint =
        overlap.touches[std::min(station - overlap.touches[0].own, overlap.touches.size() - 1)].other;
    const auto beside = [&](double share) {
        return locate(other, hint, mix(section.edge[right], section.edge[left], share));
    };
    const Place from = beside(0), to = beside(1);
    const double reach = other.stations[hint].half_width + margin;
    const auto inside =
        clip({from.across, from.overshoot}, {to.across, to.overshoot}, {{-reach, -margin}, {reach, margin}});
    if (!inside) return {};

    const auto contact = [&](double share) {
        const Vec2 p = mix(section.edge[right], section.edge[left], share);
        return Contact{place_of(own, station, cross(section.tangent, p - section.at)), beside(share)};
    };
    const auto [enter, leave] = *inside;
    if ((leave - enter) * 2 * section.half_width < 0.5) return {contact((enter + leave) / 2)};
    return {contact(enter), contact(leave)};
}

}  // namespace pathground
