#include <fmt/format.h>

#include "support/catch.h"
#include "support/drive.h"
#include "support/networks.h"
#include "support/reference.h"

namespace pathground::test {
namespace {

const Grid pin_grid{301, 301, {2, 2}};

double mountainside(Vec2 p) { return 100 + 0.22 * p.y + 2 * std::sin(p.x / 40); }

/// A switchback, with a height on one of its points.
Baked pinned_switchback(size_t pinned, double height) {
    const std::vector<Vec2> points{{40, 40},  {300, 70},  {540, 110}, {550, 135}, {300, 180}, {60, 220},
                                   {50, 245}, {300, 290}, {540, 330}, {550, 355}, {60, 440}};
    std::vector<std::string> texts;
    for (size_t i = 0; i < points.size(); ++i)
        texts.push_back(fmt::format("[{}, {}{}]", points[i].x, points[i].y,
                                    i == pinned ? fmt::format(", {}", height) : ""));
    return bake_in_memory(
        fmt::format(R"({{"roads": [{{"id": "a", "points": [{}]}}]}})", fmt::join(texts, ",")), pin_grid,
        mountainside);
}

}  // namespace

TEST_CASE("a pin changes nothing at the solved height, and else only its neighbourhood", "[design]") {
    const Baked free = pinned_switchback(99, 0);
    const Vec3 solved = free.on_road("a", {300, 180});
    const Baked same = pinned_switchback(4, solved.z), raised = pinned_switchback(4, solved.z + 4);
    for (const Vec3& p : free.line("a")) {
        CHECK_THAT(same.on_road("a", plan(p)).z, near(p.z, 0.01));
        if (std::abs(p.y - solved.y) > 40) CHECK_THAT(raised.on_road("a", plan(p)).z, near(p.z, 0.01));
    }
    CHECK_THAT(raised.on_road("a", plan(solved)).z, near(solved.z + 4, 0.01));
    CHECK(steepest_grade(raised.line("a")) < 0.123);
    CHECK(raised.design.warnings.empty());
}

TEST_CASE("nulls are filled straight between heights, and designed past the last", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"id": "a", "points": [[20, 99, 50], [100, 99, null], [200, 99, 54], [580, 99, null]]}]})",
        pin_grid, [](Vec2 p) { return 50 + (p.x < 150 ? std::sin(p.x / 9) : 0); });
    CHECK_THAT(baked.on_road("a", {65, 99}).z, near(51, 1e-6));
    CHECK_THAT(baked.on_road("a", {500, 99}).z, near(50.05, 0.01));
    const Drive drive = drive_on(baked.design, pin_grid.box());
    CHECK(drive.steps.size() + drive.jolts.size() == 0);
}

TEST_CASE("an authored road that is too steep is warned of, and so is a pin that is missed", "[design]") {
    const auto level = [](Vec2) { return 50.0; };
    CHECK(bake_in_memory(R"({"roads": [{"points": [[20, 99, 50], [60, 99, 58]]}]})", pin_grid, level)
              .warnings("grade") == 1);
    CHECK(
        bake_in_memory(
            R"({"roads": [{"tier": "highway", "points": [[20, 99], [500, 99]]}, {"points": [[200, 99, 53], [200, 300]]}]})",
            pin_grid, level)
            .warnings("pin") == 1);
}

TEST_CASE("an authored arm twists onto the through road, which keeps every height", "[design]") {
    const double width = GENERATE(5.0, 11.0);
    const Baked baked = bake_in_memory(fmt::format(R"({{"roads": [
        {{"id": "through", "bank": 3, "points": [[20, 200, 40], [420, 200, 72]]}},
        {{"id": "arm", "width": {}, "points": [[260, 400, 60], [220, 200, 56.3]]}}]}})",
                                                   width),
                                       pin_grid, [](Vec2 p) { return 39 + 0.08 * p.x; });
    CHECK(baked.design.junctions == 1);
    for (int step = 0; step < 40; ++step)
        for (const double across : {-3.4, 0.1, 3.4}) {
            const double x = 200.3 + step;
            const std::vector<double> heights = surfaces_over(baked.design.footprints, {x, 200 + across});
            REQUIRE(heights.size() == 1);
            CHECK_THAT(heights[0], near(40 + 0.08 * (x - 20) + across * std::tan(radians(3)), 1e-6));
        }
    CHECK_THAT(baked.on_road("arm", {230, 250}).z, near(56.3 + 3.7 / 4, 1e-6));
    const Drive drive = drive_on(baked.design, pin_grid.box());
    CHECK(drive.steps.size() + drive.jolts.size() == 0);
    CHECK(drive.unwelded < 0.01);
}

TEST_CASE("sections stay as they are given, and so do roads that cross at two heights", "[design]") {
    const Baked baked = bake_in_memory(R"({"roads": [
        {"id": "through", "points": [[20, 200, 50], [420, 200, 50]]},
        {"id": "high", "points": [[100, 100, 52], [100, 300, 52]]},
        {"id": "arm", "sections": [[[203, 300, 50.3], [197, 300, 50.3]], [[203, 200, 50.3], [197, 200, 50.3]]]}]})",
                                       pin_grid, [](Vec2) { return 50.0; });
    for (const auto& [place, upper] :
         {std::pair(Vec2{100.3, 201.1}, 52.0), std::pair(Vec2{200.3, 201.1}, 50.3)}) {
        const std::vector<double> heights = surfaces_over(baked.design.footprints, place);
        REQUIRE(heights.size() == 2);
        CHECK_THAT(heights[0], near(50, 1e-9));
        CHECK_THAT(heights[1], near(upper, 1e-9));
    }
}

TEST_CASE("a draped road stays over the sea", "[design]") {
    const Network network = parse_roads(R"({"roads": [{"id": "a", "points": [[20, 99], [580, 99]]}]})",
                                        parse_settings(R"({"sea_level": 10})"));
    const Baked baked =
        bake_in_memory(network, pin_grid, [](Vec2 p) { return std::abs(p.x - 300) / 12 - 3; });
    for (const Vec3& p : baked.line("a")) CHECK(p.z > 10.2);
    CHECK(baked.on_road("a", {300, 99}).z < 11);
    CHECK_THAT(baked.on_road("a", {30, 99}).z, near(19.55, 0.1));
}

TEST_CASE("the greater priority keeps its line, so roads cross a railway at its level", "[design]") {
    const auto land = [](Vec2 p) { return 50 + 4 * std::sin(p.x / 45) + 0.03 * p.y; };
    const auto bake = [&](const std::string& more) {
        return bake_in_memory(
            R"({"roads": [{"id": "a", "tier": "rail", "points": [[20, 300], [580, 300]]})" + more + "]}",
            pin_grid, land);
    };
    const Baked alone = bake(""),
                crossed = bake(R"(, {"id": "b", "tier": "highway", "points": [[210, 20], [210, 580]]})");
    CHECK(steepest_grade(alone.line("a")) < 0.0255);
    const double level = alone.on_road("a", {210, 300}).z;
    CHECK_THAT(crossed.on_road("a", {210, 300}).z, near(level, 0.01));
    CHECK_THAT(crossed.on_road("b", {210, 300}).z, near(level, 0.01));
    const Baked outranked =
        bake(R"(, {"id": "b", "tier": "trail", "priority": 9, "points": [[210, 20], [210, 580]]})");
    CHECK_THAT(outranked.on_road("a", {210, 300}).z, near(land({210, 300}) + 0.05, 0.02));
}

}  // namespace pathground::test
