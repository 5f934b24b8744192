#include "pathground/profile/arms.h"

#include <map>

#include "pathground/alignment/direction.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// An arm eases back over this many of its half widths, and at least this many metres.
constexpr double easing_half_widths = 6, least_easing = 10;

/// A surface that an arm lies on.
struct Host {
    StationRange stations;  // Of the arm.
    size_t alignment = none, platform = none;
    std::vector<uint32_t> hints;  // For each of those stations, one of the host's that is near.
};

Host host_at(const Layout& layout, const Overlap& weld, bool is_own_the_arm) {
    Host host{own_range(weld), weld.other};
    if (!is_own_the_arm) {
        // The touches lie under the junior's middle, and its edges reach further.
        const double half_width = layout.alignments[weld.own].stations[weld.touches[0].own].half_width;
        host = {widened(layout.alignments[weld.other], other_range(weld), half_width), weld.own};
    }
    constexpr uint32_t missing = ~0U;
    host.hints.assign(host.stations.last - host.stations.first + 1, missing);
    for (const auto [own, other] : weld.touches)
        host.hints[(is_own_the_arm ? own : other) - host.stations.first] = is_own_the_arm ? other : own;
    sweep_both_ways(host.hints.size(), [&](size_t from, size_t to) {
        if (host.hints[to] == missing) host.hints[to] = host.hints[from];
    });
    return host;
}

/// Whether an authored road ends on a platform at about its height, or already lies on it.
bool lands_on(const Layout& layout, const Survey& survey, const Landing& landing) {
    const Alignment& road = layout.alignments[landing.alignment];
    const Platform& platform = layout.platforms[landing.platform];
    double least = infinity, most = 0;
    for (size_t i = landing.stations.first; i <= landing.stations.last; ++i) {
        const Station& station = road.stations[i];
        if (distance_to_platform(platform, station.at) > end_tolerance) continue;
        const double apart =
            std::abs(station.height - platform_height(platform, survey.levels[landing.platform], station.at));
        least = std::min(least, apart);
        most = std::max(most, apart);
    }
    constexpr double lying_on = 0.02;
    const bool ends_here = road.is_end(landing.stations.first) || road.is_end(landing.stations.last);
    return least <= end_tolerance && (ends_here || most <= lying_on);
}

std::map<size_t, std::vector<Host>> hosts_by_arm(const Layout& layout, const Survey& survey) {
    std::map<size_t, std::vector<Host>> hosts;
    const auto may_bend = [&](size_t id) {
        const Alignment& road = layout.alignments[id];
        return road.authored && !road.is_frozen && !road.is_river && !road.stations[0].road->has_sections &&
               !survey.sections[id].empty();
    };
    for (const Landing& landing : layout.landings)
        if (may_bend(landing.alignment) && lands_on(layout, survey, landing))
            hosts[landing.alignment].push_back({landing.stations, none, landing.platform});

    for (const Overlap& weld : layout.overlaps) {
        const Alignment &own = layout.alignments[weld.own], &other = layout.alignments[weld.other];
        if (weld.relation != Relation::weld || !own.authored || !other.authored ||
            survey.sections[weld.own].empty() || survey.sections[weld.other].empty())
            continue;
        const auto ends_in = [](const Alignment& road, StationRange range) {
            return road.is_end(range.first) || road.is_end(range.last);
        };
        const auto [ours, theirs] = welded_ranges(layout.alignments, weld);
        const bool own_ends = ends_in(own, ours), other_ends = ends_in(other, theirs);
        // A road that only passes itself, as round a hairpin, has no arm.
        if (weld.own == weld.other && own_ends == other_ends) continue;
        const bool is_own_the_arm = own_ends != other_ends ? own_ends : may_bend(weld.own);
        if (const size_t arm = is_own_the_arm ? weld.own : weld.other; may_bend(arm))
            hosts[arm].push_back(host_at(layout, weld, is_own_the_arm));
    }
    return hosts;
}

