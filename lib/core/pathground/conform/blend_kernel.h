#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace pathground {

/// The blend works on patches of 8 x 4 texels: two of the widest vectors, and compact enough to cull well.
inline constexpr int patch_cols = 8, patch_rows = 4;
inline constexpr size_t patch_size = size_t{patch_cols} * patch_rows;
using PatchValues = std::array<float, patch_size>;

/// What the rim edges seen so far make of a patch's texels.
struct alignas(64) Patch {
    PatchValues base;
    PatchValues nearest, held;      ///< The distance and height of the nearest edge whose shoulder holds it.
    PatchValues strongest;          ///< The largest blend strength, 0 to 1.
    PatchValues weights, weighted;  ///< Sums of the weights, and of weight times offset from the base.
    /// For roads that are too close for both their shoulders: how close the closest edge is, as 1 at its
    /// shoulder and 0 past its margin; its offset; and the sums of the close edges' weights, and weights
    /// times offsets.
    PatchValues closeness, closest, close_weights, close_weighted;
};

/// Each texel's place within a patch, in metres.
struct alignas(64) PatchPlaces {
    PatchValues x, y;
};

/// A line past which an edge's fill, or its cut, dies away.
struct KernelStop {
    /// A place's share of the way from the line to where nothing is left: x * per_x + y * per_y + at_start.
    float per_x, per_y, at_start;
    float sign;  ///< 1 stops a fill, and -1 a cut.
};

struct KernelEdge {
    float run_x, run_y, length;
    float height, rise;  ///< The held height at the start, and its change to the end.
    float first, last;   ///< The shares of its length between which the blend follows that rise.
    float shoulder;
    float margin;  ///< Past the shoulder, in which it shares the ground with close roads. 0: it never does.
    float falloff, max_falloff, cut_slope, fill_slope;
    float highest;  ///< The most that it may raise the ground.
    std::span<const KernelStop> stops;
};

/// A patch, and where its first texel lies from the edge's start.
struct PatchVisit {
    Patch* patch;
    float x, y;
    bool is_close;  ///< Some of it may lie within the shoulder and its margin.
};

/// Adds one edge's hold and blend to patches, with the best vector instructions that the processor has.
/// It uses only correctly rounded operations, so every instruction set gives the same bits.
void add_edge(const KernelEdge& edge, const PatchPlaces& places, std::span<const PatchVisit> visits);

}  // namespace pathground
