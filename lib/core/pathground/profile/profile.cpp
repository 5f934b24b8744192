#include "pathground/profile/profile.h"

#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/profile/arms.h"
#include "pathground/profile/objective.h"
#include "pathground/roads/digest.h"
#include "pathground/solve/least_cost.h"

namespace pathground {
namespace {

Profile as_given(const Alignment& alignment, const LongSection& section) {
    Profile profile{section.guide};
    for (size_t i = 0; i < profile.height.size(); ++i) profile.tilt.push_back(alignment.stations[i].bank);
    return profile;
}

Profile evaluated(const Alignment& alignment, const Member& member, const Values& values) {
    Profile profile;
    profile.height.reserve(alignment.stations.size());
    profile.tilt.reserve(alignment.stations.size());
    size_t interval = 0;
    for (const Station& station : alignment.stations) {
        while (interval + 1 < member.height.intervals() && member.height.knots[interval + 1] <= station.along)
            ++interval;
        profile.height.push_back(member.height.height(station.along, interval).of(values));
        profile.tilt.push_back(station.bank + twist_at(member, station.along, 1).of(values));
    }
    return profile;
}

Values solved(const Givens& givens, const Problem& problem) {
    const Road& first = *givens.layout.alignments[problem.members[0].alignment].stations[0].road;
    Values values = within(describe(first) + " and those that it meets",
                           [&] { return least_cost(cost_of(givens, problem)); });
    // An edit's effect on the solution dies away exponentially. Rounding ends it, so that ground further off
    // is baked to the very same bits.
    constexpr double quantum = 0x1p-10;
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = problem.start[i] + std::round(values[i] / quantum) * quantum;
    return values;
}

}  // namespace

double surface_height(const Alignment& alignment, const Profile& profile, const Place& place) {
    double height = value_at(profile.height, place) + place.across * value_at(profile.tilt, place);
    if (place.overshoot == 0) return height;
    const size_t end = place.overshoot < 0 ? 0 : alignment.last();
    const double along = alignment.stations[end].along;
    const Place inward = place_along(alignment, along + (end == 0 ? 1 : -1));
    const double run = along - value_at(alignment, inward, &Station::along);
    if (std::abs(run) > 1e-3)
        height += place.overshoot * (profile.height[end] - value_at(profile.height, inward)) / run;
    return height;
}

std::vector<Profile> solve_profiles(const Layout& layout, const Survey& survey, const Site& site) {
    std::vector<Profile> profiles(layout.alignments.size());
    std::set<std::pair<int, int>> orders;
    for (size_t id = 0; id < profiles.size(); ++id) {
        const Alignment& alignment = layout.alignments[id];
        if (alignment.rank == fixed_rank)
            profiles[id] = as_given(alignment, survey.sections[id]);
        else
            orders.insert(alignment.order());
    }
    profiles = with_arms_laid(layout, survey, std::move(profiles));

    const std::vector<Leeway> leeways = estimate_leeway(layout, survey);
    const Givens givens{layout, survey, site, leeways, profiles};
    for (const std::pair<int, int>& order : orders) {
        const std::vector<Problem> problems = problems_of(givens, order);
        const std::vector<Values> values =
            parallel_map(problems.size(), [&](size_t i) { return solved(givens, problems[i]); });
        parallel_for(problems.size(), [&](size_t i) {
            parallel_for(problems[i].members.size(), [&](size_t k) {
                const Member& member = problems[i].members[k];
                if (!member.is_guest)
                    profiles[member.alignment] =
                        evaluated(layout.alignments[member.alignment], member, values[i]);
            });
        });
    }
    return profiles;
}

}  // namespace pathground
