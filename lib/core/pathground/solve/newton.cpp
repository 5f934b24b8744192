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

Newton::Newton(Cost& cost) : cost_(cost), solver_(cost.wishes.curvature), moved_(cost.wishes.slope.size()) {}

void Newton::move(const Values& step) {
    find_broken(step);
    advance(step, cost_.wishes.curvature.times(step), 1);
}

std::vector<const Term*> Newton::step(double firmness) {
    const Values step = direction(firmness);
    const Values bent = cost_.wishes.curvature.times(step);
    find_broken(step);
    std::vector<const Term*> crossed;
    for (const auto& [limit, value, change] : broken_) {
        const double before = firmness > 0 ? limit->excess(value) : 0, after = limit->excess(value + change);
        if (before * after <= 0 && std::abs(before - after) > 1e-11) crossed.push_back(limit);
    }

    const double slope = dot(cost_.wishes.slope, step), curvature = dot(bent, step);
    const auto rises_at = [&](double share) {
        double pull = 0;
        for (const auto& [limit, value, change] : broken_)
            pull += limit->stiffness * change * limit->excess(value + share * change);
        return slope + share * curvature + firmness * pull > 0;
    };
    // Just past the least cost, so that the limit which stopped the step now binds.
    const bool stops_short = !crossed.empty() && firmness > 0 && rises_at(1);
    double low = stops_short ? 0 : 1, high = 1;
    while (high - low > 0.05 * high && high > 1e-12) {
        const double middle = (low + high) / 2;
        if (rises_at(middle))
            high = middle;
        else
            low = middle;
    }
    advance(step, bent, high);

    const auto is_noise = [](double value) { return std::abs(value) < 1e-7; };
    if (firmness > 0 && std::all_of(step.begin(), step.end(), is_noise)) crossed.clear();
    return crossed;
}

/// The step to the least cost if the limits that are broken now were the only ones, and always pulled.
Values Newton::direction(double firmness) {
    if (!has_moved_ && firmness > 0) find_broken(Values(moved_.size()));
    model_ = cost_.wishes;
    for (const Broken& broken : broken_)
        if (const double excess = broken.limit->excess(broken.limit->of(moved_)); excess != 0)
            model_.add(*broken.limit, firmness * broken.limit->stiffness, excess);
    for (double& slope : model_.slope) slope = -slope;
    std::optional<Values> step = solver_.solve(model_.curvature, model_.slope);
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

void Newton::advance(const Values& step, const Values& bent, double share) {
    for (size_t i = 0; i < step.size(); ++i) {
        moved_[i] += share * step[i];
        cost_.wishes.slope[i] += share * bent[i];
    }
    has_moved_ = true;
}

}  // namespace pathground
