#include "pathground/solve/newton.h"

#include <cmath>
#include <numeric>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

double dot(const Values& a, const Values& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Newton::Newton(Cost& cost)
    : cost_(cost), solver_(cost.targets.hessian), moved_(cost.targets.gradient.size()) {}

void Newton::move(const Values& step) {
    find_broken(step);
    advance(step, cost_.targets.hessian.times(step), 1);
}

std::vector<const Term*> Newton::step(double limit_scale) {
    const Values step = direction(limit_scale);
    const Values gradient_change = cost_.targets.hessian.times(step);
    find_broken(step);
    std::vector<const Term*> crossed;
    for (const auto& [limit, value, change] : broken_) {
        const double before = limit_scale > 0 ? limit->excess(value) : 0,
                     after = limit->excess(value + change);
        if (before * after <= 0 && std::abs(before - after) > 1e-11) crossed.push_back(limit);
    }

    const double derivative = dot(cost_.targets.gradient, step),
                 second_derivative = dot(gradient_change, step);
    const auto rises_at = [&](double share) {
        double pull = 0;
        for (const auto& [limit, value, change] : broken_)
            pull += limit->stiffness * change * limit->excess(value + share * change);
        return derivative + share * second_derivative + limit_scale * pull > 0;
    };
    // Just past the least cost, so that the limit which stopped the step now binds.
    const bool stops_short = !crossed.empty() && limit_scale > 0 && rises_at(1);
    double low = stops_short ? 0 : 1, high = 1;
    while (high - low > 0.05 * high && high > 1e-12) {
        const double middle = (low + high) / 2;
        if (rises_at(middle))
            high = middle;
        else
            low = middle;
    }
    advance(step, gradient_change, high);

    const auto is_noise = [](double value) { return std::abs(value) < 1e-7; };
    if (limit_scale > 0 && std::all_of(step.begin(), step.end(), is_noise)) crossed.clear();
    return crossed;
}

/// The step to the least cost if the limits that are broken now were the only ones, and always pulled.
Values Newton::direction(double limit_scale) {
    if (!has_moved_ && limit_scale > 0) find_broken(Values(moved_.size()));
    model_ = cost_.targets;
    for (const Broken& broken : broken_)
        if (const double excess = broken.limit->excess(broken.limit->of(moved_)); excess != 0)
            model_.add(*broken.limit, limit_scale * broken.limit->stiffness, excess);
    for (double& gradient : model_.gradient) gradient = -gradient;
    std::optional<Values> step = solver_.solve(model_.hessian, model_.gradient);
    if (!step) fail(ErrorCode::no_convergence, "the equations for the roads' heights have no one answer");
    return std::move(*step);
}

void Newton::find_broken(const Values& step) {
    const auto batches = parallel_map(cost_.limits.size(), [&](size_t batch) {
        std::vector<Broken> found;
        for (const Term& limit : cost_.limits[batch]) {
            const double value = limit.of(moved_), change = limit.of(step);
            if (std::min(value, value + change) < limit.low || std::max(value, value + change) > limit.high)
                found.push_back({&limit, value, change});
        }
        return found;
    });
    broken_.clear();
    for (const std::vector<Broken>& found : batches)
        broken_.insert(broken_.end(), found.begin(), found.end());
}

void Newton::advance(const Values& step, const Values& gradient_change, double share) {
    for (size_t i = 0; i < step.size(); ++i) {
        moved_[i] += share * step[i];
        cost_.targets.gradient[i] += share * gradient_change[i];
    }
    has_moved_ = true;
}

}  // namespace pathground
