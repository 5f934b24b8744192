#include "pathground/solve/least_cost.h"

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/solve/neighbourhoods.h"
#include "pathground/solve/newton.h"

// Each of Newton's steps stops at the first stiff limit that it meets, and in a city one is always in the way
// somewhere. So between steps of the whole, each neighbourhood in which limits are still changing is solved
// by itself, with the rest held still.
namespace pathground {
namespace {

Values solve_alone(Cost cost, bool from_afar) {
    Newton newton(cost);
    const auto iterate = [&](double limit_scale, int most_steps) {
        while (most_steps-- > 0 && !newton.step(limit_scale).empty()) continue;
    };
    // Soft limits find roughly where they bind in a few steps, where stiff ones would find it one at a time.
    for (const double limit_scale : {1e-4, 1e-3, 1e-2, 1e-1})
        if (from_afar) iterate(limit_scale, 4);
    iterate(1, 25);
    return newton.moved();
}

}  // namespace

Values least_cost(Cost cost, int most_rounds) {
    Newton newton(cost);
    std::vector<const Term*> changing = newton.step(0);
    for (int round = 0; round < most_rounds && !changing.empty(); ++round) {
        const std::vector<Neighbourhood> parts = neighbourhoods(cost, changing, 10 + 3 * round);
        Values step(newton.moved().size());
        parallel_for(parts.size(), [&](size_t id) {
            const Values own = solve_alone(cost_within(cost, newton.moved(), parts[id]), round == 0);
            for (size_t i = 0; i < parts[id].unknowns.size(); ++i) step[parts[id].unknowns[i]] = own[i];
        });
        newton.move(step);
        changing = newton.step(1);
    }
    if (!changing.empty())
        fail(ErrorCode::no_convergence, "the roads' heights were still changing after {} rounds of solving",
             most_rounds);
    return newton.moved();
}

}  // namespace pathground
