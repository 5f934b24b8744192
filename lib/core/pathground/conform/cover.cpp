#include "pathground/conform/cover.h"

namespace pathground {
namespace {

/// Calls `visit(col, row, height)` for each texel of `window` that lies under the facet.
template <class Visit>
void each_texel(const Facet& facet, const Window& window, Visit&& visit) {
    const auto& corners = facet.corners;
    const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    const int last_row = std::min(window.end_row() - 1, floor_int(bottom));
    for (int row = std::max(window.row, ceil_int(top)); row <= last_row; ++row) {
        const auto span = slice(corners, row);
        if (!span) continue;
        const auto [enter, leave] = *span;
        const double slope = leave.x > enter.x ? (leave.y - enter.y) / (leave.x - enter.x) : 0;
        const int last_col = std::min(window.end_col() - 1, floor_int(leave.x));
        for (int col = std::max(window.col, ceil_int(enter.x)); col <= last_col; ++col)
            visit(col, row, enter.y + (col - enter.x) * slope);
    }
}

}  // namespace

Cover cover(std::span<const Facet> facets, const Window& window) {
    Cover result{Marks(window), Heights(window, infinity)};
    for (const Facet& facet : facets) {
        const Role role = facet.footprint->role;
        const uint8_t bits = role == Role::protect ? mark::locked
                             : role == Role::ground || role == Role::ditch
                                 ? mark::hidden | mark::tight | mark::held
                                 : mark::hidden | mark::tight;
        each_texel(facet, window, [&](int col, int row, double height) {
            result.marks(col, row) |= bits;
            if (role != Role::protect) result.surface(col, row) = std::min(result.surface(col, row), height);
        });
    }
    return result;
}

}  // namespace pathground
