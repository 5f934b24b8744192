#include "pathground/core/hash.h"
#include "pathground/core/version.h"
#include "pathground/ground/ground.h"
#include "support/catch.h"
#include "support/ground.h"

namespace pathground::test {

// These hashes were recorded, so they show only that nothing has changed. If one fails by intent, record it
// anew. The last check then asks for a new `revision`, without which a re-bake would keep blocks of the old
// kind.
TEST_CASE("generated scenes bake to their recorded hashes, which make up the revision", "[conform]") {
    const std::tuple<worlds::Recipe, Storage, uint64_t> scenes[] = {
        {{1, 400, 1, 60, 3}, {}, 0x5f2f2ce17744a48a},
        {{2, 300, 4, 150, 8}, {SampleType::uint16, 1.0 / 64}, 0x4ded1aa5d40ad82a},
        {{3, 200, 10, 30, 12}, {}, 0x802dce7945a2d034}};
    std::vector<uint64_t> hashes;
    for (const auto& [recipe, storage, recorded] : scenes) {
        Ground ground({worlds::ground(recipe, recipe.grid().window())},
                      {.cell = recipe.grid().cell, .storage = storage});
        ground.conform(worlds::roads(recipe));
        hashes.push_back(hash_of(ground.heights(0).values));
        CHECK(hashes.back() == recorded);
    }

    // Bridges, discs and twisted strips, which no generated network has.
    const Grid grid{120, 90};
    Random random(4);
    uint64_t shapes = 0;
    for (int scene = 0; scene < 12; ++scene) {
        const Heights base = make_ground(grid, [](Vec2 p) { return 50 + 0.2 * p.x - 0.1 * p.y; });
        shapes = hash_of(conformed(random_footprints(random, grid.box(), 57), grid, base).values, shapes);
    }
    CHECK(shapes == 0x1122f5b0c8bee9d5);
    CHECK(hash_of(hashes, shapes) == revision);
}

}  // namespace pathground::test
