#pragma once

#include <cstddef>
#include <vector>

#include "pathground/core/geometry.h"

namespace pathground {

/// A rectangle of texels.
struct Window {
    int col = 0, row = 0, width = 0, height = 0;

    int end_col() const { return col + width; }
    int end_row() const { return row + height; }
    bool empty() const { return width <= 0 || height <= 0; }
    size_t size() const { return empty() ? 0 : static_cast<size_t>(width) * static_cast<size_t>(height); }
    bool contains(int c, int r) const { return c >= col && c < end_col() && r >= row && r < end_row(); }
    size_t index(int c, int r) const {
        return static_cast<size_t>(r - row) * static_cast<size_t>(width) + static_cast<size_t>(c - col);
    }
    Window grown(int margin) const {
        return {col - margin, row - margin, width + 2 * margin, height + 2 * margin};
    }
    Window moved(int cols, int rows) const { return {col + cols, row + rows, width, height}; }
    friend auto operator<=>(const Window&, const Window&) = default;
};

inline Window overlap(const Window& a, const Window& b) {
    const int col = std::max(a.col, b.col), row = std::max(a.row, b.row);
    return {col, row, std::max(0, std::min(a.end_col(), b.end_col()) - col),
            std::max(0, std::min(a.end_row(), b.end_row()) - row)};
}

/// The smallest window that holds both.
inline Window hull(const Window& a, const Window& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    const int col = std::min(a.col, b.col), row = std::min(a.row, b.row);
    return {col, row, std::max(a.end_col(), b.end_col()) - col, std::max(a.end_row(), b.end_row()) - row};
}

/// A part of a terrain whose drawn ground and collision an engine must rebuild.
struct ChangedTile {
    size_t terrain = 0;
    Window window;  ///< In the terrain's own texels.

    friend auto operator<=>(const ChangedTile&, const ChangedTile&) = default;
};

/// A window cut into tiles, numbered row by row. The last of each row and column may be smaller.
struct Tiling {
    Window whole;
    int tile_width = 0, tile_height = 0;

    int across() const { return (whole.width + tile_width - 1) / tile_width; }
    int down() const { return (whole.height + tile_height - 1) / tile_height; }
    size_t count() const { return static_cast<size_t>(across()) * static_cast<size_t>(down()); }
    size_t at(int col, int row) const {
        return Window{0, 0, across(), down()}.index((col - whole.col) / tile_width,
                                                    (row - whole.row) / tile_height);
    }
    Window operator[](size_t tile) const {
        const auto per_row = static_cast<size_t>(across());
        return overlap(whole,
                       {whole.col + static_cast<int>(tile % per_row) * tile_width,
                        whole.row + static_cast<int>(tile / per_row) * tile_height, tile_width, tile_height});
    }
    std::vector<size_t> touching(const Window& window) const {
        std::vector<size_t> tiles;
        const Window part = overlap(whole, window);
        if (part.empty()) return tiles;
        const size_t first = at(part.col, part.row), last = at(part.col, part.end_row() - 1);
        const size_t run = at(part.end_col() - 1, part.row) - first;
        for (size_t start = first; start <= last; start += static_cast<size_t>(across()))
            for (size_t tile = start; tile <= start + run; ++tile) tiles.push_back(tile);
        return tiles;
    }
};

/// The texels of a ground. Texel (col, row) stands at (col * cell.x, row * cell.y) in plan, in metres.
struct Grid {
    int cols = 0, rows = 0;
    Vec2 cell{1, 1};

    Window window() const { return {0, 0, cols, rows}; }
    Vec2 place(int col, int row) const { return {col * cell.x, row * cell.y}; }
    /// A place in plan as a fractional column and row.
    Vec2 texel(Vec2 p) const { return {p.x / cell.x, p.y / cell.y}; }
    Box box(const Window& w) const { return {place(w.col, w.row), place(w.end_col() - 1, w.end_row() - 1)}; }
    Box box() const { return box(window()); }
    /// The corners of every cell that `area` touches.
    Window around(const Box& area) const {
        if (area.empty()) return {};
        const Vec2 low = texel(area.low), high = texel(area.high);
        const int col = floor_int(low.x), row = floor_int(low.y);
        return overlap(window(), {col, row, ceil_int(high.x) - col + 1, ceil_int(high.y) - row + 1});
    }
};

/// Some of a terrain's samples, evenly spaced, as an engine draws them from afar.
struct CoarseGrid {
    int col = 0, row = 0;  ///< The texel of its first sample.
    int cols = 0, rows = 0;
    int col_step = 1, row_step = 1;

