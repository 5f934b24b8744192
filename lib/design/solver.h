#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace pathground {

struct Cost;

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

/// Gathers terms, and finds the unknowns with the least total cost.
class Solver {
public:
    /// Takes terms. Different batches may be filled at once, as long as their terms share no unknown.
    class Batch {
    public:
        explicit Batch(Solver& solver) : solver_(&solver) {}
        void add(const Term& term);

    private:
        friend Solver;
        struct FarEntry {
            uint32_t col, row;
            double value;
        };
        struct Bound {
            size_t end;  // Of its entries.
            double low, high, stiffness;
        };

        Solver* solver_;
        std::vector<FarEntry> far_entries_;
        std::vector<Bound> bounds_;
        std::vector<std::pair<uint32_t, double>> bound_entries_;
    };

    /// `start` is a fair guess. The solution differs from it by whole millimetres, near enough.
    Solver(std::vector<double> start, size_t batches);
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;

    Batch& batch(size_t index) { return batches_[index]; }
    /// `start_is_close` if it solved nearly the same terms.
    std::vector<double> solve(bool start_is_close) &&;

private:
    void fill_curvature(Cost& cost) const;
    void fill_bounds(Cost& cost) const;

    std::vector<double> start_, slope_;
    // Nearly all of the curvature lies on the diagonal and the two below it. Only junctions add to the rest.
    std::vector<std::array<double, 3>> band_;
    std::vector<uint8_t> band_widths_;
    std::vector<Batch> batches_;
};

}  // namespace pathground
