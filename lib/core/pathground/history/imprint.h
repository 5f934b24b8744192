#pragma once

#include <array>
#include <vector>

#include "pathground/core/samples.h"

namespace pathground {

/// The samples of one block that a bake changed, before and after.
struct Imprint {
    /// Texels to skip, then texels that changed, through the block row by row.
    using Run = std::array<uint32_t, 2>;

    std::vector<Run> runs;
    size_t texel_size = 1;
    Bytes before, after;

    size_t texels() const { return before.size() / texel_size; }
};

Imprint imprint_of(const Samples& before, const Samples& after);

/// Calls `visit(piece)` for each window of one row that the imprint covers in `block`, in order.
template <class Visit>
void each_piece(const Imprint& imprint, const Window& block, Visit&& visit) {
    int texel = 0;
    for (const auto& [skip, length] : imprint.runs) {
        texel += static_cast<int>(skip);
        for (const int end = texel + static_cast<int>(length); texel < end;) {
            const int col = texel % block.width;
            const Window piece{block.col + col, block.row + texel / block.width,
                               std::min(end - texel, block.width - col), 1};
            visit(piece);
            texel += piece.width;
        }
    }
}

/// Writes `values`, which are the imprint's `before` or `after`, over the texels of `samples` that it holds.
/// `block` is where the imprint lies in the grid of `samples`.
void overlay(const Imprint& imprint, ByteView values, const Window& block, Samples& samples);

/// As a restore file holds it. Nothing, if no texel changed.
Bytes pack_imprint(const Imprint& imprint);
Imprint unpack_imprint(ByteView packed, size_t block_texels, size_t texel_size);

}  // namespace pathground
