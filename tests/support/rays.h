#pragma once

#include "pathground/core/box_index.h"
#include "pathground/structure/structures.h"

namespace pathground::test {

/// A bake as an engine has it, to cast rays at.
class Scenery {
public:
    /// A cell is taken away if at least `hole_corners` of its corners are marked.
    Scenery(std::span<const Footprint> footprints, const Structures& structures, const Grid& grid,
            const Heights& ground, int hole_corners);

    struct Hit {
        Vec3 at;
        bool is_front;
        bool is_ground;
    };
    /// The first face on the way from one place to another. Of two in one place, that which faces the viewer.
    std::optional<Hit> cast(Vec3 from, Vec3 to) const;

private:
    std::vector<std::array<Vec3, 3>> faces_;
    size_t first_ground_ = 0;
    BoxIndex index_;
};

}  // namespace pathground::test
