#include "pathground/profile/profile.h"

#include "pathground/alignment/locate.h"
#include "pathground/core/fail.h"
#include "pathground/core/groups.h"
#include "pathground/core/parallel.h"
#include "pathground/design/conflicts.h"
#include "pathground/design/vicinity.h"
#include "pathground/profile/terms.h"
#include "pathground/solve/least_cost.h"

namespace pathground {
namespace {

/// The stage's alignments, and those of later stages that carry on one of their spans. Such an alignment only
/// helps to find the far abutment; it is solved again in its own stage.
std::vector<bool> members_of(const Layout& layout, int stage, Groups& groups) {
    std::vector<bool> is_member(layout.alignments.size());
    std::vector<size_t> queue;
    for (size_t id = 0; id < layout.alignments.size(); ++id) {
        is_member[id] = layout.alignments[id].stage == stage && !layout.alignments[id].left_out;
        if (is_member[id]) queue.push_back(id);
    }
    for (size_t next = 0; next < queue.size(); ++next) {
        const Alignment& alignment = layout.alignments[queue[next]];
        for (const Visit& visit : alignment.visits) {
            if ((visit.station != 0 && visit.station != alignment.last()) ||
                is_at_grade(alignment, visit.station))
                continue;
            for (const Passage& passage : layout.nodes[visit.node].passages) {
                const Alignment& other = layout.alignments[passage.alignment];
                if (other.stage <= stage || is_at_grade(other, passage.station)) continue;
                groups.join(queue[next], passage.alignment);
                if (!is_member[passage.alignment]) queue.push_back(passage.alignment);
                is_member[passage.alignment] = true;
            }
        }
    }
    return is_member;
}

std::vector<Problem> split_into_problems(const Layout& layout, const Site& site, int stage) {
    Groups groups(layout.alignments.size());
    const std::vector<bool> is_member = members_of(layout, stage, groups);
    const auto join = [&](size_t a, size_t b) {
        if (is_member[a] && is_member[b]) groups.join(a, b);
    };
    for (size_t id = 0; id < layout.alignments.size(); ++id)
        for (size_t i = 0; is_member[id] && i < layout.alignments[id].contacts.size(); ++i)
            if (const Contact& contact = layout.alignments[id].contacts[i]; !contact.to_platform())
                join(id, contact.parent);
    for (const Overpass& pass : layout.overpasses) join(pass.upper, pass.lower);

    std::vector<Problem> problems;
    std::vector<size_t> problem_of(layout.alignments.size());
    for (size_t id = 0; id < layout.alignments.size(); ++id) {
        if (!is_member[id]) continue;
        problem_of[id] = groups.of(id) == id ? problems.size() : problem_of[groups.of(id)];
        if (groups.of(id) == id) problems.push_back({layout, site, stage});
        problems[problem_of[id]].members.push_back({id});
    }
    for (const Overpass& pass : layout.overpasses)
        if (is_member[pass.upper] || is_member[pass.lower])
            problems[problem_of[is_member[pass.upper] ? pass.upper : pass.lower]].overpasses.push_back(&pass);
    return problems;
}

/// Gives each member its curve, with the heights at which that follows the guide.
void lay_curves(Problem& problem) {
    parallel_for(problem.members.size(), [&](size_t i) {
        Problem::Member& member = problem.members[i];
        const Alignment& alignment = problem.layout.alignments[member.alignment];
        member.curve = make_curve(alignment, station_spacing(problem.site.grid));
        member.heights.resize(member.curve.unknowns());
        Place place;
        for (size_t k = 0; k < member.heights.size(); ++k) {
            place = place_after(alignment, place.station, member.curve.place_of(k));
            member.heights[k] = value_at(alignment, place, &Station::guide);
        }
    });
}

void follow_curve(const Curve& curve, const Values& heights, Alignment& alignment) {
    size_t interval = 0;
    for (Station& station : alignment.stations) {
        while (interval + 1 < curve.intervals() && curve.knots[interval + 1] <= station.along) ++interval;
        station.height = curve.height(station.along, interval).of(heights);
    }
}

/// Moves the members, and their stations, to the heights with the least cost.
void minimise(Problem& problem, bool is_close, std::vector<Alignment>& alignments) {
    Values heights;
    for (Problem::Member& member : problem.members) {
        member.curve.first = static_cast<uint32_t>(heights.size());
        heights.insert(heights.end(), member.heights.begin(), member.heights.end());
    }
    const Road& first = *alignments[problem.members[0].alignment].stations[0].road;
    const Values move = within(describe(first) + " and those that it meets",
                               [&] { return least_cost(cost_of(problem, heights), is_close); });
    parallel_for(problem.members.size(), [&](size_t i) {
        Problem::Member& member = problem.members[i];
        if (member.is_held) return;
        // An edit's effect on the solution dies away exponentially. Rounding ends it, so that ground further
        // off is baked to the very same bits.
        constexpr double quantum = 0x1p-10;
        for (size_t k = 0, at = member.curve.first; k < member.heights.size(); ++k, ++at)
            member.heights[k] = heights[at] += std::round(move[at] / quantum) * quantum;
        if (alignments[member.alignment].stage == problem.stage)
            follow_curve(member.curve, heights, alignments[member.alignment]);
    });
}

/// Returns the places where contacts gave way.
std::vector<Vec2> drop_conflicts(const Problem& problem, std::vector<Alignment>& alignments) {
    return parallel_concat(problem.members.size(), [&](size_t i) {
        Alignment& alignment = alignments[problem.members[i].alignment];
        return alignment.stage == problem.stage ? drop_conflicting_contacts(problem, alignment)
                                                : std::vector<Vec2>{};
    });
}

/// Whether a span passes a road on the ground that is being solved with it. The span first clears that road's
/// ground, and then, in a second pass, the road as it came out.
bool needs_second_pass(const Problem& problem, const Overpass& pass) {
    const auto is_solved_on_ground = [&](size_t id, double along) {
        return problem.curve_of(id) != nullptr &&
               station_before(problem.layout.alignments[id], along).road->role == Role::ground;
    };
    return (problem.curve_of(pass.upper) != nullptr && is_solved_on_ground(pass.lower, pass.lower_along)) ||
           (problem.curve_of(pass.lower) != nullptr && is_solved_on_ground(pass.upper, pass.upper_along));
}

void solve(Problem& problem, std::vector<Alignment>& alignments) {
    lay_curves(problem);
    minimise(problem, false, alignments);

    std::vector<Vec2> to_solve_again = drop_conflicts(problem, alignments);
    for (const Overpass* pass : problem.overpasses)
        if (needs_second_pass(problem, *pass))
            to_solve_again.push_back(station_before(alignments[pass->upper], pass->upper_along).at);
    if (to_solve_again.empty()) return;
    narrow_to_vicinity(to_solve_again, problem);
    minimise(problem, true, alignments);
}

}  // namespace

void solve_profiles(Layout& layout, const Site& site, int stage) {
    std::vector<Problem> problems = split_into_problems(layout, site, stage);
    parallel_for(problems.size(), [&](size_t i) { solve(problems[i], layout.alignments); });
}

}  // namespace pathground
