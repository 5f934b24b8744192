#pragma once

#include <set>
#include <span>

#include "pathground/core/grid.h"

namespace pathground {

/// Collects the tiles that hold a changed texel, or share a cell with one.
class ChangeFinder {
public:
    /// `terrains` are their windows in the ground, of which only those near `area` are looked at.
    ChangeFinder(std::span<const Window> terrains, int tile, const Window& area);

    /// Notes the texels of `area` for which `changed(col, row)` is true.
    template <class Changed>
    void scan(Changed&& changed) {
        for (int row = area_.row; row < area_.end_row(); ++row)
            for (int col = area_.col; col < area_.end_col(); ++col) {
                const int first = col;
                while (col < area_.end_col() && changed(col, row)) ++col;
                if (col > first) add({first, row, col - first, 1});
            }
    }

    std::set<ChangedTile> found;

private:
    void add(const Window& run);

    struct Terrain {
        size_t id;
        Tiling tiles;
        Window noted;  // The tiles that were noted last, to skip runs inside them.
    };
    Window area_;
    std::vector<Terrain> terrains_;
};

}  // namespace pathground
