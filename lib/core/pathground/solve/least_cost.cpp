#include "pathground/solve/least_cost.h"

#include <map>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/solve/interior.h"
#include "pathground/solve/neighbourhoods.h"

// Most of a road is far from any limit that binds, and one factorisation settles it. So the limits are first
// left out, and then met in the neighbourhood of each that this breaks, with the rest held still. A
// neighbourhood grows until its rim has no wish to move.
namespace pathground {
namespace {

constexpr int first_hops = 24;
/// The move, in the unknowns' units, below which a rim is still.
constexpr double still = 1e-8;

Values without_limits(const Cost& cost) {
    ChainSolver solver(cost.targets.hessian);
    solver.factor(cost.targets.hessian);
    Values move = solver.solve(cost.targets.gradient);
    for (double& value : move) value = -value;
    return move;
}

/// Restates a cost as that of moving on from the least of its targets.
void start_from(const Values& move, Cost& cost) {
    std::fill(cost.targets.gradient.begin(), cost.targets.gradient.end(), 0);
    parallel_for(cost.limits.size(), [&](size_t batch) {
        for (Term& limit : cost.limits[batch]) {
            const double value = limit.of(move);
            limit.low -= value;
            limit.high -= value;
        }
    });
}

}  // namespace

Values least_cost(Cost cost, int most_steps) {
    Values move = without_limits(cost);
    start_from(move, cost);
    Flood flood(cost.targets.hessian);
    Unknowns seeds;
    for (const std::vector<Term>& batch : cost.limits)
        for (const Term& limit : batch)
            if (limit.excess(0) != 0) seeds.push_back(limit.plus.first);

    std::vector<Neighbourhood> parts;
    std::vector<Values> steps;
    for (int hops = first_hops; !seeds.empty(); hops *= 2) {
        std::map<Unknowns, Values> solved;
        for (size_t id = 0; id < parts.size(); ++id)
            solved.emplace(std::move(parts[id].unknowns), std::move(steps[id]));
        flood.grow(seeds, hops);
        if (flood.size() > move.size() / 2) {
            const Values step = meet_limits(cost, most_steps);
            for (size_t i = 0; i < move.size(); ++i) move[i] += step[i];
            return move;
        }
        parts = flood.neighbourhoods(cost);
        steps = parallel_map(parts.size(), [&](size_t id) {
            const auto found = solved.find(parts[id].unknowns);
            return found != solved.end() ? found->second
                                         : meet_limits(cost_within(cost, parts[id]), most_steps);
        });
        seeds.clear();
        for (size_t id = 0; id < parts.size(); ++id)
            for (size_t i = 0; i < parts[id].unknowns.size(); ++i)
                if (std::abs(steps[id][i]) > still && flood.is_on_rim(parts[id].unknowns[i]))
                    seeds.push_back(parts[id].unknowns[i]);
    }
    for (size_t id = 0; id < parts.size(); ++id)
        for (size_t i = 0; i < parts[id].unknowns.size(); ++i) move[parts[id].unknowns[i]] += steps[id][i];
    return move;
}

}  // namespace pathground
