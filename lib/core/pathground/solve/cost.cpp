#include "pathground/solve/cost.h"

namespace pathground {

void Quadratic::add(const Term& term, double stiffness, double stretch) {
    const auto add_own = [&](const Sum& sum, double pull) {
        for (uint32_t a = 0; a < 3; ++a) {
            gradient[sum.first + a] += pull * sum.weights[a];
            for (uint32_t b = a; b < 3; ++b)
                hessian.band[sum.first + a][b - a] += stiffness * sum.weights[a] * sum.weights[b];
        }
        hessian.runs_on[sum.first] = hessian.runs_on[sum.first + 1] = 1;
    };
    add_own(term.plus, stiffness * stretch);
    if (!term.has_minus()) return;

    add_own(term.minus, -stiffness * stretch);
    for (uint32_t a = 0; a < 3; ++a)
        for (uint32_t b = 0; b < 3; ++b) {
            const uint32_t row = term.plus.first + a, col = term.minus.first + b;
            // The product and its mirror image meet on the diagonal.
            if (term.plus.weights[a] != 0 && term.minus.weights[b] != 0)
                hessian.add(
                    row, col,
                    (row == col ? -2 : -1) * stiffness * term.plus.weights[a] * term.minus.weights[b]);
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
