#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace pathground {

using Values = std::vector<double>;

/// A symmetric matrix over chains of unknowns. Each unknown is coupled to the two on either side of it in its
/// chain, and a few to others elsewhere, as a road's heights are at its junctions.
struct ChainMatrix {
    struct Link {
        uint32_t first, second;  ///< The second is over two past the first.
        double value;
    };

    std::vector<std::array<double, 3>> band;  ///< Entries (i, i), (i, i + 1) and (i, i + 2).
    std::vector<uint8_t> runs_on;             ///< Whether i + 1 is in the same chain as i.
    std::vector<Link> links;                  ///< Those that repeat add up.

    explicit ChainMatrix(size_t size) : band(size), runs_on(size) {}

    /// Adds to entry (a, b), which is also entry (b, a).
    void add(uint32_t a, uint32_t b, double value) {
        const uint32_t first = std::min(a, b), apart = std::max(a, b) - first;
        if (apart > 2) return links.push_back({first, first + apart, value});
        band[first][apart] += value;
        for (uint32_t i = 0; i < apart; ++i) runs_on[first + i] = 1;
    }

    /// Makes one link of those that repeat, among the links from `first` on.
    void merge_links(size_t first);

    Values times(const Values& x) const;
};

/// Solves positive definite systems that share one pattern of chains and links.
///
/// A general sparse solver would spend its time ordering long, plain chains, on one thread. Here the runs
/// between linked unknowns are eliminated side by side, and it is left with the junctions alone.
class ChainSolver {
public:
    explicit ChainSolver(const ChainMatrix& pattern);
    ~ChainSolver();

    /// It fails if the arithmetic breaks down, and so does `solve`.
    void factor(const ChainMatrix& matrix);

    /// The x for which the last matrix times x is `rhs`.
    Values solve(Values rhs) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace pathground
