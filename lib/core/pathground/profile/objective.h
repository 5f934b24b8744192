#pragma once

#include "pathground/profile/problem.h"

namespace pathground {

/// Everything that is asked of the profiles, as the cost of moving the unknowns from their start.
Cost cost_of(const Givens& givens, const Problem& problem);

/// What each demand costs when it is missed by one unit, beside 1 for a metre of an ordinary road that lies a
/// metre off the ground. Limits are springs, and the softer gives way first.
namespace stiffness {
inline constexpr double stay = 1e-6;   ///< For any unknown that nothing else decides.
inline constexpr double span = 1e-7;   ///< Following the guide in the air, or under the ground,
inline constexpr double gap = 1e-3;    ///< and across no data or a spike.
inline constexpr double tether = 0.1;  ///< At a span's ends, so that a ring of spans cannot float away.
inline constexpr double guest = 1e-3;  ///< Scales a guest's own targets.
inline constexpr double tilt = 12;
inline constexpr double tie = 5000;
inline constexpr double fold =
    3000;  ///< A fold that was quite level would push its climb far along the road.
inline constexpr double dive = 3e4;
inline constexpr double cover = 1e4;
inline constexpr double underpass = 1e5;  ///< Staying on the ground under a bridge.
inline constexpr double level = 1e6;      ///< Not tilting at an overpass.
inline constexpr double depth = 5e6;
inline constexpr double headroom = 2e7;
inline constexpr double weld = 2e9;
inline constexpr double bend = 2e10;
inline constexpr double rest =
    1e11;  ///< Meeting what cannot move: a pin, a finished surface, or a free span's ground.
inline constexpr double twist = 1e12;  ///< It can always hold, since a road need not twist at all.

/// Just stiff enough to hold against what the tier's earthworks can pull.
inline double grade(const Tier& tier) {
    const double run = std::clamp(tier.max_depth / std::max(tier.max_grade, 1e-3), 10.0, 300.0);
    return 1000 * run * run;
}
}  // namespace stiffness

/// Where terms go: one batch of a cost.
struct Terms {
    Cost& cost;
    const Values& start;
    size_t batch;

    void limit(const Sum& sum, double low, double high, double firmness, const Sum& minus = {}) const {
        const Term term{sum, low, high, firmness, minus};
        cost.add(batch, term, term.of(start));
    }
    void target(const Sum& sum, double value, double firmness) const { limit(sum, value, value, firmness); }
};

/// What a road asks for itself: to follow the ground smoothly, within its limits.
void add_own_terms(const Givens& givens, const Problem& problem, const Member& member, const Terms& terms);

/// What the surfaces that it meets and passes ask of it.
void add_shared_terms(const Givens& givens, const Problem& problem, const Member& member, const Terms& terms);

}  // namespace pathground
