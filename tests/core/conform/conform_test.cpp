#include <hwy/targets.h>

#include "pathground/ground/shapes.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/reference.h"

namespace pathground::test {
namespace {

constexpr double bed = 0.05;
const Storage sixteen_bit{SampleType::uint16, 600.0 / 65535};

Tier tier(const char* name) { return default_settings().tiers.at(name); }

Heights level(const Grid& grid, double height, const Storage& storage = {}) {
    return make_ground(
        grid, [=](Vec2) { return height; }, storage);
}

}  // namespace

TEST_CASE("the kernel agrees with the plain reference", "[conform]") {
    // On the same outline it may differ only by its floats. Merging moves an outline by up to 2 cm, on slopes
    // of up to 2.
    const auto [merged, tolerance] = GENERATE(std::pair(true, 0.001), std::pair(false, 0.04));
    for (uint64_t seed = 0; seed < 25; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Grid grid{70, 61, {random.between(0.6, 1.6), random.between(0.6, 1.6)}};
        std::vector<Footprint> footprints = random_footprints(random, grid.box(), 50);
        for (Footprint& footprint : footprints) footprint.role = Role::ground;
        const double steepness = random.between(0, 0.8);
        const Heights base = make_ground(grid, [&](Vec2 p) { return hills(p) + steepness * (p.y - 30); });
        const Heights expected = reference_blend(footprints, grid, base, bed, merged);
        const Heights found = conform(Scene(footprints, grid), grid.window(), base, bed, {}).exact;
        const Scene scene(footprints, grid);
        for (int row = 0; row < grid.rows; ++row)
            for (int col = 0; col < grid.cols; ++col) {
                // Only the corners of cells under a surface may be lowered further.
                const bool may_sink = !scene.facets_in(grid.box(Window{col, row, 1, 1}.grown(1))).empty();
                const double error = found(col, row) - expected(col, row);
                if (error > tolerance || (error < -tolerance && !may_sink))
                    FAIL("off by " << error << " at " << col << ", " << row);
            }
        SUCCEED();
    }
}

TEST_CASE("a straight road keeps the promise and the edge-gap bound at any cell, bank, heading and grade",
          "[conform]") {
    for (uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        const double cell = random.between(0.5, 4), bank = random.between(-35, 35),
                     grade = random.between(-0.45, 0.45);
        const Vec2 way =
            heading(seed % 10 == 0 ? pi / 4 * static_cast<double>(seed / 10 % 8) : random.between(0, 2 * pi));
        CAPTURE(seed, cell, bank, grade);
        const int size = ceil_int(70 / cell);
        const Grid grid{size, size, {cell, cell}};
        const Storage storage = seed % 3 == 0 ? sixteen_bit : Storage{};
        Tier road = tier("road");
        road.width = random.between(cell * std::sqrt(2), 14);
        const Vec3 middle{35 + random.between(0, 1), 35, 200}, along = at_height(way, grade);
        const std::vector footprints{
            edge_footprint("road", middle - along * 90, middle + along * 90, road, bank)};
        const double base = 200 + random.between(-10, 10);
        const Heights ground = conformed(footprints, grid, level(grid, base, storage), bed, storage);
        REQUIRE(clearance(footprints, grid, ground) >= bed - 1e-7);

        const Vec3 wing = at_height(left_of(way), std::tan(radians(bank))) * (road.width / 2);
        double widest = 0;
        for (int step = -400; step <= 400; ++step)
            for (const Vec3& edge :
                 {middle + along * (step * 0.05) + wing, middle + along * (step * 0.05) - wing})
                for (const bool diagonal : {false, true})
                    widest = std::max(widest,
                                      edge.z - triangulated_height(ground, grid.texel(plan(edge)), diagonal));
        REQUIRE(widest <=
                bed + 0.75 * cell * std::tan(radians(std::abs(bank))) + 0.02 + Rounder(storage).step(200));
    }
}

TEST_CASE("twists, sags, rings and overlaps keep the promise", "[conform]") {
    for (uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Grid grid{40, 36, {random.between(0.5, 4), random.between(0.5, 4)}};
        const Storage storage = seed % 2 == 0 ? sixteen_bit : Storage{};
        const std::vector<Footprint> footprints = random_footprints(random, grid.box(), 55);
        const Heights base = make_ground(
            grid, [&](Vec2 p) { return hills(p) + random.between(0, 2); }, storage);
        const Conformed result = conform(Scene(footprints, grid), grid.window(), base, bed, storage);
        const double measured = clearance(footprints, grid, result.stored);
        REQUIRE(measured >= bed - 1e-7);
        REQUIRE_THAT(result.measures.clearance, near(measured, 1e-7));
        // And by a third way, which trusts neither: points at random.
        double sampled = infinity;
        for (int i = 0; i < 200; ++i) {
            const Vec2 texel{random.between(0, grid.cols - 1), random.between(0, grid.rows - 1)};
            for (const double surface :
                 surfaces_over(footprints, {texel.x * grid.cell.x, texel.y * grid.cell.y}))
                for (const bool diagonal : {false, true})
                    sampled =
                        std::min(sampled, surface - triangulated_height(result.stored, texel, diagonal));
        }
        REQUIRE(sampled >= measured - 1e-7);
    }
}

TEST_CASE("tile size, footprint order and instruction set change no bit", "[conform]") {
    for (uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Grid grid{131, 97, {0.9, 1.1}};
        std::vector<Footprint> footprints = random_footprints(random, grid.box(), 55);
        for (Footprint& more : random_footprints(random, grid.box(), 45))
            footprints.push_back(std::move(more));
        const Heights base = make_ground(grid, [](Vec2 p) {
            return distance(p, {60, 50}) < 6 ? unknown : hills(p) + 0.3 * p.y - 15;
        });
        const Heights whole = conformed(footprints, grid, base);
        REQUIRE_FALSE(same(whole, base));
        for (const int tile : {7, 33}) REQUIRE(same(conformed(footprints, grid, base, bed, {}, tile), whole));
        std::reverse(footprints.begin(), footprints.end());
        REQUIRE(same(conformed(footprints, grid, base), whole));
        for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
            hwy::DisableTargets(~targets);
            const Heights other = conformed(footprints, grid, base);
            hwy::DisableTargets(0);
            REQUIRE(same(other, whole));
        }
    }
}

