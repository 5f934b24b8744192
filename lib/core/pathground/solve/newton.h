#pragma once

#include "pathground/solve/cost.h"

namespace pathground {

/// Newton's method on a cost, whose targets must be positive definite. It ends exactly, once it has found
/// the active set: the limits that bind.
class Newton {
public:
    /// It keeps the gradient of the cost's targets at the point that it has reached.
    explicit Newton(Cost& cost);

    const Values& moved() const { return moved_; }
    void move(const Values& step);

    /// Steps toward the least cost, with the limits' stiffness scaled by `limit_scale`. Returns the limits
    /// that the whole step would have crossed: none, if it ended at the minimum.
    std::vector<const Term*> step(double limit_scale);

private:
    /// A limit that is broken at one end of a step, or at both.
    struct Broken {
        const Term* limit;
        double value, change;
    };

    Values direction(double limit_scale);
    void find_broken(const Values& step);
    void advance(const Values& step, const Values& gradient_change, double share);

    Cost& cost_;
    ChainSolver solver_;
    Quadratic model_{0};
    Values moved_;
    std::vector<Broken> broken_;  // Along the last step, which takes in all that are broken now.
    bool has_moved_ = false;
};

}  // namespace pathground
