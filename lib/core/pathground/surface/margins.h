#pragma once

#include <functional>
#include <optional>

#include "pathground/core/box_index.h"
#include "pathground/core/footprint.h"

namespace pathground {

inline constexpr size_t no_side = ~size_t{0};

/// A side of the outline of some footprints taken together, with the surface on its left.
struct OuterSide {
    size_t footprint = 0;
    SideEnds ends;
    Vec3 from, to;
    std::optional<MarkedSide::Kind> mark;
    size_t before = no_side, after = no_side;  ///< Its neighbours along the outline. Ends are no one's.

    bool is_end() const { return mark == MarkedSide::Kind::end; }
    Vec2 outward() const { return left_of(unit(plan(from - to))); }
};

/// The outline of a network, and the room beside it.
class Margins {
public:
    Margins(std::span<const Footprint> footprints, const std::function<bool(const Footprint&)>& is_wanted);

    /// Those of one footprint are consecutive.
    const std::vector<OuterSide>& sides() const { return sides_; }

    /// The step that leads one metre out from a place on a side. At its ends that is mitred with its
    /// neighbour.
    Vec2 step_out(const OuterSide& side, double share) const;

    /// How many of those steps, up to `most`, lead nearer to no other part of the outline on the same level.
    /// So what is laid outward from two edges meets half way, and never overlaps.
    double room(Vec3 at, Vec2 step, double most) const;

    /// Inside a corner, the lines that run `metres` out from its two sides meet in a point. This is the one
    /// of those that is nearest to a place where the room ran out, at the height of those sides. There is
    /// none between two edges that run on side by side.
    std::optional<Vec3> corner_near(Vec3 place, double metres) const;

private:
    std::vector<const OuterSide*> sides_near(Vec3 at, const Box& area) const;

    std::vector<OuterSide> sides_;
    BoxIndex index_;
};

}  // namespace pathground