TEST_CASE("a near trail never shadows a highway's shoulder", "[conform]") {
    Tier highway = tier("highway");
    highway.earthworks.shoulder = 8;
    const Grid grid{60, 60};
    // The highway's edge is at 26 and its shoulder ends at 34. The trail's shoulder starts at 33.25.
    const std::vector footprints{edge_footprint("highway", {-50, 20, 12}, {110, 20, 12}, highway),
                                 edge_footprint("trail", {-50, 35.5, 9}, {110, 35.5, 9}, tier("trail"))};
    const Heights ground = conformed(footprints, grid, level(grid, 10));
    for (int row = 27; row <= 33; ++row) CHECK_THAT(ground(30, row), near(12 - bed, 1e-4));
    CHECK_THAT(ground(30, 35), near(9 - bed, 1e-4));
}

TEST_CASE("points under a metre apart on a slope give no staircase", "[conform]") {
    std::vector<std::array<Vec3, 2>> sections;
    for (int i = -100; i < 300; ++i)
        sections.push_back({Vec3{0.3 * i, 23.5, 10 + 0.03 * i}, Vec3{0.3 * i, 16.5, 10 + 0.03 * i}});
    const Grid grid{200, 160, {0.25, 0.25}};
    const Heights ground = conformed(std::vector{strip(sections)}, grid,
                                     make_ground(grid, [](Vec2 p) { return 8 + 0.1 * p.x; }));
    double worst = 0;
    for (int row = 0; row < grid.rows; ++row)
        for (int col = 1; col < grid.cols; ++col)
            worst = std::max(worst, std::abs(ground(col, row) - ground(col - 1, row) - 0.025));
    CHECK(worst < 0.002);
}

TEST_CASE("a shoulder wider than a tile is not cut off", "[conform]") {
    Tier wide = tier("road");
    wide.earthworks.shoulder = 70;
    const Grid grid{40, 140};
    const Heights ground = conformed(std::vector{edge_footprint("road", {-200, 5, 12}, {200, 5, 12}, wide)},
                                     grid, level(grid, 10), bed, {}, 16);
    CHECK_THAT(ground(20, 78), near(12 - bed, 1e-4));
    CHECK(ground(20, 83) < 11.5);
    CHECK(ground(20, 95) == 10);
}

