#pragma once

#include <map>
#include <optional>

#include "pathground/core/samples.h"
#include "pathground/evidence/levels.h"
#include "pathground/history/imprint.h"

namespace pathground {

/// How much of the imprint is still in the ground, texel by texel.
struct Remains {
    static constexpr uint8_t all = 255;

    Tiling squares{{}, block_side, block_side};
    /// By square, from 0 to `all`. A square with none is all there, and one with a single value is the same
    /// throughout.
    std::map<size_t, std::vector<uint8_t>> shares;

    uint8_t at(int col, int row) const;
    bool is_whole_in(const Window& window) const;
};

struct Findings {
    Remains remains;
    /// The column and row of a texel in the largest patch that no reading fits.
    std::optional<std::array<int, 2>> unclear;
    uint64_t put_back_texels = 0;
};

/// Judges every edit to the imprint in `edited`, which are squares of `whole`. No result depends on how the
/// ground is stored, or on threads.
Findings find_remains(const Window& whole, const std::vector<size_t>& edited,
                      const std::function<Levels(const Window&)>& levels_in, const Storage& storage,
                      bool must_decide);

struct Unbaked {
    Samples base;
    /// The imprint's texels that are further from their baked height than an engine's re-rounding takes them.
    uint64_t moved = 0;
    /// Those that are not, and are nearer to it than to their base.
    uint64_t standing = 0;
};

/// Takes what remains of an imprint out of a block as it is now, and leaves in every edit. `block` is its
/// place in the grid of `remains`.
Unbaked take_out(const Imprint& imprint, const Samples& now, const Window& block, const Storage& storage,
                 const Remains& remains);

}  // namespace pathground
