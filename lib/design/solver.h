#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pathground {

/// A weighted sum of three consecutive unknowns.
struct Sum {
    uint32_t first = 0;
    std::array<double, 3> weights{};

    double of(const std::vector<double>& x) const {
        return weights[0] * x[first] + weights[1] * x[first + 1] + weights[2] * x[first + 2];
    }
};

/// Costs stiffness * d * d, where d is how far `plus` - `minus` lies outside [low, high].
struct Term {
    Sum plus;
    double low = 0, high = 0;
    double stiffness = 0;
    Sum minus;  ///< Often nothing.
};

/// Finds the unknowns with the least total cost. The terms with low == high must pin them all by themselves.
/// `start` is a fair guess, which keeps the arithmetic small.
std::vector<double> minimise(std::vector<Term> terms, const std::vector<double>& start);

}  // namespace pathground
