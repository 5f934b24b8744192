#include "pathground/conform/measure.h"

#include <map>

#include "pathground/conform/contacts.h"

namespace pathground {
namespace {

void measure_texels(const Grid& grid, const Window& window, const Cover& cover, const Heights& base,
                    const Heights& ground, Measures& result) {
    const auto rise = [&](int col, int row, int next_col, int next_row) {
        if (!ground.window.contains(next_col, next_row)) return 0.0;
        const bool under_road = (cover.marks(next_col, next_row) & mark::tight) != 0;
        const double step = std::abs(ground(next_col, next_row) - ground(col, row));
        return under_road && known(step) ? step : 0.0;
    };
    Vec2 steepest;
    for (int row = window.row; row < window.end_row(); ++row) {
        const double* before = &base(window.col, row);
        const double* after = &ground(window.col, row);
        const uint8_t* marks = &cover.marks(window.col, row);
        for (int i = 0; i < window.width; ++i) {
            const double change = after[i] - before[i];
            if (change > 0 || change < 0) {
                ++result.changed_texels;
                result.fill += std::max(change, 0.0);
                result.cut -= std::min(change, 0.0);
            }
            if ((marks[i] & mark::tight) == 0 || !known(change)) continue;
            const int col = window.col + i;
            steepest = {std::max(steepest.x, rise(col, row, col + 1, row)),
                        std::max(steepest.y, rise(col, row, col, row + 1))};
            if ((marks[i] & mark::hidden) != 0 && (marks[i] & mark::locked) == 0)
                result.clearance = std::min(result.clearance, cover.surface(col, row) - after[i]);
        }
    }
    result.cut *= grid.cell.x * grid.cell.y;
    result.fill *= grid.cell.x * grid.cell.y;
    result.steepest = length(grid.texel(steepest));
}

std::vector<Extreme> by_place(const std::map<const Footprint*, Extreme>& found) {
    std::vector<Extreme> extremes;
    for (const auto& entry : found) extremes.push_back(entry.second);
    std::sort(extremes.begin(), extremes.end(),
              [](auto a, auto b) { return std::tie(a.at, a.value) < std::tie(b.at, b.value); });
    return extremes;
}

}  // namespace

void Measures::add(const Measures& other) {
    changed_texels += other.changed_texels;
    cut += other.cut;
    fill += other.fill;
    clearance = std::min(clearance, other.clearance);
    steepest = std::max(steepest, other.steepest);
    edge_gap = std::max(edge_gap, other.edge_gap);
    floating.insert(floating.end(), other.floating.begin(), other.floating.end());
    trespasses.insert(trespasses.end(), other.trespasses.begin(), other.trespasses.end());
}

Measures measure(std::span<const Facet> facets, const Grid& grid, const Window& window, const Cover& cover,
                 const Heights& base, const Heights& ground, double usual_gap) {
    Measures result;
    std::map<const Footprint*, Extreme> floating, trespasses;
    measure_texels(grid, window, cover, base, ground, result);
    for (const Facet& facet : facets)
        for (size_t side = 0; side < 3; ++side) {
            const Role role = facet.footprint->role;
            if (role == Role::protect) continue;
            const bool meets_ground = role == Role::ground && facet.sides.on_outline(side);
            each_contact(facet, side, ground.window, [&](const Contact& contact) {
                const Vec3& at = contact.at;
                // Rounding may put a contact a hair outside the ground's first row or column.
                if (!window.contains(std::max(0, floor_int(at.x)), std::max(0, floor_int(at.y)))) return;
                const double gap = at.z - contact.ground(ground);
                if (!known(gap)) return;
                const Vec2 place{at.x * grid.cell.x, at.y * grid.cell.y};
                if (is_locked(contact, cover.marks)) {
                    if (role == Role::ground || gap < 0)
                        trespasses[facet.footprint].offer({std::abs(gap), place});
                    return;
                }
                result.clearance = std::min(result.clearance, gap);
                if (!meets_ground) return;
                result.edge_gap = std::max(result.edge_gap, gap);
                if (gap > usual_gap) floating[facet.footprint].offer({gap, place});
            });
        }
    result.floating = by_place(floating);
    result.trespasses = by_place(trespasses);
    return result;
}

}  // namespace pathground
