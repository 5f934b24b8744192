#include <fmt/format.h>

#include "support/catch.h"
#include "support/networks.h"

namespace pathground::test {

TEST_CASE("an approach's fill stops at the abutment, and its cut at the portal", "[design]") {
    const auto [span, height] = GENERATE(std::pair("bridge", 58), std::pair("tunnel", 42));
    const Baked baked = bake_in_memory(
        fmt::format(
            R"({{"roads": [{{"points": [[5, 50, {1}], [60, 50, {1}]]}}, {{"{0}": true, "points": [[60, 50, {1}], [115, 50, {1}]]}}]}})",
            span, height),
        {120, 100}, [](Vec2) { return 50; });
    CHECK_THAT(baked.change({60, 50}), near(height - 50.05, 0.01));
    for (int y = 0; y < 100; ++y)
        for (int x = 62; x < 100; ++x) REQUIRE(baked.change({1.0 * x, 1.0 * y}) == 0);
}

TEST_CASE("a bank that cannot meet the ground at its slope runs straight", "[design]") {
    const double slope = GENERATE(0.7, 0.9, 1.3);
    const Baked baked =
        bake_in_memory(R"({"roads": [{"tier": "highway", "points": [[-50, 100], [110, 100]]}]})", {60, 200},
                       [=](Vec2 p) { return 100 + slope * p.y; });
    // The shoulder ends 9 m out, and the bank has four fifths of 64 m, less its rounded top.
    const double straight = slope * (9 + 51.2) / 49.2;
    for (int row = 1; row < 100; ++row)
        REQUIRE(baked.ground(30, row) - baked.ground(30, row - 1) < 1.15 * straight);
    for (int row = 50; row < 75; ++row)
        REQUIRE_THAT(baked.ground(30, row) - baked.ground(30, row - 1), near(straight, 0.02));
}

TEST_CASE("the bank between two close roads has no saw teeth", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"points": [[0, 20, 50], [120, 44, 50]]}, {"points": [[0, 31, 53], [120, 55, 53]]}]})",
        {120, 80}, [](Vec2) { return 51; });
    for (int step = 100; step < 400; ++step) {
        const Vec2 middle{step / 4.0, 25.5 + step / 20.0};
        REQUIRE_THAT(height_at(baked.grid, baked.ground, middle), near(51.45, 0.1));
    }
}

TEST_CASE("on coarse cells the ground under a track is as smooth as the track", "[design]") {
    const double cell = GENERATE(4.0, 10.0);
    const Vec2 ahead = heading(0.5);
    const Baked baked =
        bake_in_memory(fmt::format(R"({{"roads": [{{"tier": "rugged", "points": [[20, 20], [{}, {}]]}}]}})",
                                   20 + 300 * ahead.x, 20 + 300 * ahead.y),
                       {80, 80, {cell, cell}}, [=](Vec2 p) {
                           return 200 + 0.3 * cross(ahead, p - Vec2{20, 20});
                       });
    for (int along = 60; along < 240; ++along)
        REQUIRE_THAT(height_at(baked.grid, baked.ground, Vec2{20, 20} + ahead * along), near(200, 0.01));
}

TEST_CASE("steps take any grade, and stand on no cone", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"bridge": true, "points": [[5, 20, 58], [95, 20, 58]]}, {"id": "steps", "highway": "steps", "points": [[50, 20], [50, 34]]}]})",
        {100, 60}, [](Vec2) { return 50; });
    CHECK(baked.warnings("grade") == 0);
    CHECK_THAT(baked.on_road("steps", {50, 34}).z, near(50.05, 0.3));
    for (int y = 0; y < 60; ++y) CHECK(baked.change({54, 1.0 * y}) == 0);
}

}  // namespace pathground::test
