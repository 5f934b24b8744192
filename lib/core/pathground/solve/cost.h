#pragma once

#include <span>

#include "pathground/solve/chains.h"

namespace pathground {

/// A weighted sum of three consecutive unknowns.
struct Sum {
    uint32_t first = 0;
    std::array<double, 3> weights{};

    bool empty() const { return weights == std::array<double, 3>{}; }
    void add_to(Values& x, double factor) const {
        for (uint32_t k = 0; k < 3; ++k) x[first + k] += factor * weights[k];
    }
    Sum times(double factor) const {
        return {first, {weights[0] * factor, weights[1] * factor, weights[2] * factor}};
    }
    double of(const Values& x) const {
        return weights[0] * x[first] + weights[1] * x[first + 1] + weights[2] * x[first + 2];
    }
};

/// Costs stiffness * d * d / 2, where d is how far `plus` - `minus` lies outside [low, high]. It is a target
/// if those two are equal, and else a limit.
struct Term {
    Sum plus;
    double low = 0, high = 0;
    double stiffness = 0;
    Sum minus;  ///< Often nothing.

    bool has_minus() const { return !minus.empty(); }
    double of(const Values& x) const { return has_minus() ? plus.of(x) - minus.of(x) : plus.of(x); }
    double excess(double value) const { return value - std::clamp(value, low, high); }
};

/// The cost x' * hessian * x / 2 + gradient' * x of a move x.
struct Quadratic {
    ChainMatrix hessian;
    Values gradient;

    explicit Quadratic(size_t size) : hessian(size), gradient(size) {}

    /// Adds a spring on the term's sum, which is stretched by `stretch` before the move.
    void add(const Term& term, double stiffness, double stretch);
    /// The same for a spring on the total of several sums.
    void add(std::span<const Sum> sums, double stiffness, double stretch);
};

/// A sum of terms, as the cost of a move from some start. It is convex, and quadratic piece by piece.
struct Cost {
    /// Its pattern has room for every limit too.
    Quadratic targets;
    /// In batches, for threads to share out. Only the last may share an unknown with another, or have a
    /// `minus`.
    std::vector<std::vector<Term>> limits;

    Cost(size_t unknowns, size_t batches) : targets(unknowns), limits(batches) {}

    /// `at_start` is the term's sum before the move. All batches but the last may be filled at once.
    void add(size_t batch, Term term, double at_start);
};

}  // namespace pathground
