#pragma once

#include <functional>
#include <span>

#include "pathground/core/grid.h"

namespace pathground {

/// The ground with its roads in it.
struct BakedGround {
    Grid grid;
    double bed = 0;
    /// The heights of at least a window. Any number of threads may call it.
    std::function<Heights(const Window&)> read;
};

/// The lowest and highest of some heights. Both are unknown if there are none.
struct HeightRange {
    double low = unknown, high = unknown;

    void add(const HeightRange& other) { *this = {std::fmin(low, other.low), std::fmax(high, other.high)}; }
};

/// For each list of small boxes, the range of the corners of every cell that they touch. Each part of the
/// ground is read once.
std::vector<HeightRange> ranges_under(const BakedGround& ground, std::span<const std::vector<Box>> areas);

/// Small boxes that cover a segment, and `margin` metres round it.
std::vector<Box> boxes_along(Vec2 from, Vec2 to, double margin, const Grid& grid);

}  // namespace pathground