TEST_CASE("an 8 m embankment widens to near its fill slope", "[conform]") {
    const Grid grid{40, 120};
    const Heights ground =
        conformed(std::vector{edge_footprint("road", {-100, 60, 18}, {140, 60, 18}, tier("road"))}, grid,
                  level(grid, 10));
    CHECK_THAT(largest_step(ground, {20, 0, 1, 118}), near(0.67, 0.2));
    CHECK(ground(20, 60 + 5 + 11) > 10.3);  // Past the plain falloff.
}

TEST_CASE("switchback legs 20 m apart on a 45% slope leave no cliff", "[conform]") {
    const Grid grid{80, 90};
    const Heights base = make_ground(grid, [](Vec2 p) { return 100 + 0.45 * p.y; });
    const std::vector footprints{edge_footprint("low", {-60, 35, 113}, {140, 35, 113}, tier("road")),
                                 edge_footprint("high", {-60, 55, 127.5}, {140, 55, 127.5}, tier("road"))};
    // 14.5 m must be climbed in the 10 m between the shoulders, so no blend can step less than 1.45 m.
    CHECK(largest_step(conformed(footprints, grid, base), {0, 0, 79, 89}) < 3.2);
}

TEST_CASE("no data, protected ground and ground out of reach keep their bits", "[conform]") {
    const Grid grid{120, 120};
    const Heights base = make_ground(grid, [](Vec2 p) {
        return distance(p, {30, 32}) < 5 ? unknown : hills(p);
    });
    std::vector footprints{edge_footprint("road", {0, 30, 58}, {119, 30, 58}, tier("road")),
                           disc_footprint("grove", {80, 42, 0}, 6, tier("road"))};
    footprints[1].role = Role::protect;
    const Heights ground = conformed(footprints, grid, base);
    size_t wrong = 0;
    for (int row = 0; row < grid.rows; ++row)
        for (int col = 0; col < grid.cols; ++col) {
            const bool must_stay = row > 76 || distance(grid.place(col, row), {80, 42}) < 5.9;
            wrong += known(base(col, row)) != known(ground(col, row)) ||
                             (must_stay && ground(col, row) != base(col, row))
                         ? 1
                         : 0;
        }
    CHECK(wrong == 0);
    CHECK(ground(100, 37) > base(100, 37) + 1);
    CHECK(std::abs(ground(80, 49) - base(80, 49)) < 0.1);  // The blend fades out toward it.
}

TEST_CASE("corners that reach the floor pass their share on, and none lands on no data", "[conform]") {
    const Storage storage{SampleType::uint16, 0.01, 0, 0};
    const Grid grid{20, 20, {4, 4}};
    Tier trail = tier("trail");
    trail.earthworks = {0, 0.5, 0.5};
    const std::vector footprints{edge_footprint("trail", {0, 13, 0.07}, {76, 61, 0.07}, trail)};
    const Heights ground = conformed(footprints, grid,
                                     make_ground(
                                         grid, [](Vec2 p) { return 0.01 + std::fmod(p.x, 8); }, storage),
                                     bed, storage);
    CHECK(clearance(footprints, grid, ground) >= bed - 1e-7);
    CHECK(*std::min_element(ground.values.begin(), ground.values.end()) >= 0.01);
}

TEST_CASE("a road far above its neighbour on coarse cells digs no pit under the lower one", "[conform]") {
    const Grid grid{12, 8, {10, 10}};
    const std::vector footprints{edge_footprint("low", {0, 31, 20}, {110, 31, 20}, tier("road")),
                                 edge_footprint("high", {0, 42, 32}, {110, 42, 32}, tier("road"))};
    const Heights ground = conformed(footprints, grid, level(grid, 25));
    CHECK(clearance(footprints, grid, ground) >= bed - 1e-7);
    CHECK(*std::min_element(ground.values.begin(), ground.values.end()) > 17.5);
}

}  // namespace pathground::test
