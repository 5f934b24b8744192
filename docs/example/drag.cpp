// Drags a road across two terrains, as an editor would while the mouse moves.
#include <cstdio>

#include <pathground/ground/ground.h>
#include <pathground/ground/shapes.h>

using namespace pathground;

namespace {

Heights hillside(const Window& window) {
    Heights heights(window);
    for (int row = window.row; row < window.end_row(); ++row)
        for (int col = window.col; col < window.end_col(); ++col)
            heights(col, row) = static_cast<float>(20 + 0.1 * row + 3 * std::sin(col / 40.0));
    return heights;
}

}  // namespace

int main() try {
    // Two terrains of 257 x 257 samples, 1 m apart, that share column 256.
    const std::vector terrains{hillside({0, 0, 257, 257}), hillside({256, 0, 257, 257})};
    Ground ground(terrains);
    const Tier road = default_settings().tiers.at("road");
    const auto on_ground = [&](Vec2 place) { return at_height(place, ground.base_height(place) + 0.05); };

    for (int y = 60; y <= 200; y += 35) {
        const Vec3 end = on_ground({400, 1.0 * y});
        const std::vector all{edge_footprint("lane", on_ground({100, 120}), end, road),
                              disc_footprint("turn", end, 9, road)};
        // Both moved, so both are "changed". The ground remembers where each name lay before.
        const Ground::Tiles tiles = ground.conform(all, all);
        // An editor would now upload ground.heights(tile.terrain) within tile.window, for each tile.
        std::printf("end at y = %d: rebuild %zu tiles; the ground at the seam is %.2f m\n", y, tiles.size(),
                    ground.height({256, 120}));
        if (tiles.empty()) return 1;
    }

    ground.restore();
    const bool is_back =
        ground.heights(0).values == terrains[0].values && ground.heights(1).values == terrains[1].values;
    std::puts(is_back ? "every height is back" : "heights were lost");
    return is_back ? 0 : 1;
} catch (const std::exception& problem) {
    std::puts(problem.what());
    return 1;
}
