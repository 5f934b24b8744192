#pragma once

#include <vector>

#include <Eigen/SparseCholesky>

namespace pathground {

/// A convex, piecewise quadratic cost of a move x from the present point:
///
///     x' * curvature * x / 2  +  slope' * x  +  sum of stiffness * (how far bounds * x is outside [low,
///     high])^2 / 2
struct Cost {
    using Matrix = Eigen::SparseMatrix<double>;
    using Rows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

    /// The lower triangle, with an entry, if only a zero, for every two unknowns that share a bound.
    Matrix curvature;
    Eigen::VectorXd slope;
    Rows bounds;
    Eigen::VectorXd low, high, stiffness;

    double excess(Eigen::Index bound, double value) const {
        return value - std::clamp(value, low[bound], high[bound]);
    }
};

/// The move with the least cost, after which `cost` is about the new point. `curvature` must be positive
/// definite. If the present point `is_close`, the bounds that bind there are the first guess; else none are.
Eigen::VectorXd least_cost(Cost& cost, bool is_close);

}  // namespace pathground
