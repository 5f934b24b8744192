#include "pathground/profile/objective.h"

#include "pathground/core/parallel.h"

namespace pathground {

Cost cost_of(const Givens& givens, const Problem& problem) {
    const size_t count = problem.members.size();
    Cost cost(problem.start.size(), count + 1);
    for (uint32_t i = 0; i < problem.start.size(); ++i) cost.targets.hessian.add(i, i, stiffness::stay);
    parallel_for(count, [&](size_t i) {
        add_own_terms(givens, problem, problem.members[i], {cost, problem.start, i});
        cost.limits[i].shrink_to_fit();
    });
    for (const Member& member : problem.members) {
        const size_t links = cost.targets.hessian.links.size();
        add_shared_terms(givens, problem, member, {cost, problem.start, count});
        cost.targets.hessian.merge_links(links);
    }
    return cost;
}

}  // namespace pathground
