#pragma once

#include <optional>

#include "pathground/conform/cover.h"

namespace pathground {

/// The worst place of some kind.
struct Extreme {
    double value = -infinity;
    Vec2 at;  ///< In plan.

    /// Ties go to the lesser place, so that the order of offers does not matter.
    void offer(const Extreme& other) {
        if (other.value > value || (other.value == value && other.at < at)) *this = other;
    }
};

/// What conforming did to a part of the ground. Heights are metres, and volumes cubic metres.
struct Measures {
    uint64_t changed_texels = 0;
    double cut = 0, fill = 0;
    double clearance = infinity;  ///< The least height of a surface over the ground.
    double steepest = 0;          ///< The ground's largest slope in the cells under surfaces.
    double edge_gap = 0;          ///< The largest height of an outline over the ground.
    /// For each footprint whose outline is left floating, its largest gap.
    std::vector<Extreme> floating;
    /// For each footprint that lies over protected ground, its largest distance from it.
    std::vector<Extreme> trespasses;

    void add(const Measures& other);
};

/// Measures the texels of `window`, and the cells to their right and below. `ground` is as stored. An outline
/// floats where it is over `usual_gap` above the ground.
Measures measure(std::span<const Facet> facets, const Grid& grid, const Window& window, const Cover& cover,
                 const Heights& base, const Heights& ground, double usual_gap);

}  // namespace pathground
