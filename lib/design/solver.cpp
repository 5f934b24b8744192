#include "pathground/design/solver.h"

#include <algorithm>

#include <Eigen/SparseCholesky>

// The cost is convex and piecewise quadratic, so Newton's method ends exactly once it has found which bounds
// bind. Stiff bounds make it find them one at a time, so they start soft and are stiffened in steps.
namespace pathground {
namespace {

using Matrix = Eigen::SparseMatrix<double>;
using Values = std::vector<double>;

Eigen::Map<Eigen::VectorXd> as_vector(Values& values) {
    return {values.data(), static_cast<Eigen::Index>(values.size())};
}

double value_of(const Term& term, const Values& x) { return term.plus.of(x) - term.minus.of(x); }
double excess(const Term& term, double value) { return value - std::clamp(value, term.low, term.high); }

template <class Visit>
void each_unknown(const Term& term, Visit&& visit) {
    for (uint32_t i = 0; i < 3; ++i)
        if (term.plus.weights[i] != 0) visit(term.plus.first + i, term.plus.weights[i]);
    for (uint32_t i = 0; i < 3; ++i)
        if (term.minus.weights[i] != 0) visit(term.minus.first + i, -term.minus.weights[i]);
}

/// Calls `visit(row, col, product)` for the term's part of the lower triangle of the Hessian.
template <class Visit>
void each_product(const Term& term, Visit&& visit) {
    each_unknown(term, [&](uint32_t row, double a) {
        each_unknown(term, [&](uint32_t col, double b) {
            if (row >= col) visit(row, col, a * b);
        });
    });
}

class Newton {
public:
    Newton(std::vector<Term> terms, size_t count) : x_(count), pull_(count) {
        // Nearly all terms lie in a band of three, which is summed here and not through a list of entries.
        std::vector<std::array<double, 3>> band(count);
        std::vector<std::array<bool, 3>> in_band(count);
        std::vector<Eigen::Triplet<double>> entries;
        for (const Term& term : terms) {
            const double stiffness = term.low == term.high ? term.stiffness : 0;
            each_unknown(term, [&](uint32_t i, double weight) {
                pull_[i] += stiffness == 0 ? 0 : stiffness * weight * term.low;
            });
            each_product(term, [&](uint32_t row, uint32_t col, double product) {
                if (row - col > 2) {
                    entries.emplace_back(row, col, stiffness * product);
                    return;
                }
                band[col][row - col] += stiffness * product;
                in_band[col][row - col] = true;
            });
        }
        for (uint32_t col = 0; col < count; ++col)
            for (uint32_t k = 0; k < 3; ++k)
                if (in_band[col][k]) entries.emplace_back(col + k, col, band[col][k]);
        const auto size = static_cast<Eigen::Index>(count);
        fixed_.resize(size, size);
        fixed_.setFromTriplets(entries.begin(), entries.end());
        factors_.analyzePattern(fixed_);
        std::erase_if(terms, [](const Term& term) { return term.low == term.high; });
        bounds_ = std::move(terms);
        values_.resize(bounds_.size());
    }

    Values solve() {
        step(0);
        const auto holds = [&](size_t i) { return excess(bounds_[i], values_[i]) == 0; };
        size_t held = 0;
        while (held < bounds_.size() && holds(held)) ++held;
        if (held == bounds_.size()) return x_;
        for (const double firmness : {1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0})
            for (int steps = firmness < 1 ? 4 : 200; steps > 0 && !step(firmness);) --steps;
        return x_;
    }

private:
    /// A bound that binds somewhere along a step.
    struct Crossed {
        const Term* term;
        double value, change;
    };

    /// Takes one step, and returns whether it ended at the minimum.
    bool step(double firmness) {
        Matrix hessian = fixed_;
        Values fixed_slope(x_.size());
        as_vector(fixed_slope) = fixed_.selfadjointView<Eigen::Lower>() * as_vector(x_) - as_vector(pull_);
        Values slope = fixed_slope;
        for (size_t i = 0; i < bounds_.size() && firmness > 0; ++i) {
            const double over = excess(bounds_[i], values_[i]);
            if (over == 0) continue;
            const double stiffness = firmness * bounds_[i].stiffness;
            each_unknown(bounds_[i],
                         [&](uint32_t k, double weight) { slope[k] += stiffness * weight * over; });
            each_product(bounds_[i], [&](uint32_t row, uint32_t col, double product) {
                hessian.coeffRef(row, col) += stiffness * product;
            });
        }
        factors_.factorize(hessian);
        Values move(x_.size());
        if (factors_.info() != Eigen::Success) return true;
        as_vector(move) = -factors_.solve(as_vector(slope));
        if (!as_vector(move).allFinite()) return true;

        std::vector<Crossed> crossed;
        Values changes(bounds_.size());
        bool same_bounds = true;
        for (size_t i = 0; i < bounds_.size(); ++i) {
            changes[i] = value_of(bounds_[i], move);
            const double before = excess(bounds_[i], values_[i]),
                         after = excess(bounds_[i], values_[i] + changes[i]);
            if (before == 0 && after == 0) continue;
            crossed.push_back({&bounds_[i], values_[i], changes[i]});
            same_bounds = same_bounds && before * after > 0;
        }
        const double curvature =
            as_vector(move).dot(fixed_.selfadjointView<Eigen::Lower>() * as_vector(move));
        const double share =
            same_bounds || firmness == 0
                ? 1
                : best_share(as_vector(fixed_slope).dot(as_vector(move)), curvature, firmness, crossed);
        as_vector(x_) += share * as_vector(move);
        as_vector(values_) += share * as_vector(changes);
        return same_bounds || as_vector(move).lpNorm<Eigen::Infinity>() < 1e-7;
    }

    /// The share of a step at which the cost is least, by bisection on its slope.
    static double best_share(double slope, double curvature, double firmness,
                             const std::vector<Crossed>& crossed) {
        const auto rises_at = [&](double share) {
            double sum = 0;
            for (const Crossed& c : crossed)
                sum += c.term->stiffness * c.change * excess(*c.term, c.value + share * c.change);
            return slope + share * curvature + firmness * sum > 0;
        };
        if (!rises_at(1)) return 1;
        double low = 0, high = 1;
        while (high - low > 0.05 * high && high > 1e-12)
            (rises_at((low + high) / 2) ? high : low) = (low + high) / 2;
        return high;  // Just past the least cost, so that the bound which stopped the step now binds.
    }

    std::vector<Term> bounds_;
    Values x_, pull_, values_;
    Matrix fixed_;
    Eigen::SimplicialLDLT<Matrix, Eigen::Lower> factors_;
};

}  // namespace

std::vector<double> minimise(std::vector<Term> terms, const std::vector<double>& start) {
    for (Term& term : terms) {
        const double at_start = value_of(term, start);
        term.low -= at_start;
        term.high -= at_start;
    }
    Values x = Newton(std::move(terms), start.size()).solve();
    for (size_t i = 0; i < x.size(); ++i) x[i] += start[i];
    return x;
}

}  // namespace pathground
