#include "pathground/solve/interior.h"

#include <cmath>

#include "pathground/core/fail.h"

namespace pathground {
namespace {

/// The product of each bound's slack and pull, at the start and when to stop.
constexpr double first_gap = 1e6, last_gap = 1e-16;

/// One side of a limit. At the least cost its pull is its stiffness times its excess, or else it has slack.
struct Bound {
    const Term* limit;
    double sign;  // 1 for the high side.
    double slack, pull;
    double slack_step = 0, pull_step = 0;
    double offset = 0;  // The excess at which this step would leave it no pull.

    double excess(const Values& x) const {
        return sign * (limit->of(x) - (sign > 0 ? limit->high : limit->low));
    }
    /// How stiff a spring it is, for small steps.
    double weight() const { return pull * limit->stiffness / (pull + slack * limit->stiffness); }
};

std::vector<Bound> bounds_of(const Cost& cost) {
    const Values start(cost.targets.gradient.size());
    std::vector<Bound> bounds;
    for (const std::vector<Term>& batch : cost.limits)
        for (const Term& limit : batch)
            for (const double sign : {1.0, -1.0}) {
                if (std::isinf(sign > 0 ? limit.high : limit.low)) continue;
                Bound& bound = bounds.emplace_back(Bound{&limit, sign, 0, 0});
                // Each starts as if its unknowns could move by about a metre.
                double size = 1e-9;
                for (const double weight : limit.plus.weights) size = std::max(size, std::abs(weight));
                bound.slack = std::max(std::abs(bound.excess(start)), size);
                bound.pull = first_gap / bound.slack;
            }
    return bounds;
}

void add_pull(const Term& term, double pull, Values& to) {
    for (uint32_t k = 0; k < 3; ++k) {
        to[term.plus.first + k] += pull * term.plus.weights[k];
        to[term.minus.first + k] -= pull * term.minus.weights[k];
    }
}

struct Step {
    Values move;
    double longest = 1;  // The share of it that leaves every slack and pull positive.
};

/// The step toward the point where each bound's slack times its pull is `gap`. It corrects for the last one.
Step step_toward(double gap, const Values& x, const Values& gradient, ChainSolver& solver,
                 std::vector<Bound>& bounds) {
    Values rhs(x.size());
    for (size_t i = 0; i < rhs.size(); ++i) rhs[i] = -gradient[i];
    for (Bound& bound : bounds) {
        const double wanted = (gap - bound.slack_step * bound.pull_step) / bound.pull;
        bound.offset = bound.excess(x) - bound.pull / bound.limit->stiffness + wanted;
        bound.slack_step = wanted - bound.slack;
        add_pull(*bound.limit, -bound.sign * (bound.pull + bound.weight() * bound.offset), rhs);
    }
    Step step{solver.solve(rhs)};
    for (Bound& bound : bounds) {
        bound.pull_step = bound.weight() * (bound.sign * bound.limit->of(step.move) + bound.offset);
        bound.slack_step -= bound.slack * bound.pull_step / bound.pull;
        if (bound.pull + step.longest * bound.pull_step < 0) step.longest = -bound.pull / bound.pull_step;
        if (bound.slack + step.longest * bound.slack_step < 0) step.longest = -bound.slack / bound.slack_step;
    }
    return step;
}

double mean_gap(const std::vector<Bound>& bounds, double share) {
    double sum = 0;
    for (const Bound& bound : bounds)
        sum += (bound.slack + share * bound.slack_step) * (bound.pull + share * bound.pull_step);
    return sum / static_cast<double>(bounds.size());
}

}  // namespace

Values meet_limits(const Cost& cost, int most_steps) {
    ChainSolver solver(cost.targets.hessian);
    std::vector<Bound> bounds = bounds_of(cost);
    Values x(cost.targets.gradient.size()), gradient = cost.targets.gradient;
    Quadratic model(0);
    for (int count = 0; !bounds.empty(); ++count) {
        const double gap = mean_gap(bounds, 0);
        if (gap < last_gap) break;
        if (count == most_steps)
            fail(ErrorCode::no_convergence,
                 "the roads' heights were still changing after {} steps of solving", most_steps);
        model = cost.targets;
        for (Bound& bound : bounds) {
            model.add(*bound.limit, bound.weight(), 0);
            bound.slack_step = bound.pull_step = 0;
        }
        solver.factor(model.hessian);
        const double reached = mean_gap(bounds, step_toward(0, x, gradient, solver, bounds).longest) / gap;
        const Step step = step_toward(gap * reached * reached * reached, x, gradient, solver, bounds);

        const double share = 0.995 * step.longest;
        const Values change = cost.targets.hessian.times(step.move);
        for (size_t i = 0; i < x.size(); ++i) {
            x[i] += share * step.move[i];
            gradient[i] += share * change[i];
        }
        for (Bound& bound : bounds) {
            bound.slack += share * bound.slack_step;
            bound.pull += share * bound.pull_step;
        }
    }
    return x;
}

}  // namespace pathground