/// The heights of a host under a station's two edges. Unknown if the station lies beyond the host's end.
std::array<double, 2> heights_on(const Layout& layout, const Survey& survey,
                                 const std::vector<Profile>& profiles, const Host& host,
                                 const Station& station, size_t index) {
    std::array<double, 2> heights{};
    bool is_beside = false;
    for (const Side side : {left, right}) {
        const Vec2 p =
            station.at + left_of(station.tangent) * (side == left ? station.half_width : -station.half_width);
        if (host.platform != none) {
            heights[side] = platform_height(layout.platforms[host.platform], survey.levels[host.platform], p);
            is_beside = true;
            continue;
        }
        const Alignment& road = layout.alignments[host.alignment];
        const Place place = locate(road, host.hints[index - host.stations.first], p);
        heights[side] = surface_height(road, profiles[host.alignment], place);
        is_beside = is_beside || std::abs(place.overshoot) <= end_tolerance;
    }
    return is_beside ? heights : std::array{unknown, unknown};
}

/// Fills each run of unknown changes with curves that leave the known ones smoothly, and die away.
std::vector<double> eased(const Alignment& arm, const std::vector<double>& known_changes) {
    const std::vector<Station>& stations = arm.stations;
    const size_t count = stations.size();
    std::vector<double> changes(count);
    for (size_t i = 0; i < count; ++i) {
        if (!known(known_changes[i])) continue;
        changes[i] = known_changes[i];
        const auto apart = [&](size_t k) { return std::abs(stations[k].along - stations[i].along); };
        for (const auto& [way, back] : {std::pair(forward, backward), std::pair(backward, forward)}) {
            if (is_at_end(i, way, count) || known(known_changes[stepped(i, way)])) continue;
            double slope = 0, run = std::max(least_easing, easing_half_widths * stations[i].half_width);
            for (const size_t k : Beyond{i, back, count}) {
                if (known(known_changes[k]) && apart(k) < 1) continue;
                if (known(known_changes[k])) slope = (known_changes[i] - known_changes[k]) / apart(k);
                break;
            }
            for (const size_t k : Beyond{i, way, count})
                if (known(known_changes[k]) || apart(k) >= run) {
                    run = std::min(run, apart(k));
                    break;
                }
            for (const size_t k : Beyond{i, way, count}) {
                if (apart(k) >= run) break;
                const double t = apart(k) / run;
                changes[k] += known_changes[i] * (1 - smoothstep(t)) + slope * apart(k) * (1 - t) * (1 - t);
            }
        }
    }
    return changes;
}

Profile laid_onto(const Layout& layout, const Survey& survey, const std::vector<Profile>& profiles, size_t id,
                  const std::vector<Host>& hosts) {
    const Alignment& arm = layout.alignments[id];
    std::vector<double> rises(arm.stations.size(), unknown), twists = rises;
    Profile profile;
    for (const Host& host : hosts) {
        profile.laid.push_back(host.stations);
        for (size_t i = host.stations.first; i <= host.stations.last; ++i) {
            if (known(rises[i])) continue;
            const Station& station = arm.stations[i];
            const auto edges = heights_on(layout, survey, profiles, host, station, i);
            rises[i] = (edges[left] + edges[right]) / 2 - station.height;
            twists[i] = (edges[left] - edges[right]) / (2 * station.half_width) - station.bank;
        }
    }
    profile.height = eased(arm, rises);
    profile.tilt = eased(arm, twists);
    for (size_t i = 0; i < arm.stations.size(); ++i) {
        profile.height[i] += arm.stations[i].height;
        profile.tilt[i] += arm.stations[i].bank;
    }
    return profile;
}

}  // namespace

std::vector<Profile> with_arms_laid(const Layout& layout, const Survey& survey,
                                    std::vector<Profile> profiles) {
    const auto by_arm = hosts_by_arm(layout, survey);
    const std::vector<std::pair<size_t, std::vector<Host>>> arms(by_arm.begin(), by_arm.end());
    // An arm may lie on the part of another that is itself laid onto a third.
    constexpr int rounds = 3;
    for (int round = 0; round < rounds; ++round) {
        std::vector<Profile> laid = parallel_map(arms.size(), [&](size_t i) {
            return laid_onto(layout, survey, profiles, arms[i].first, arms[i].second);
        });
        for (size_t i = 0; i < arms.size(); ++i) profiles[arms[i].first] = std::move(laid[i]);
    }
    return profiles;
}

}  // namespace pathground
