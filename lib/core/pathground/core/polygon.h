#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pathground/core/geometry.h"

namespace pathground {

inline Box bounds(const Ring& ring) {
    Box box;
    for (const Vec2 p : ring) box.add(p);
    return box;
}

/// Whether the first ring is an outline that encloses an area, and the others are holes in it. They may touch
/// at points.
bool is_valid_polygon(std::span<const Ring> rings);

/// Delaunay triangles that fill a ring, and index its points. Nothing, if it crosses itself or encloses no
/// area.
std::optional<std::vector<Triangle>> triangulate(const Ring& ring);

/// Cuts a valid polygon into rings with no holes. Neighbours share the ends of the cut between them.
std::vector<Ring> without_holes(std::span<const Ring> rings);

/// A part of the plane: polygons, each an outline and then its holes.
using Region = std::vector<std::vector<Ring>>;

/// All that lies inside any of some rings, none of which crosses itself.
Region united(std::span<const Ring> rings);

/// Delaunay triangles that fill what is left of a region outside some others. Nothing, if that cannot be
/// worked out.
std::optional<std::vector<std::array<Vec2, 3>>> triangles_outside(const Region& region,
                                                                  std::span<const Region* const> others);

/// Whether `p` is inside an odd number of rings.
bool encloses(std::span<const Ring> rings, Vec2 p);

double distance_to_outline(std::span<const Ring> rings, Vec2 p);

}  // namespace pathground
