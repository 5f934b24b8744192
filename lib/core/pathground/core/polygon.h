#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pathground/core/geometry.h"

namespace pathground {

/// A closed line, without its first point repeated.
using Ring = std::vector<Vec2>;

inline Box bounds(const Ring& ring) {
    Box box;
    for (const Vec2 p : ring) box.add(p);
    return box;
}

/// Delaunay triangles that fill the first ring, less the others. They index the rings' points laid end to
/// end. Nothing, if the rings cross or enclose no area.
std::optional<std::vector<Triangle>> triangulate(std::span<const Ring> rings);

/// Whether `p` is inside an odd number of rings.
bool encloses(std::span<const Ring> rings, Vec2 p);

double distance_to_outline(std::span<const Ring> rings, Vec2 p);

}  // namespace pathground
