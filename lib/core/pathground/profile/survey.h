#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// The ground along an alignment, by station. It is empty for one that is left out.
struct LongSection {
    /// Base height plus bed: where the surface would lie with no earthworks.
    std::vector<double> ground;
    /// The same, bridged across spans, spikes and gaps in the data. For an authored road, its own heights,
    /// and for a river its water.
    std::vector<double> guide;
    /// The ground beside every `probe_stride`-th station and the last, by Side, at each of the `probe_runs`.
    std::vector<std::array<std::array<float, 2>, 2>> beside;

    bool empty() const { return guide.empty(); }
    bool follows_ground(size_t station) const { return guide[station] == ground[station]; }
};

inline constexpr size_t probe_stride = 4;

/// Metres beyond the shoulder at which the ground is probed, to learn how steep a bank must be.
inline std::array<double, 2> probe_runs(const Earthworks& works) {
    const double furthest = 0.8 * std::max(works.falloff, works.max_falloff);
    return {furthest / 2, furthest};
}

struct Survey {
    std::vector<LongSection> sections;  ///< By alignment.
    /// Each platform's height: its own, that of an authored road on it, or else the ground's mean. Unknown
    /// for one that is left out.
    std::vector<double> levels;
};

/// Whether two tied roads are terraces on a steep hillside, which only look close from above.
inline bool is_terraced(const Layout& layout, const Survey& survey, const Overlap& tie, Touch touch) {
    const Station &own = layout.alignments[tie.own].stations[touch.own],
                  &other = layout.alignments[tie.other].stations[touch.other];
    const double step =
        std::abs(survey.sections[tie.own].guide[touch.own] - survey.sections[tie.other].guide[touch.other]);
    return tie.relation == Relation::tie && step > 0.4 * distance(own.at, other.at) + 0.5;
}

/// Reads the ground, once. What is out of the site's focus is left out, and so is what has no ground.
Survey survey_ground(const Layout& layout, const Site& site, std::vector<Warning>& warnings);

}  // namespace pathground
