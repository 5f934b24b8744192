#pragma once

#include "pathground/conform/marks.h"
#include "pathground/conform/scene.h"

namespace pathground {

/// Where the level line at `y` enters and leaves a triangle, as x and height; nothing if it misses.
inline std::optional<std::array<Vec2, 2>> slice(const std::array<Vec3, 3>& corners, double y) {
    Vec2 enter{infinity, 0}, leave{-infinity, 0};
    for (size_t k = 0; k < 3; ++k) {
        // Always upward, so that two triangles agree to the bit on a side that they share.
        const Vec3& p = corners[k];
        const Vec3& q = corners[k == 2 ? 0 : k + 1];
        const Vec3& a = p.y < q.y ? p : q;
        const Vec3& b = p.y < q.y ? q : p;
        if (y < a.y || y > b.y || a.y == b.y) continue;
        const double t = (y - a.y) / (b.y - a.y);
        const Vec2 hit{mix(a.x, b.x, t), mix(a.z, b.z, t)};
        if (hit.x < enter.x) enter = hit;
        if (hit.x > leave.x) leave = hit;
    }
    if (enter.x > leave.x) return std::nullopt;
    return std::array{enter, leave};
}

/// The texels that lie under facets.
struct Cover {
    Marks marks;
    /// The lowest surface over each texel that is marked hidden.
    Heights surface;
};

Cover cover(std::span<const Facet> facets, const Window& window);

}  // namespace pathground
