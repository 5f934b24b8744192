#pragma once

#include "pathground/profile/curve.h"

namespace pathground {

/// Alignments whose profiles are solved together. Those of earlier stages are finished, and stand still.
struct Problem {
    struct Member {
        size_t alignment;
        Curve curve;
        Values heights;        ///< The curve's unknowns, as far as they have been found.
        bool is_held = false;  ///< It stays as it is, and the others must meet it.
    };

    const Layout& layout;
    const Site& site;
    int stage = 0;
    std::vector<Member> members;  ///< In the order of their alignments.
    std::vector<const Overpass*> overpasses;

    /// Null unless the alignment is a member.
    const Curve* curve_of(size_t alignment) const;

    bool is_finished(size_t alignment) const {
        return layout.alignments[alignment].stage < stage && !layout.alignments[alignment].left_out;
    }
};

/// Everything that is asked of the profiles, from the aim to follow the ground to the limit on depth, as the
/// cost of moving the curves' unknowns from `start`.
Cost cost_of(const Problem& problem, const Values& start);

}  // namespace pathground
