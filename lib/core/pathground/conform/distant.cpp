#include "pathground/conform/distant.h"

#include "pathground/conform/lower.h"
#include "pathground/core/storage.h"

namespace pathground {
namespace {

/// Metres of a shortfall that all the corners share before a high one takes more.
constexpr double even_share = 0.08;
/// Metres over the road's own plane from which a corner is high.
constexpr double high_corner = 0.3;

/// How far each sample of a coarse grid must sink: in all, and of that, together with the road beside it.
struct Demands {
    Heights whole, even;
};

/// The rise of a facet per column and per row. A sliver's says little, so it is limited to what its corners
/// span.
Vec2 gradient_of(const Facet& facet) {
    const auto& [a, b, c] = facet.corners;
    const Vec3 normal = cross(b - a, c - a);
    const Vec2 gradient = normal.z != 0 ? plan(normal) * (-1 / normal.z) : Vec2{};
    double steepest = 0;
    for (const Vec3 side : {b - a, c - b, a - c})
        steepest = std::max(steepest, std::abs(side.z) / std::max(length(plan(side)), 1e-3));
    return length(gradient) > 2 * steepest ? unit(gradient) * (2 * steepest) : gradient;
}

void add_demand(const Contact& contact, Vec2 gradient, const Heights& ground, double bed, double floor,
                Demands& demands) {
    const double surface = contact.at.z - bed, shortfall = contact.ground(ground) - surface;
    if (shortfall <= height_noise) return;
    const auto width = static_cast<size_t>(ground.window.width);
    Sinks excess{};
    double mean_excess = 0;
    for (size_t i = 0; i < contact.count; ++i) {
        const size_t col = contact.corner[i] % width, row = contact.corner[i] / width;
        const Vec2 place{ground.window.col + static_cast<double>(col),
                         ground.window.row + static_cast<double>(row)};
        excess[i] = std::max(0.0, ground.values[contact.corner[i]] - surface -
                                      dot(gradient, place - plan(contact.at)) - high_corner);
        mean_excess += contact.weight[i] * excess[i];
    }
    const double of_excess = std::clamp(shortfall - even_share, 0.0, mean_excess),
                 even = shortfall - of_excess;
    Sinks sinks{};
    for (size_t i = 0; i < contact.count; ++i)
        sinks[i] = even + (of_excess > 0 ? excess[i] * of_excess / mean_excess : 0);
    spill_over(contact, ground, floor, surface, infinity, sinks);
    for (size_t i = 0; i < contact.count; ++i) {
        const size_t corner = contact.corner[i];
        demands.whole.values[corner] = std::max(demands.whole.values[corner], sinks[i]);
        demands.even.values[corner] = std::max(demands.even.values[corner], std::min(even, sinks[i]));
    }
}

Demands demands_on(const CoarseGrid& coarse, int level, std::span<const Facet> facets, double bed,
                   double floor, Marks& marks, const Heights& heights) {
    const Heights ground = subsampled(heights, coarse);
    Marks coarse_marks = subsampled(marks, coarse);
    const Window& window = ground.window;
    Demands demands{Heights(window, 0), Heights(window, 0)};
    for (Facet facet : facets) {
        if (facet.footprint->lod < level || !is_shown(facet.footprint->role)) continue;
        for (Vec3& corner : facet.corners) corner = at_height(coarse.sample(plan(corner)), corner.z);
        const Vec2 gradient = gradient_of(facet);
        for (size_t side = 0; side < 3; ++side)
            each_contact(facet, side, window, [&](const Contact& contact) {
                if (!known(contact.ground(ground)) || is_locked(contact, coarse_marks)) return;
                for (size_t i = 0; i < contact.count; ++i)
                    coarse_marks.values[contact.corner[i]] |= mark::tight;
                add_demand(contact, gradient, ground, bed, floor, demands);
            });
    }
    for (int row = window.row; row < window.end_row(); ++row)
        for (int col = window.col; col < window.end_col(); ++col)
            marks(coarse.col_of(col), coarse.row_of(row)) = coarse_marks(col, row);
    return demands;
}

/// The share of a sample's sink that each texel round it takes.
Heights dish_of(int radius) {
    Heights dish(Window{0, 0, 1, 1}.grown(radius));
    for (int row = -radius; row <= radius; ++row)
        for (int col = -radius; col <= radius; ++col)
            dish(col, row) = 1 - smoothstep(length(Vec2{1.0 * col, 1.0 * row}) / radius);
    return dish;
}

void spread(const Demands& demands, const CoarseGrid& coarse, const Heights& dish, const Heights& heights,
            Heights& lowered) {
    const Window& window = demands.whole.window;
    for (int sample_row = window.row; sample_row < window.end_row(); ++sample_row)
        for (int sample_col = window.col; sample_col < window.end_col(); ++sample_col) {
            const double whole = demands.whole(sample_col, sample_row),
                         even = demands.even(sample_col, sample_row);
            if (whole <= 0) continue;
            const int centre_col = coarse.col_of(sample_col), centre_row = coarse.row_of(sample_row);
            // A high sample's dish stops at its own new height, and so spares the road below it.
            const double level = heights(centre_col, centre_row) - whole;
            const Window near = overlap(heights.window, dish.window.moved(centre_col, centre_row));
            for (int row = near.row; row < near.end_row(); ++row)
                for (int col = near.col; col < near.end_col(); ++col) {
                    const double share = dish(col - centre_col, row - centre_row), height = heights(col, row);
                    const double wanted =
                        std::min(height - even * share, std::max(height - whole * share, level));
                    lowered(col, row) = std::min(lowered(col, row), wanted);
                }
        }
}

}  // namespace

void lower_for_distance(std::span<const Facet> facets, std::span<const Window> terrains, double bed,
                        double floor, Marks& marks, Heights& heights) {
    int lod = 0;
    for (const Facet& facet : facets) lod = std::max(lod, facet.footprint->lod);
    Heights lowered = heights;
    for (int level = 1; level <= lod; ++level) {
        const Heights dish = dish_of(lod_spread(level));
        for (const Window& terrain : terrains)
            for (const CoarseGrid& coarse : overlap(terrain, heights.window).empty()
                                                ? std::vector<CoarseGrid>{}
                                                : coarse_grids(terrain, level))
                if (!coarse.within(heights.window).empty())
                    spread(demands_on(coarse, level, facets, bed, floor, marks, heights), coarse, dish,
                           heights, lowered);
    }
    for (size_t i = 0; i < heights.values.size(); ++i)
        if (lowered.values[i] < heights.values[i] && (marks.values[i] & mark::locked) == 0)
            heights.values[i] = std::max(lowered.values[i], std::min(floor, heights.values[i]));
}

}  // namespace pathground
