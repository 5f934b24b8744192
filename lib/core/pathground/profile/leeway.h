#pragma once

#include "pathground/profile/survey.h"

namespace pathground {

/// How far above and below its guide a road must go to pass others, by station. Empty where that is nowhere.
/// An approach may take that much, whatever its `max_depth`.
struct Leeway {
    std::vector<double> up, down;

    double above(size_t station) const { return up.empty() ? 0 : up[station]; }
    double below(size_t station) const { return down.empty() ? 0 : down[station]; }
};

/// An estimate from the guides alone, for each alignment.
std::vector<Leeway> estimate_leeway(const Layout& layout, const Survey& survey);

/// Lets each need fade with distance, as the road returns to its guide at about half its steepest grade.
void spread_along(const Alignment& alignment, std::vector<double>& needs);

/// Whether it is the upper of two passing roads that answers for the `headroom`: the span, if that is built.
inline bool upper_answers(const Station& upper, const Station& lower) {
    return upper.road->is_built &&
           (upper.role != Role::ground || lower.role == Role::ground || !lower.road->is_built);
}

/// Under the deck or the roof.
inline double headroom_between(const Station& upper, const Station& lower) {
    return (upper_answers(upper, lower) && !lower.tier().river ? upper : lower).tier().headroom;
}

}  // namespace pathground