    /// A fractional column and row of the ground, as one of these samples.
    Vec2 sample(Vec2 texel) const { return {(texel.x - col) / col_step, (texel.y - row) / row_step}; }
    int col_of(int sample_col) const { return col + sample_col * col_step; }
    int row_of(int sample_row) const { return row + sample_row * row_step; }
    /// Its samples that lie in a window of the ground.
    Window within(const Window& texels) const {
        const Vec2 low = sample({1.0 * texels.col, 1.0 * texels.row}),
                   high = sample({texels.end_col() - 1.0, texels.end_row() - 1.0});
        return overlap({0, 0, cols, rows},
                       {ceil_int(low.x), ceil_int(low.y), floor_int(high.x) - ceil_int(low.x) + 1,
                        floor_int(high.y) - ceil_int(low.y) + 1});
    }
};

/// A terrain drawn from every 2^level-th sample. Where that leaves cells over, a narrower last column or row
/// reaches its border, as a grid of its own.
inline std::vector<CoarseGrid> coarse_grids(const Window& terrain, int level) {
    const auto runs = [stride = 1 << level](int first, int count) {
        const int whole = (count - 1) / stride, rest = (count - 1) % stride;
        return std::array{std::array{first, whole + 1, stride},
                          std::array{first + whole * stride, rest > 0 ? 2 : 0, rest}};
    };
    std::vector<CoarseGrid> grids;
    for (const auto& [row, rows, row_step] : runs(terrain.row, terrain.height))
        for (const auto& [col, cols, col_step] : runs(terrain.col, terrain.width))
            if (cols > 1 && rows > 1) grids.push_back({col, row, cols, rows, col_step, row_step});
    return grids;
}

/// A value for each texel of a window, row by row.
template <class T>
struct Tile {
    Window window;
    std::vector<T> values;

    Tile() = default;
    explicit Tile(const Window& area, T fill = T{}) : window(area), values(area.size(), fill) {}
    T& operator()(int col, int row) { return values[window.index(col, row)]; }
    const T& operator()(int col, int row) const { return values[window.index(col, row)]; }
};

/// Copies the texels that both tiles have, or only those of them in `only`.
template <class T>
void paste(const Tile<T>& from, Tile<T>& to, std::optional<Window> only = std::nullopt) {
    const Window part = overlap(only.value_or(from.window), overlap(from.window, to.window));
    if (part.empty()) return;
    for (int row = part.row; row < part.end_row(); ++row)
        std::copy_n(&from(part.col, row), part.width, &to(part.col, row));
}

/// The values that a coarse grid has in a tile, by its own columns and rows.
template <class T>
Tile<T> subsampled(const Tile<T>& tile, const CoarseGrid& coarse) {
    Tile<T> samples(coarse.within(tile.window));
    for (int row = samples.window.row; row < samples.window.end_row(); ++row)
        for (int col = samples.window.col; col < samples.window.end_col(); ++col)
            samples(col, row) = tile(coarse.col_of(col), coarse.row_of(row));
    return samples;
}

/// Metres, `unknown` where there is no data.
using Heights = Tile<double>;

/// The bilinear height at `p`, clamped at the grid's border; unknown if a texel that counts has no data.
/// `height(col, row)` reads one texel.
template <class Height>
double bilinear(const Grid& grid, Vec2 p, Height&& height) {
    const Vec2 texel = grid.texel(p);
    if (!known(texel.x) || !known(texel.y)) return unknown;
    const double x = std::clamp(texel.x, 0.0, grid.cols - 1.0), y = std::clamp(texel.y, 0.0, grid.rows - 1.0);
    const int col = floor_int(x), row = floor_int(y);
    const auto along = [&](int r) {
        return x > col ? mix<double>(height(col, r), height(col + 1, r), x - col) : height(col, r);
    };
    return y > row ? mix<double>(along(row), along(row + 1), y - row) : along(row);
}

}  // namespace pathground
