#pragma once

#include "pathground/conform/scene.h"

namespace pathground {

/// Finds the metres in plan from each texel to the nearest road or bridge, with its verge. They are exact,
/// however far.
class RoadDistances {
public:
    /// The footprints must outlive it. `most` is what a texel that is further gets.
    RoadDistances(std::span<const Footprint> footprints, const Grid& grid, double most);

    Tile<float> in(const Window& window) const;

private:
    struct Segment {
        Vec2 start, run;
        double per_square;  // Of its length.
    };
    void fill(const Window& part, std::span<const Segment> near, Tile<float>& metres) const;

    Scene scene_;
    double most_;
    std::vector<Segment> segments_;
    BoxIndex index_;
};

}  // namespace pathground
