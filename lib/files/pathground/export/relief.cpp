#include "pathground/export/relief.h"

namespace pathground {

Tile<float> hillshade(const Tile<float>& heights, Vec2 spacing, Vec2 light) {
    // Earthworks are gentle beside hills, and read better a little steeper than they are.
    constexpr double exaggeration = 1.5;
    const Vec3 sun = at_height(unit(light), 1) * std::sqrt(0.5);
    Tile<float> shades = heights;
    const Window& window = heights.window;
    for (int row = window.row; row < window.end_row(); ++row)
        for (int col = window.col; col < window.end_col(); ++col) {
            const auto slope = [&](int across, int down) {
                const auto has = [&](int k) {
                    return window.contains(col + k * across, row + k * down) &&
                           known(heights(col + k * across, row + k * down));
                };
                const int back = has(-1) ? 1 : 0, on = has(1) ? 1 : 0;
                return exaggeration *
                       (heights(col + on * across, row + on * down) -
                        heights(col - back * across, row - back * down)) /
                       std::max(1, back + on);
            };
            if (!known(heights(col, row))) continue;
            const Vec3 normal{-slope(1, 0) / spacing.x, -slope(0, 1) / spacing.y, 1};
            shades(col, row) =
                static_cast<float>(0.12 + 0.88 * std::max(0.0, dot(normal, sun) / length(normal)));
        }
    return shades;
}

}  // namespace pathground
