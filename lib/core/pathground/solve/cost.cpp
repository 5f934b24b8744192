#include "pathground/solve/cost.h"

namespace pathground {

void Quadratic::add(const Term& term, double stiffness, double stretch) {
    if (term.has_minus())
        add(std::array{term.plus, term.minus.times(-1)}, stiffness, stretch);
    else
        add({&term.plus, 1}, stiffness, stretch);
}

void Quadratic::add(std::span<const Sum> sums, double stiffness, double stretch) {
    for (size_t i = 0; i < sums.size(); ++i) {
        const Sum& sum = sums[i];
        if (sum.empty()) continue;
        for (uint32_t a = 0; a < 3; ++a) {
            gradient[sum.first + a] += stiffness * stretch * sum.weights[a];
            for (uint32_t b = a; b < 3; ++b)
                hessian.band[sum.first + a][b - a] += stiffness * sum.weights[a] * sum.weights[b];
        }
        hessian.runs_on[sum.first] = hessian.runs_on[sum.first + 1] = 1;
        for (const Sum& other : sums.first(i))
            for (uint32_t a = 0; a < 3; ++a)
                for (uint32_t b = 0; b < 3; ++b) {
                    const uint32_t row = sum.first + a, col = other.first + b;
                    // The product and its mirror image meet on the diagonal.
                    if (sum.weights[a] != 0 && other.weights[b] != 0)
                        hessian.add(row, col,
                                    (row == col ? 2 : 1) * stiffness * sum.weights[a] * other.weights[b]);
                }
    }
}

void Cost::add(size_t batch, Term term, double at_start) {
    if (term.low == term.high) return targets.add(term, term.stiffness, at_start - term.low);
    targets.add(term, 0, 0);
    term.low -= at_start;
    term.high -= at_start;
    limits[batch].push_back(term);
}

}  // namespace pathground
