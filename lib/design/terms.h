#pragma once

#include <map>

#include "pathground/design/curve.h"

namespace pathground {

/// Strokes whose profiles are solved together. Those of earlier stages are finished, and stand still.
struct Problem {
    const Layout& layout;
    const Site& site;
    int stage = 0;
    std::map<size_t, Curve> curves;  ///< By stroke.
    std::vector<const Overpass*> overpasses;

    bool is_finished(size_t stroke) const {
        return layout.strokes[stroke].stage < stage && !layout.strokes[stroke].left_out;
    }
};

/// Everything that is asked of the profiles, from the wish to follow the ground to the limit on depth.
/// Returns the unknowns that meet it best; the other arguments are a Solver's.
std::vector<double> solve_terms(const Problem& problem, std::vector<double> start, bool start_is_close);

}  // namespace pathground
