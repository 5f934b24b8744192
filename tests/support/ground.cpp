#include "support/ground.h"

#include "pathground/ground/shapes.h"
#include "pathground/verify/clearance.h"

namespace pathground::test {

Heights make_ground(const Grid& grid, const Surface& surface, const Storage& storage) {
    const Rounder rounder(storage);
    Heights heights(grid.window());
    for (int row = 0; row < grid.rows; ++row)
        for (int col = 0; col < grid.cols; ++col) {
            const double height = surface(grid.place(col, row));
            heights(col, row) = known(height) ? rounder.height(height, Rounding::nearest) : unknown;
        }
    return heights;
}

double height_at(const Grid& grid, const Heights& heights, Vec2 place) {
    return bilinear(grid, place, heights);
}

Heights conformed(std::span<const Footprint> footprints, const Grid& grid, const Heights& base, double bed,
                  const Storage& storage, int tile) {
    return conform_in_tiles(Scene(footprints, grid), grid.window(), base, bed, storage, tile).stored;
}

double clearance(std::span<const Footprint> footprints, const Grid& grid, const Heights& ground) {
    double least = infinity;
    for (const auto& [key, found] : Gauge(footprints, grid).measure(grid.window(), ground).clearances)
        if (key.second == Exemption::none) least = std::min(least, found.metres);
    return least;
}

Footprint strip(const std::vector<std::array<Vec3, 2>>& sections, const Earthworks& earthworks) {
    Footprint footprint{"strip",      "road",     "asphalt",
                        Role::ground, earthworks, length(plan(sections[0][0] - sections[0][1]))};
    for (const auto& section : sections)
        footprint.vertices.insert(footprint.vertices.end(), section.begin(), section.end());
    for (uint32_t i = 2; i < footprint.vertices.size(); i += 2) {
        footprint.add_triangle(i - 1, i + 1, i);
        footprint.add_triangle(i - 1, i, i - 2);
    }
    return footprint;
}

std::vector<Footprint> random_footprints(Random& random, const Box& area, double level) {
    std::vector<Footprint> footprints;
    for (size_t count = 1 + random.below(4); count > 0; --count) {
        Tier tier;
        const double falloff = random.between(1, 12);
        tier.earthworks = {random.between(0, 3), falloff, falloff * random.between(1, 4),
                           random.between(0.3, 2), random.between(0.3, 2)};
        Vec3 at{random.between(area.low.x, area.high.x), random.between(area.low.y, area.high.y),
                level + random.between(-4, 4)};
        if (random.below(4) == 0) {
            std::vector<double> ring(3 + random.below(6));
            for (double& height : ring) height = at.z + random.between(-1.5, 1.5);
            footprints.push_back(disc_footprint("disc", at, random.between(1, 12), tier, ring));
            continue;
        }
        std::vector<std::array<Vec3, 2>> sections;
        double angle = random.between(0, 2 * pi);
        const double half_width = random.between(0.2, 6);
        for (size_t steps = 2 + random.below(8); steps > 0; --steps) {
            const Vec3 wing =
                at_height(left_of(heading(angle)), std::tan(radians(random.between(-35, 35)))) * half_width;
            sections.push_back({at + wing, at - wing});
            angle += random.between(-0.4, 0.4);
            const double run = random.between(0.5, 12);
            at = at + at_height(heading(angle), random.between(-0.3, 0.3)) * run;
        }
        footprints.push_back(strip(sections, tier.earthworks));
        if (random.below(6) == 0) footprints.back().role = Role::bridge;
    }
    return footprints;
}

double largest_step(const Heights& heights, const Window& window) {
    double largest = 0;
    for (int row = window.row; row < window.end_row(); ++row)
        for (int col = window.col; col < window.end_col(); ++col)
            largest = std::max({largest, std::abs(heights(col + 1, row) - heights(col, row)),
                                std::abs(heights(col, row + 1) - heights(col, row))});
    return largest;
}

Site site_on(const Grid& grid, const Heights& base, const Storage& storage) {
    const auto sample = [grid, &base](std::span<const Vec2> places) {
        std::vector<double> heights;
        for (const Vec2 p : places)
            heights.push_back(grid.box().contains(p) ? height_at(grid, base, p) : unknown);
        return heights;
    };
    return {grid, storage, 0.05, sample};
}

}  // namespace pathground::test
