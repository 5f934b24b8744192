#include <fmt/format.h>

#include "pathground/ground/ground.h"
#include "support/catch.h"
#include "support/edits.h"

namespace pathground::test {

namespace {

const Grid valley{330, 120};
const Storage sixteen_bits{SampleType::uint16, 600.0 / 65535};

struct Trial {
    bool is_refused = false;
    size_t wrong_texels = 0;  // Over 10 cm from what was meant.
};

/// Bakes two roads, edits the ground on one of them, and takes them out again.
Trial try_brushes(uint64_t seed, const std::vector<Brush>& brushes) {
    Random random(seed);
    const Storage storage = seed % 2 == 0 ? Storage{} : sixteen_bits;
    Heights meant = rough_hills(valley, random, storage);
    Ground ground({meant}, {.storage = storage});
    const Vec2 from{5, random.between(20, 100)}, to{325, random.between(20, 100)};
    const char* tier = std::array{"highway", "road", "rugged", "trail"}[random.below(4)];
    const double smoothing = random.between(0.05, 0.9), crossing = random.between(20, 300);
    ground.conform(parse_roads(fmt::format(
        R"({{"roads": [{{"tier": "{}", "smoothing": {}, "points": [[5, {}], [325, {}]]}}, {{"points": [[{}, 5], [150, 115]]}}]}})",
        tier, smoothing, from.y, to.y, crossing)));

    const Vec2 centre = mix(from, to, random.between(0.1, 0.9));
    for (const Brush brush : brushes)
        apply_brush(brush, centre + Vec2{random.between(-12, 12), random.between(-12, 12)}, random, storage,
                    ground.heights(0), meant);
    const Heights edited = ground.heights(0);
    if (const auto code = refusal_of([&] { ground.restore(); })) {
        REQUIRE(code == ErrorCode::unclear_edits);
        REQUIRE(ground.heights(0).values == edited.values);
        return {true};
    }
    return {false, count_differences(ground.heights(0), meant, 0.1)};
}

Ground causeway_over(const Heights& base, int tile = 64) {
    Ground ground({base}, {.tile = tile});
    ground.conform(parse_roads(R"({"roads": [{"points": [[10, 60, 12.05], [320, 60, 12.05]]}]})"));
    return ground;
}

void edit(Heights& heights, const Window& window, const std::function<double(int, int)>& height) {
    for (int row = window.row; row < window.end_row(); ++row)
        for (int col = window.col; col < window.end_col(); ++col) heights(col, row) = height(col, row);
}

}  // namespace

TEST_CASE("hills, hollows and rough sculpting over a road are never refused, and come back whole",
          "[evidence]") {
    const auto brushes =
        GENERATE(std::vector{Brush::hill}, std::vector{Brush::erosion}, std::vector{Brush::hill, Brush::hill},
                 std::vector{Brush::hill, Brush::erosion});
    for (uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(brushes, seed);
        const Trial trial = try_brushes(seed, brushes);
        REQUIRE_FALSE(trial.is_refused);
        REQUIRE(trial.wrong_texels == 0);
    }
}

TEST_CASE("a site that is levelled or replaced holds no ghost of the road", "[evidence]") {
    const Brush brush = GENERATE(Brush::level, Brush::revision, Brush::soft_level);
    for (uint64_t seed = 0; seed < 60; seed += brush == Brush::soft_level ? 2 : 1) {
        CAPTURE(brush, seed);
        const Trial trial = try_brushes(seed, {brush});
        REQUIRE_FALSE(trial.is_refused);
        // On a 16-bit map, a texel on a patch's very edge can be at its baked height by chance.
        CHECK(trial.wrong_texels <= (seed % 2 == 0 ? 0 : 4));
    }
}

TEST_CASE("a hill on a levelled site stands on the level, and one across its edge is refused", "[evidence]") {
    const double centre = GENERATE(150, 110);
    Ground ground =
        causeway_over(make_ground(valley, [](Vec2 p) { return 10 + std::sin(p.x / 9) * std::cos(p.y / 7); }));
    edit(ground.heights(0), {110, 20, 80, 80}, [](int, int) { return 9; });
    edit(ground.heights(0), valley.window(), [&](int col, int row) {
        return static_cast<float>(ground.heights(0)(col, row) +
                                  3 * smoothstep(1 - std::hypot(col - centre, row - 60) / 25));
    });
    const auto refusal = refusal_of([&] { ground.restore(); });
    if (centre == 110)
        CHECK(refusal == ErrorCode::unclear_edits);
    else
        CHECK((!refusal && ground.heights(0)(150, 60) == 12));
}

TEST_CASE("where every reading is as smooth, an edit is sculpting, on either side of a block's edge",
          "[evidence]") {
    const int col = GENERATE(60, 255, 256), tile = GENERATE(37, 256);
    Ground ground = causeway_over(Heights(valley.window(), 10), tile);
    edit(ground.heights(0), {col - 3, 57, 7, 7}, [&](int c, int) { return 10 - 0.5 * (c - col); });
    edit(ground.heights(0), {150, 57, 7, 7}, [](int, int) { return 15; });
    ground.restore();
    for (int step = -3; step <= 3; ++step) CHECK(ground.heights(0)(col + step, 60) == 8 - 0.5 * step);
    CHECK(ground.heights(0)(153, 60) == 13);
}

TEST_CASE("a site that is levelled to the road's own height ends where the site does", "[evidence]") {
    Ground ground = causeway_over(Heights(valley.window(), 10));
    edit(ground.heights(0), {200, 20, 90, 80}, [](int, int) { return 12; });
    ground.restore();
    for (const int col : {210, 256, 280}) CHECK(ground.heights(0)(col, 60) == 12);
    for (const int col : {100, 190, 300}) CHECK(ground.heights(0)(col, 60) == 10);
}

TEST_CASE("a ramp across a road is the base, and another map is refused until it is called so",
          "[evidence]") {
    const Heights base =
        make_ground(valley, [&](Vec2 p) { return 10 + 2 * std::sin(p.x / 9) * std::cos(p.y / 7); });
    Ground ground = causeway_over(base);
    const auto ramp = [](int col, int) { return 8 + col / 32.0; };
    edit(ground.heights(0), {100, 20, 80, 80}, ramp);
    CHECK(ground.base_height({140, 60}) == ramp(140, 60));
    ground.settle(Edits::judge);

    const Heights other =
        make_ground(valley, [&](Vec2 p) { return 10 + 2 * std::sin(p.y / 8) * std::cos(p.x / 6); });
    ground.heights(0) = other;
    CHECK_THROWS_WITH(ground.restore(), mentions("round ("));
    ground.settle(Edits::as_base);
    ground.restore();
    CHECK(ground.heights(0).values == other.values);
}

}  // namespace pathground::test
