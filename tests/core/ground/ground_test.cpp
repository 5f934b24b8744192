#include "pathground/ground/ground.h"

#include "pathground/ground/shapes.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/networks.h"

namespace pathground::test {
namespace {

const Grid grid{257, 100};

/// Two terrains that share column 128.
Ground two_terrains(const Heights& whole) {
    std::vector terrains{Heights({0, 0, 129, 100}), Heights({128, 0, 129, 100})};
    for (Heights& terrain : terrains) paste(whole, terrain);
    return Ground(terrains, {.tile = 32});
}

Heights joined(const Ground& ground) {
    Heights whole(grid.window());
    for (const size_t terrain : {0U, 1U}) paste(ground.heights(terrain), whole);
    return whole;
}

}  // namespace

TEST_CASE("a ground with no terrain is not present, and does nothing", "[ground]") {
    Ground ground;
    const std::vector footprints{edge_footprint("a", {0, 0, 1}, {9, 0, 1}, {})};
    CHECK_FALSE(ground.present());
    CHECK_FALSE(ground.stale());
    CHECK(ground.conform(footprints, footprints).empty());
    CHECK_FALSE(known(ground.height({1, 1})));
}

TEST_CASE(
    "dragging, adding and deleting footprints equals a bake from scratch, and names the tiles that changed",
    "[ground]") {
    const Heights base = make_ground(grid, hills);
    Ground ground = two_terrains(base);
    Random random(5);
    std::vector<Footprint> all;
    for (int step = 0; step < 30; ++step) {
        CAPTURE(step);
        const Heights before = joined(ground);
        std::vector<Footprint> changed = random_footprints(random, grid.box(), 55);
        const std::string name = std::to_string(random.below(4));
        for (Footprint& footprint : changed) footprint.name = name;
        std::erase_if(all, [&](const Footprint& footprint) { return footprint.name == name; });
        if (random.below(4) > 0) all.insert(all.end(), changed.begin(), changed.end());
        const Ground::Tiles tiles = ground.conform(changed, all);
        const Heights after = joined(ground);
        REQUIRE(same(after, conformed(all, grid, base)));

        Ground::Tiles expected;
        for (size_t terrain = 0; terrain < 2; ++terrain) {
            const Tiling tiling{ground.heights(terrain).window, 32, 32};
            for (size_t i = 0; i < tiling.count(); ++i) {
                Heights was(overlap(grid.window(), tiling[i].grown(1))), is = was;
                paste(before, was);
                paste(after, is);
                if (!same(was, is)) expected.insert({terrain, tiling[i].moved(-tiling.whole.col, 0)});
            }
        }
        REQUIRE((tiles == expected));
    }
    CHECK_FALSE(ground.stale());
    CHECK_THAT(ground.base_height({100.5, 50}), near(height_at(grid, base, {100.5, 50}), 1e-12));
    ground.restore();
    CHECK(same(joined(ground), base));
}

TEST_CASE("sculpting makes a ground stale, settling takes it into the base, and restoring keeps it",
          "[ground]") {
    Heights base = make_ground(grid, [](Vec2) { return 10; });
    Ground ground = two_terrains(base);
    const std::vector all{edge_footprint("a", {20, 50, 12.05}, {230, 50, 12.05}, {})};
    ground.conform(all, all);
    ground.heights(0)(60, 50) += 3;
    base(60, 50) += 3;
    CHECK(ground.stale());
    CHECK(ground.base_height({60, 50}) == 13);
    CHECK(ground.settle(all).size() == 1);
    CHECK_FALSE(ground.stale());
    CHECK(ground.height({60, 50}) == 12);
    ground.restore();
    CHECK(same(joined(ground), base));
}

TEST_CASE("a hollow that brings an embankment down to the old ground stays whole", "[ground]") {
    Heights base = make_ground(grid, [](Vec2) { return 10; });
    Ground ground = two_terrains(base);
    const std::vector all{edge_footprint("a", {20, 50, 12.05}, {230, 50, 12.05}, {})};
    ground.conform(all, all);
    for (const auto& [col, depth] : {std::pair(59, 1.5), std::pair(60, 2.0), std::pair(61, 2.5)}) {
        ground.heights(0)(col, 50) -= depth;
        base(col, 50) -= depth;
    }
    REQUIRE(ground.height({60, 50}) == 10);
    CHECK(ground.base_height({60, 50}) == 8);
    ground.restore();
    CHECK(same(joined(ground), base));
}

TEST_CASE("the library and the command line bake the same heights", "[ground]") {
    const Scratch scratch;
    write_small_world();
    const Heights base = make_ground(grid, hills);
    write_raster("in.tif", {base});
    succeed("conform in.tif roads.json out.tif");
    Ground ground = two_terrains(base);
    const std::vector<Footprint> all =
        design(network_from(read_file("roads.json")), ground.site()).footprints;
    ground.conform(all, all);
    CHECK(same(joined(ground), read_raster("out.tif").samples));
}

}  // namespace pathground::test
