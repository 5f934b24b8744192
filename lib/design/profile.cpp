#include "pathground/design/profile.h"

#include "pathground/core/groups.h"
#include "pathground/core/parallel.h"
#include "pathground/design/locate.h"
#include "pathground/design/terms.h"

namespace pathground {
namespace {

/// The stage's strokes, and those of later stages that carry on one of their spans. Such a stroke only helps
/// to find the far abutment; it is solved again in its own stage.
std::vector<bool> members_of(const Layout& layout, int stage, Groups& groups) {
    std::vector<bool> is_member(layout.strokes.size());
    std::vector<size_t> queue;
    for (size_t id = 0; id < layout.strokes.size(); ++id) {
        is_member[id] = layout.strokes[id].stage == stage && !layout.strokes[id].left_out;
        if (is_member[id]) queue.push_back(id);
    }
    for (size_t next = 0; next < queue.size(); ++next) {
        const Stroke& stroke = layout.strokes[queue[next]];
        for (const Visit& visit : stroke.visits) {
            if ((visit.station != 0 && visit.station != stroke.last()) || is_at_grade(stroke, visit.station))
                continue;
            for (const Passage& passage : layout.nodes[visit.node].passages) {
                const Stroke& other = layout.strokes[passage.stroke];
                if (other.stage <= stage || is_at_grade(other, passage.station)) continue;
                groups.join(queue[next], passage.stroke);
                if (!is_member[passage.stroke]) queue.push_back(passage.stroke);
                is_member[passage.stroke] = true;
            }
        }
    }
    return is_member;
}

std::vector<Problem> split_into_problems(const Layout& layout, const Site& site, int stage) {
    Groups groups(layout.strokes.size());
    const std::vector<bool> is_member = members_of(layout, stage, groups);
    const auto join = [&](size_t a, size_t b) {
        if (is_member[a] && is_member[b]) groups.join(a, b);
    };
    for (size_t id = 0; id < layout.strokes.size(); ++id)
        for (size_t i = 0; is_member[id] && i < layout.strokes[id].ties.size(); ++i)
            if (const Tie& tie = layout.strokes[id].ties[i]; !tie.to_platform()) join(id, tie.host);
    for (const Overpass& pass : layout.overpasses) join(pass.upper, pass.lower);

    std::vector<Problem> problems;
    std::vector<size_t> problem_of(layout.strokes.size());
    for (size_t id = 0; id < layout.strokes.size(); ++id) {
        if (!is_member[id]) continue;
        problem_of[id] = groups.of(id) == id ? problems.size() : problem_of[groups.of(id)];
        if (groups.of(id) == id) problems.push_back({layout, site, stage});
        problems[problem_of[id]].curves[id];
    }
    for (const Overpass& pass : layout.overpasses)
        if (is_member[pass.upper] || is_member[pass.lower])
            problems[problem_of[is_member[pass.upper] ? pass.upper : pass.lower]].overpasses.push_back(&pass);
    return problems;
}

void solve(Problem& problem, std::vector<Stroke>& strokes) {
    std::vector<std::pair<Stroke*, Curve*>> members;
    for (auto& [id, curve] : problem.curves) members.emplace_back(&strokes[id], &curve);
    const auto guesses = parallel_map(members.size(), [&](size_t i) {
        const Stroke& stroke = *members[i].first;
        const Curve& curve = *members[i].second = make_curve(stroke, station_spacing(problem.site.grid));
        std::vector<double> guess;
        for (size_t k = 0; k < curve.unknowns(); ++k)
            guess.push_back(value_at(stroke, place_along(stroke, curve.place_of(k)), &Station::guide));
        return guess;
    });
    std::vector<double> heights;
    for (size_t i = 0; i < members.size(); ++i) {
        members[i].second->first = static_cast<uint32_t>(heights.size());
        heights.insert(heights.end(), guesses[i].begin(), guesses[i].end());
    }
    // A span is first solved to clear the ground under a road of its own stage, and then that road as it came
    // out.
    const auto is_within = [&](const Overpass* pass) {
        return problem.curves.contains(pass->upper) && problem.curves.contains(pass->lower);
    };
    const int passes = std::any_of(problem.overpasses.begin(), problem.overpasses.end(), is_within) ? 2 : 1;
    for (int pass = 0; pass < passes; ++pass) {
        heights = solve_terms(problem, std::move(heights), pass > 0);
        parallel_for(members.size(), [&](size_t i) {
            if (members[i].first->stage != problem.stage) return;
            for (Station& station : members[i].first->stations)
                station.height = members[i].second->height(station.along).of(heights);
        });
    }
}

}  // namespace

void solve_profiles(Layout& layout, const Site& site, int stage) {
    std::vector<Problem> problems = split_into_problems(layout, site, stage);
    parallel_for(problems.size(), [&](size_t i) { solve(problems[i], layout.strokes); });
}

}  // namespace pathground
