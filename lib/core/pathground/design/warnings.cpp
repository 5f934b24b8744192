#include "pathground/design/warnings.h"

#include <fmt/format.h>

#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/profile/leeway.h"

namespace pathground {
namespace {

/// Warns once for each unbroken stretch over which `excess(i)` is positive, at its worst station.
template <class Excess, class Describe>
void warn_of_stretches(const Alignment& alignment, const char* code, Excess&& excess, Describe&& message,
                       std::vector<Warning>& warnings) {
    constexpr double lull = 50;  // Metres within the limit that do not end a stretch.
    double last_along = -infinity;
    for (size_t i = 0; i < alignment.last(); ++i) {
        const Station& station = alignment.stations[i];
        const double over = excess(i);
        if (!known(over) || over <= 0) continue;
        if (station.along - last_along > lull) warnings.push_back({code});
        if (over > warnings.back().excess)
            warnings.back() = {code, station.road->id, station.at, message(i), over};
        last_along = station.along;
    }
}

void check_grades(const Alignment& alignment, const Profile& profile, const Site& site,
                  std::vector<Warning>& warnings) {
    const std::vector<Station>& stations = alignment.stations;
    const auto grade = [&](size_t i) {
        size_t ahead = i + 1;  // Far enough for the rounding of heights not to count.
        while (ahead < alignment.last() && stations[ahead].along - stations[i].along < 1) ++ahead;
        const double run = stations[ahead].along - stations[i].along;
        const bool counts = run >= 1 && site.grid.box().contains(stations[i].at);
        return counts ? std::abs(profile.height[ahead] - profile.height[i]) / run : unknown;
    };
    warn_of_stretches(
        alignment, "grade", [&](size_t i) { return grade(i) - stations[i].tier().max_grade * 1.02 - 0.001; },
        [&](size_t i) {
            return fmt::format(
                "its grade reaches {:.1f}%, over its max_grade of {:.3g}%; {}", 100 * grade(i),
                100 * stations[i].tier().max_grade,
                alignment.authored ? "change its heights, or raise max_grade"
                : !alignment.pins.empty()
                    ? "ease its pins, give it a longer way round, or raise max_grade or max_depth"
                    : "give it a longer way round, or raise max_grade or max_depth");
        },
        warnings);
}

void check_depths(const Alignment& alignment, const LongSection& section, const Profile& profile,
                  std::span<const StationRange> on_seniors, std::vector<Warning>& warnings) {
    std::vector<double> depths(alignment.stations.size(), unknown);
    for (size_t i = 0; i < depths.size(); ++i)
        if (is_at_grade(alignment, i)) depths[i] = profile.height[i] - section.ground[i];
    // Where a road lies on another's surface, the earthworks are the other's.
    for (const StationRange range : on_seniors)
        std::fill_n(&depths[range.first], range.last - range.first + 1, unknown);
    const auto most = [&](size_t i) { return alignment.stations[i].tier().max_depth; };
    warn_of_stretches(
        alignment, "depth", [&](size_t i) { return std::abs(depths[i]) - most(i) * 1.05 - 0.1; },
        [&](size_t i) {
            return fmt::format(
                "it lies {:.1f} m {} the ground, over its max_depth of {:g} m; {}, or raise max_depth",
                std::abs(depths[i]), depths[i] > 0 ? "above" : "below", most(i),
                alignment.is_river ? "check that it is drawn downhill, along its valley"
                : depths[i] > 0    ? "make it a bridge there"
                                   : "make it a tunnel there");
        },
        warnings);
}

void check_pins(const Alignment& alignment, const Profile& profile, std::vector<Warning>& warnings) {
    // At a junction, as with authored roads, half a metre is near enough.
    const auto tolerance = [&](size_t i) {
        return visits_in(alignment, {i, i}).empty() ? 0.05 : end_tolerance;
    };
    for (const auto& [i, height] : alignment.pins)
        if (const double missed = std::abs(profile.height[i] - height); missed > tolerance(i))
            warnings.push_back(
                {"pin", alignment.stations[i].road->id, alignment.stations[i].at,
                 fmt::format(
                     "it misses its pin by {:.2f} m; {}", missed,
                     alignment.is_river
                         ? "water cannot climb, or stand over its banks, so lower the pin"
                         : "move the pin clear of the junction or the next pin, or change its height"),
                 missed});
}

void check_headroom(const Layout& layout, const std::vector<Profile>& profiles, const Overlap& overpass,
                    const Site& site, std::vector<Warning>& warnings) {
    const Alignment &own = layout.alignments[overpass.own], &other = layout.alignments[overpass.other];
    double least = infinity, most = -infinity;
    const StationRange range = own_range(overpass);
    for (size_t i = range.first; i <= range.last; ++i)
        for (const Contact& contact : contacts_at(layout.alignments, overpass, i, 0)) {
            const double apart = surface_height(own, profiles[overpass.own], contact.own) -
                                 surface_height(other, profiles[overpass.other], contact.other);
            least = std::min(least, apart);
            most = std::max(most, apart);
        }
    const auto [upper, lower] = upper_and_lower(overpass, overpass.touches[overpass.touches.size() / 2]);
    const Station &over = layout.alignments[upper.alignment].stations[upper.station],
                  &under = layout.alignments[lower.alignment].stations[lower.station];
    const bool is_upper = upper_answers(over, under);
    const Station &span = is_upper ? over : under, &passed = is_upper ? under : over;
    const double headroom = headroom_between(over, under);
    const double clear =
        std::max(0.0, std::max(least, -most) - deck_thickness);  // Authored heights may belie the layers.
    if (headroom - clear > 0.02 && site.grid.box().contains(span.at))
        warnings.push_back({"headroom", span.road->id, span.at,
                            fmt::format("it clears {} by {:.1f} m, under its headroom of {:g} m; give it "
                                        "longer approaches, or lower headroom",
                                        in_quotes(passed.road->id), clear, headroom),
                            headroom - clear});
}

}  // namespace

std::vector<Warning> missed_limits(const Layout& layout, const Survey& survey,
                                   const std::vector<Profile>& profiles, const Site& site) {
    std::vector<std::vector<StationRange>> on_seniors(profiles.size());
    for (const Overlap& overlap : layout.overlaps)
        for (const Touch touch : overlap.touches)
            if (!is_overpass(overlap) && !profiles[overlap.own].empty() && !profiles[overlap.other].empty() &&
                !is_terraced(layout, survey, overlap, touch))
                on_seniors[overlap.own].push_back({touch.own, touch.own + size_t{1}});
    for (const Landing& landing : layout.landings) on_seniors[landing.alignment].push_back(landing.stations);
    std::vector<Warning> warnings = parallel_concat(profiles.size(), [&](size_t id) {
        std::vector<Warning> found;
        const Alignment& alignment = layout.alignments[id];
        if (profiles[id].empty() || !alignment.is_built) return found;
        if (!alignment.is_river) check_grades(alignment, profiles[id], site, found);
        if (!alignment.authored)
            check_depths(alignment, survey.sections[id], profiles[id], on_seniors[id], found);
        check_pins(alignment, profiles[id], found);
        return found;
    });
    for (const Overlap& overlap : layout.overlaps)
        if (is_overpass(overlap) && !profiles[overlap.own].empty() && !profiles[overlap.other].empty())
            check_headroom(layout, profiles, overlap, site, warnings);
    return warnings;
}

}  // namespace pathground
