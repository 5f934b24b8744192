#pragma once

#include "pathground/core/footprint.h"
#include "pathground/core/grid.h"

namespace pathground {

/// What side k of a triangle (from corner k to the next) is, as bits k, 3 + k and 6 + k.
struct Sides {
    uint16_t bits = 0;

    /// True for exactly one of the triangles that share the side.
    bool owns(size_t k) const { return (bits >> k & 1U) != 0; }
    /// The same for corner k, among the triangles that share it.
    bool owns_corner(size_t k) const { return (bits >> (6 + k) & 1U) != 0; }
    bool on_outline(size_t k) const { return (bits >> (3 + k) & 1U) != 0; }
};

/// A straight piece of an outline.
struct RimSide {
    std::array<uint32_t, 2> ends;
    /// Whether the outline runs on nearly straight before it, and after it.
    std::array<bool, 2> runs_on;

    uint32_t operator[](size_t end) const { return ends[end]; }
    auto begin() const { return ends.begin(); }
    auto end() const { return ends.end(); }
};

struct Outline {
    std::vector<Sides> sides;  ///< For each triangle.
    /// The outline, in order along it. Straight runs of short sides are merged.
    std::vector<RimSide> rim;
};

Outline trace_outline(const Footprint& footprint, const Grid& grid);

/// The length of the pieces that the blend cuts a rim into. Shorter ones cost time and look the same.
double rim_piece_length(const Earthworks& works, const Grid& grid);

/// A fixed lattice of squares. Work along a road is grouped by these and never by counting from the road's
/// start, so that an edit regroups nothing far from itself.
struct Lattice {
    explicit Lattice(const Grid& grid)
        : per_square(1 / std::max(32.0, 4 * std::min(grid.cell.x, grid.cell.y))) {}
    std::pair<int, int> square(Vec3 p) const {
        return {floor_int(p.x * per_square), floor_int(p.y * per_square)};
    }

    double per_square;
};

}  // namespace pathground
