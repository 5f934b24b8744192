#include "pathground/solve/interior.h"

#include <cmath>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// The mean product of a bound's slack and its pull: at the start, and when to stop.
constexpr double first_gap = 1e6, last_gap = 1e-17;
constexpr int usual_steps = 70;
/// From this gap down, a bound that is too weak a spring to matter is dropped.
constexpr double settled_gap = 1e-4, negligible_stiffness = 1e-5;

/// One side of a limit. At the least cost its pull is its stiffness times its excess, or else it has slack.
struct Bound {
    double slack = 0, pull = 0;  // Both 0 for a side that is open.
    double slack_step = 0, pull_step = 0;
};

struct Limit {
    const Term* term;
    std::array<Bound, 2> bounds;  // High, then low.
    double value = 0;             // Of its sum.

    /// Calls `visit(bound, sign, weight, excess)` for each side that is not open. The weight is how stiff a
    /// spring it is for small steps.
    template <class Visit>
    void each_bound(const Visit& visit) {
        const auto offer = [&](Bound& bound, double sign, double excess) {
            if (bound.pull > 0)
                visit(bound, sign,
                      bound.pull * term->stiffness / (bound.pull + bound.slack * term->stiffness), excess);
        };
        offer(bounds[0], 1, value - term->high);
        offer(bounds[1], -1, term->low - value);
    }
};

/// How far a limit's sum changes when its unknowns move by about a metre.
double scale_of(const Term& term) {
    return std::max({1e-9, std::abs(term.plus.weights[0]), std::abs(term.plus.weights[1]),
                     std::abs(term.plus.weights[2])});
}

Limit started(const Term& term) {
    Limit limit{&term};
    for (size_t side = 0; side < 2; ++side) {
        const double slack = std::max(std::abs(side == 0 ? term.high : term.low), scale_of(term));
        if (!std::isinf(slack)) limit.bounds[side] = {slack, first_gap / slack};
    }
    return limit;
}

/// What a step does to the bounds.
struct Effect {
    double longest = 1;  // The share of it that leaves every slack and pull positive.
    /// The sum of slack times pull is a quadratic in that share.
    double constant = 0, linear = 0, square = 0;
    double bounds = 0;

    double gap_at(double share) const {
        return bounds > 0 ? (constant + share * (linear + share * square)) / bounds : 0;
    }
};

class Descent {
public:
    Descent(const Cost& cost, bool may_drop)
        : cost_(cost),
          may_drop_(may_drop),
          solver_(cost.targets.hessian),
          moved_(cost.targets.gradient.size()),
          gradient_(cost.targets.gradient) {
        batches_ = parallel_map(cost.limits.size(), [&](size_t batch) {
            std::vector<Limit> limits;
            limits.reserve(cost.limits[batch].size());
            for (const Term& term : cost.limits[batch]) limits.push_back(started(term));
            return limits;
        });
    }

    bool is_done() const { return gap_ < last_gap; }
    const Values& moved() const { return moved_; }

    /// A first direction toward no gap at all shows how far a second, which corrects for it, may aim. That is
    /// quick but can go round in circles, so late steps aim at a fixed share of the gap.
    void step(bool is_late) {
        factor();
        double aim = 0.2;
        if (!is_late) {
            const Effect boldest = find_direction(0);
            const double reached =
                boldest.bounds > 0 ? boldest.gap_at(boldest.longest) / boldest.gap_at(0) : 0;
            aim = reached * reached * reached;
        }
        const Effect effect = find_direction(gap_ * aim);
        const double share = effect.bounds > 0 ? (is_late ? 0.9 : 0.995) * effect.longest : 1;
        gap_ = effect.gap_at(share);
        advance(share);
    }

    /// Whether the limits that were dropped all hold.
    bool keeps_dropped_limits() const {
        for (size_t batch = 0; batch < batches_.size(); ++batch) {
            auto kept = batches_[batch].begin();
            for (const Term& term : cost_.limits[batch])
                if (kept != batches_[batch].end() && kept->term == &term)
                    ++kept;
                else if (term.excess(term.of(moved_)) != 0)
                    return false;
        }
        return true;
    }

private:
    /// Only the last batch shares unknowns with others.
    template <class Work>
    void each_batch(const Work& work) {
        parallel_for(batches_.size() - 1, work);
        work(batches_.size() - 1);
    }

