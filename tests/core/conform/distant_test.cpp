#include <fmt/format.h>

#include "pathground/conform/conform.h"
#include "pathground/ground/ground.h"
#include "support/catch.h"
#include "support/networks.h"
#include "support/reference.h"

namespace pathground::test {
namespace {

/// The least height of the shown surfaces over a terrain that is drawn from every `stride`-th sample, at many
/// places.
double sampled_clearance(std::span<const Footprint> footprints, const Grid& grid, const Heights& terrain,
                         int stride, Random& random) {
    const Window& window = terrain.window;
    Heights coarse({0, 0, (window.width - 1) / stride + 1, (window.height - 1) / stride + 1});
    for (int row = 0; row < coarse.window.height; ++row)
        for (int col = 0; col < coarse.window.width; ++col)
            coarse(col, row) = terrain(window.col + col * stride, window.row + row * stride);
    double least = infinity;
    for (const Footprint& footprint : footprints)
        for (const auto& [a, b, c] : is_shown(footprint.role) ? footprint.triangles : std::vector<Triangle>{})
            for (const double inward : {0.0, random.between(0, 1)}) {
                const Vec3 p = mix(mix(footprint.vertices[a], footprint.vertices[b], random.between(0, 1)),
                                   footprint.vertices[c], inward);
                const Vec2 texel =
                    (grid.texel(plan(p)) - Vec2{1.0 * window.col, 1.0 * window.row}) * (1.0 / stride);
                if (!Box{{}, {coarse.window.width - 1.001, coarse.window.height - 1.001}}.contains(texel))
                    continue;
                for (const bool is_main : {false, true})
                    least = std::min(least, p.z - triangulated_height(coarse, texel, is_main));
            }
    return least;
}

Network crossing_roads(Random& random, int lod) {
    const Settings settings = parse_settings(
        fmt::format(R"({{"tiers": {{"road": {{"lod": {}, "crown": {}, "verge_left": [
        {{"width": 0, "rise": {}, "material": "kerb"}}, {{"width": {}, "rise": {}, "material": "pavement"}}, {{"width": 1, "rise": {}}}]}}}}}})",
                    lod, random.between(0, 0.05), random.between(-0.2, 0.3), random.between(0.2, 4),
                    random.between(-0.3, 0.3), random.between(-0.5, 0.5)));
    const auto any = [&] { return random.between(20, 180); };
    return parse_roads(
        fmt::format(
            R"({{"roads": [{{"spline": true, "bridge": [0, 1, 0, 0], "points": [[-5, {}], [70, {}], [110, {}], [205, {}]]}},
        {{"points": [[{}, -5], [{}, 100], [{}, 205]]}}]}})",
            any(), any(), any(), any(), any(), any(), any()),
        settings);
}

}  // namespace

TEST_CASE("the promise holds at every level, with any cross-section, storage and tiling", "[distant]") {
    const Grid grid{135, 135, {1.5, 1.5}};
    for (uint64_t seed = 1; seed <= 12; ++seed) {
        CAPTURE(seed);
        Random random(seed), twin(seed);
        const int lod = static_cast<int>(seed % 4) + 1;
        const Storage storage = seed % 3 == 0 ? Storage{SampleType::uint16, 600.0 / 65535} : Storage{};
        const Heights base = make_ground(
            grid,
            [&](Vec2 p) { return 80 + 0.15 * p.x + 7 * std::sin(p.y / 23 + static_cast<double>(seed)); },
            storage);
        // Two terrains whose first samples lie on no common lattice.
        std::vector<Heights> terrains{Heights({0, 0, 68, 135}), Heights({67, 0, 68, 135})};
        for (Heights& terrain : terrains) paste(base, terrain);
        Ground ground(terrains, {.cell = grid.cell, .storage = storage, .tile = 48}), plain = ground;
        Ground untiled(terrains, {.cell = grid.cell, .storage = storage, .tile = 256});
        const Network network = crossing_roads(random, lod);
        ground.conform(network);
        untiled.conform(network);
        plain.conform(crossing_roads(twin, 0));
        for (size_t id = 0; id < terrains.size(); ++id) {
            const std::vector<double>&lowered = ground.heights(id).values, &before = plain.heights(id).values;
            CHECK((lowered == untiled.heights(id).values));
            CHECK(std::equal(lowered.begin(), lowered.end(), before.begin(), std::less_equal<>()));
            for (int level = 0; level <= lod; ++level)
                CHECK(sampled_clearance(ground.footprints(), grid, ground.heights(id), 1 << level, random) >
                      0.05 - 1e-6);
        }
        for (int row = 0; row < grid.rows; ++row)
            CHECK(ground.heights(0)(67, row) == ground.heights(1)(67, row));
    }
}

TEST_CASE("a cut is set back evenly, and its edges stay in touch", "[distant]") {
    const Baked baked =
        bake_in_memory(R"({"roads": [{"lod": 3, "points": [[-20, 40, 50], [320, 176, 50]]}]})", {301, 221},
                       [](Vec2 p) { return 50 + 0.5 * (p.y - 48 - 0.4 * p.x); });
    const Vec2 ahead = unit({1, 0.4});
    for (const double out : {3.5, 8.0, 14.0, 20.0, 26.0}) {
        Box range;  // In x.
        for (int step = 80; step < 240; ++step)
            range.add(Vec2{
                height_at(baked.grid, baked.ground, Vec2{-20, 40} + ahead * step + left_of(ahead) * out), 0});
        CHECK(range.high.x - range.low.x < 0.06);
        if (out < 10) CHECK_THAT(range.low.x, near(49.95, 0.01));
    }
}

}  // namespace pathground::test
