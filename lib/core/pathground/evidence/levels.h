#pragma once

#include <functional>

#include "pathground/core/grid.h"
#include "pathground/core/storage.h"

/// What the evidence about edits is drawn from. docs/history.md gives the rules in words.
namespace pathground {

/// A window of ground, in metres. `before` and `after` are unknown wherever the bake changed nothing.
struct Levels {
    Heights before, after, now;
};

/// How far heights may differ without anyone having edited them, in metres.
struct Precision {
    double step = 0;       ///< Between two heights that can be stored.
    double tolerance = 0;  ///< What an engine's import and export may move a height by.

    bool is_fine = false;  ///< The samples are floats.

    double noise() const { return std::max(step, tolerance / 2); }
};

/// How far, in samples, an engine may move a height by rounding it again. Engines keep unsigned 16 bits, and
/// a map in steps of whole metres is an elevation model that none has touched.
inline double rerounding(const Storage& storage) {
    return storage.type == SampleType::uint16 && storage.scale < 1 ? 2 : 0;
}

inline Precision precision_of(const Storage& storage) {
    constexpr double float_step = 0x1p-13;  // Of a Float32 up to 2,048 m.
    return {is_whole(storage.type) ? storage.scale : float_step,
            rerounding(storage) * storage.scale * (1 + 1e-6), !is_whole(storage.type)};
}

/// One step along a row, a column and each diagonal.
inline constexpr std::array<std::array<int, 2>, 4> directions{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};

/// Bends are measured between texels this far apart. The short strides tell a road from a smooth hill, and
/// the long ones tell it from noise.
inline constexpr std::array<int, 4> strides{1, 2, 4, 8};

/// Calls `visit(k, a, b)` for each pair of texels that lie `strides[k]` to either side of `texel`. All three
/// are indices into `window`.
template <class Visit>
void each_stencil(const Window& window, size_t texel, Visit&& visit) {
    const int col = static_cast<int>(texel) % window.width, row = static_cast<int>(texel) / window.width;
    const int room = std::min({col, row, window.width - 1 - col, window.height - 1 - row});
    for (size_t k = 0; k < strides.size() && strides[k] <= room; ++k)
        for (const auto& [cols, rows] : directions) {
            const auto offset = static_cast<size_t>(std::abs(strides[k] * (cols + rows * window.width)));
            visit(k, texel - offset, texel + offset);
        }
}

/// Calls `visit(neighbour)` for the eight round a texel that is not on the window's rim.
template <class Visit>
void each_neighbour(const Window& window, size_t texel, Visit&& visit) {
    const auto width = static_cast<size_t>(window.width);
    for (const size_t offset : {size_t{1}, width - 1, width, width + 1}) {
        visit(texel - offset);
        visit(texel + offset);
    }
}

/// Grows `texels` from its first to all that connect to it. `claim(texel)` must say yes only once for each.
template <class Claim>
void flood(const Window& window, std::vector<size_t>& texels, Claim&& claim) {
    for (size_t next = 0; next < texels.size(); ++next)
        each_neighbour(window, texels[next], [&](size_t neighbour) {
            if (claim(neighbour)) texels.push_back(neighbour);
        });
}

}  // namespace pathground