    void factor() {
        model_ = cost_.targets;
        each_batch([&](size_t batch) {
            for (Limit& limit : batches_[batch]) {
                double stiffness = 0;
                limit.each_bound([&](Bound& bound, double, double weight, double) {
                    stiffness += weight;
                    bound.slack_step = bound.pull_step = 0;
                });
                model_.add(*limit.term, stiffness, 0);
            }
        });
        solver_.factor(model_.hessian);
    }

    /// Toward the point where each bound's slack times its pull is `gap`.
    Effect find_direction(double gap) {
        Values rhs(gradient_.size());
        std::transform(gradient_.begin(), gradient_.end(), rhs.begin(), std::negate<>());
        each_batch([&](size_t batch) {
            for (Limit& limit : batches_[batch]) {
                double pull = 0;
                limit.each_bound([&](Bound& bound, double sign, double weight, double excess) {
                    // The steps, if the unknowns stood still.
                    const double slack = (gap - bound.slack_step * bound.pull_step) / bound.pull;
                    bound.slack_step = slack - bound.slack;
                    bound.pull_step = weight * (excess - bound.pull / limit.term->stiffness + slack);
                    pull += sign * (bound.pull + bound.pull_step);
                });
                limit.term->plus.add_to(rhs, -pull);
                if (limit.term->has_minus()) limit.term->minus.add_to(rhs, pull);
            }
        });
        direction_ = solver_.solve(std::move(rhs));

        Effect whole;
        for (const Effect& part :
             parallel_map(batches_.size(), [&](size_t batch) { return follow_direction(batches_[batch]); }))
            whole = {std::min(whole.longest, part.longest), whole.constant + part.constant,
                     whole.linear + part.linear, whole.square + part.square, whole.bounds + part.bounds};
        return whole;
    }

    Effect follow_direction(std::vector<Limit>& limits) const {
        Effect effect;
        for (Limit& limit : limits) {
            const double change = limit.term->of(direction_);
            limit.each_bound([&](Bound& bound, double sign, double weight, double) {
                bound.pull_step += weight * sign * change;
                bound.slack_step -= bound.slack * bound.pull_step / bound.pull;
                if (bound.pull + effect.longest * bound.pull_step < 0)
                    effect.longest = -bound.pull / bound.pull_step;
                if (bound.slack + effect.longest * bound.slack_step < 0)
                    effect.longest = -bound.slack / bound.slack_step;
                effect.constant += bound.slack * bound.pull;
                effect.linear += bound.slack * bound.pull_step + bound.pull * bound.slack_step;
                effect.square += bound.slack_step * bound.pull_step;
                ++effect.bounds;
            });
        }
        return effect;
    }

    void advance(double share) {
        const Values change = cost_.targets.hessian.times(direction_);
        for (size_t i = 0; i < moved_.size(); ++i) {
            moved_[i] += share * direction_[i];
            gradient_[i] += share * change[i];
        }
        const auto is_idle = [](const Limit& limit) {
            const double scale = scale_of(*limit.term);
            return std::all_of(limit.bounds.begin(), limit.bounds.end(), [&](const Bound& bound) {
                return bound.pull * scale * scale <= negligible_stiffness * bound.slack;
            });
        };
        parallel_for(batches_.size(), [&](size_t batch) {
            for (Limit& limit : batches_[batch]) {
                limit.value = limit.term->of(moved_);
                for (Bound& bound : limit.bounds) {
                    bound.slack += share * bound.slack_step;
                    bound.pull += share * bound.pull_step;
                }
            }
            if (may_drop_ && gap_ < settled_gap) std::erase_if(batches_[batch], is_idle);
        });
    }

    const Cost& cost_;
    bool may_drop_;
    ChainSolver solver_;
    Quadratic model_{0};
    std::vector<std::vector<Limit>> batches_;
    Values moved_, gradient_, direction_;
    double gap_ = first_gap;
};

}  // namespace

Values meet_limits(const Cost& cost, int most_steps) {
    for (const bool may_drop : {true, false}) {
        Descent descent(cost, may_drop);
        for (int steps = 0; steps < most_steps && !descent.is_done(); ++steps)
            descent.step(steps >= usual_steps);
        if (descent.is_done() && descent.keeps_dropped_limits()) return descent.moved();
    }
    fail(ErrorCode::no_convergence, "the roads' heights were still changing after {} steps of solving",
         most_steps);
}

}  // namespace pathground
