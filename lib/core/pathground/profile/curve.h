#pragma once

#include "pathground/alignment/alignment.h"
#include "pathground/solve/cost.h"

namespace pathground {

/// The form of an alignment's profile: a B-spline in distance along it. It is quadratic, so that crests and
/// sags are the parabolas that roads are built with, or linear for a road that runs straight between
/// junctions.
struct Curve {
    std::vector<double> knots;  ///< Metres along the alignment, rising.
    bool is_linear = false;
    uint32_t first = 0;  ///< Its first unknown. It has one more than it has knots.

    size_t intervals() const { return knots.size() - 1; }
    uint32_t unknowns() const { return static_cast<uint32_t>(knots.size()) + 1; }
    size_t interval_at(double along) const;
    double length_of(size_t interval) const { return knots[interval + 1] - knots[interval]; }
    /// The distance between the knots on either side of a place.
    double spacing_at(double along) const { return length_of(interval_at(along)); }
    /// Where along the alignment an unknown has most say.
    double place_of(size_t index) const;

    /// Beyond either end, the height runs on at the end's grade.
    Sum height(double along) const { return height(along, interval_at(along)); }
    Sum height(double along, size_t interval) const;
    Sum grade(double along, size_t interval) const;
    /// The change of grade per metre, which is constant over an interval.
    Sum bend(size_t interval) const;
};

/// The distance over which a tier's `smoothing` spreads a bump to either side.
double smoothing_radius(const Tier& tier);

/// The least radius of a crest or a sag. 0: there is none.
double crest_radius(const Tier& tier);

/// The curve of an alignment's heights. It has a knot at each of the `breaks`, which are stations. Others are
/// anchored where the alignment crosses a fixed lattice, so that an edit moves none far from itself.
Curve height_curve(const Alignment& alignment, std::span<const size_t> breaks, double station_spacing);

/// The curve of its twist over a range.
Curve twist_curve(const Alignment& alignment, StationRange range);

}  // namespace pathground
