#include <fmt/format.h>

#include "support/catch.h"
#include "support/files.h"
#include "support/networks.h"
#include "support/reference.h"

namespace pathground::test {
namespace {

const Grid long_grid{501, 61, {2, 2}};

double rolling(Vec2 p) { return 100 + 9 * std::sin(p.x / 55) + 2 * std::sin(p.x / 17); }

std::string straight_road(const std::string& keys) {
    return fmt::format(R"({{"roads": [{{"id": "a", {}, "points": [[10, 60], [990, 60]]}}]}})", keys);
}

double deepest(const Baked& baked, const std::string& id) {
    double depth = 0;
    for (const Vec3& p : baked.line(id))
        depth = std::max(depth, std::abs(p.z - 0.05 - height_at(baked.grid, baked.base, plan(p))));
    return depth;
}

}  // namespace

TEST_CASE("straight draped roads leave level ground unchanged", "[design]") {
    const Storage storage =
        GENERATE(Storage{}, Storage{SampleType::uint16, 600.0 / 65535}, Storage{SampleType::float64});
    const double height = GENERATE(0.0, 123.456);
    const Network network = network_from(
        R"({"roads": [{"points": [[3, 7], [93.3, 71]]}, {"tier": "trail", "points": [[10, 70], [80, 9]]}]})");
    const Baked baked = bake_in_memory(
        network, {100, 80}, [=](Vec2) { return height; }, storage);
    CHECK(baked.design.junctions == 1);
    CHECK(same(baked.ground, baked.base));
}

TEST_CASE("a highway holds its grade over rolling ground, with rounded crests", "[design]") {
    const Baked baked = bake_in_memory(straight_road(R"("tier": "highway")"), long_grid, rolling);
    const std::vector<Vec3> line = baked.line("a");
    CHECK(steepest_grade(line) <= 0.07);
    CHECK(steepest_grade(line) > 0.05);
    CHECK(deepest(baked, "a") <= 20);
    CHECK(baked.design.warnings.empty());
    double tightest = 0;
    const auto height = [&](int x) { return baked.on_road("a", {1.0 * x, 60}).z; };
    for (int x = 20; x <= 980; x += 2)
        tightest = std::max(tightest, std::abs(height(x - 10) - 2 * height(x) + height(x + 10)) / 100);
    CHECK(1 / tightest > 600);
}

TEST_CASE("where grade and depth cannot both hold, the grade gives way with a warning", "[design]") {
    const Baked baked = bake_in_memory(straight_road(R"("tier": "road")"), long_grid,
                                       [](Vec2 p) { return 100 + 0.3 * std::clamp(p.x, 300.0, 700.0); });
    CHECK(deepest(baked, "a") <= 8.1);
    CHECK(deepest(baked, "a") > 7.5);
    REQUIRE(baked.warnings("grade") == 1);
    CHECK(baked.design.warnings[0].road == "a");
    CHECK_THAT(baked.design.warnings[0].at.x, near(500, 220));
}

TEST_CASE("smoothing runs from hugging the land to a straight grade", "[design]") {
    const auto with = [](double smoothing) {
        return bake_in_memory(
            straight_road(fmt::format(R"("smoothing": {}, "max_grade": 1, "max_depth": 50)", smoothing)),
            long_grid, rolling);
    };
    CHECK(deepest(with(0), "a") < 0.02);
    CHECK(deepest(with(0.3), "a") < deepest(with(0.6), "a"));
    CHECK(deepest(with(0.6), "a") < deepest(with(0.9), "a"));
    double bent = 0;
    for (const Vec3& p : with(1).line("a"))
        bent = std::max(bent,
                        std::abs(p.z - 0.05 - mix(rolling({10, 60}), rolling({990, 60}), (p.x - 10) / 980)));
    CHECK(bent < 0.01);
}

TEST_CASE("authored heights and banks are kept, and unknown heights are filled along the road", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"id": "a", "points": [[10, 40, 50], [50, 40, null], [90, 40, 70]], "width": [6, 6, 10], "bank": 12}]})",
        {100, 80}, hills);
    CHECK_THAT(baked.on_road("a", {50, 40}).z, near(60, 1e-9));
    CHECK_THAT(surfaces_over(baked.design.footprints, {50, 43}).at(0),
               near(60 + 3 * std::tan(radians(12)), 1e-9));
    CHECK(surfaces_over(baked.design.footprints, {90, 44.9}).size() == 1);
    CHECK(surfaces_over(baked.design.footprints, {50, 43.1}).empty());
}

TEST_CASE("heights of 0 count as none over ground that is not, and a far height is an error", "[design]") {
    const Baked baked =
        bake_in_memory(R"({"roads": [{"id": "a", "points": [[10, 40, 0], [90, 40, 0]]}]})", {100, 80}, hills);
    CHECK(deepest(baked, "a") < 2);
    CHECK_THROWS_WITH(bake_in_memory(R"({"roads": [{"id": "sky", "points": [[10, 40, 50], [90, 40, 400]]}]})",
                                     {100, 80}, hills),
                      mentions("\"sky\"") && mentions("400.0") && mentions("above the ground"));
}

TEST_CASE("a spline passes through its points, and a closed one has no seam", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"id": "a", "spline": true, "points": [[20, 60], [60, 20], [100, 60], [60, 100], [20, 60]]}]})",
        {120, 120}, hills);
    for (const Vec2 p : {Vec2{20, 60}, Vec2{60, 20}, Vec2{100, 60}})
        CHECK(distance(plan(baked.on_road("a", p)), p) < 1e-6);
    // Half way between two points, a uniform Catmull-Rom curve stands out by an eighth of the neighbours'
    // span.
    CHECK(distance(plan(baked.on_road("a", {85, 85})), {85, 85}) < 0.02);
    const std::vector<Vec3> line = baked.line("a");
    CHECK(length(line.front() - line.back()) < 1e-3);
    CHECK(steepest_grade(line) <= 0.121);
}

TEST_CASE("curves bank toward their inside, easing in and out", "[design]") {
    std::string points = "[0, 20]";
    for (int i = 0; i <= 30; ++i)
        points +=
            fmt::format(", [{}, {}]", 200 + 150 * std::sin(pi / 60 * i), 170 - 150 * std::cos(pi / 60 * i));
    const Baked baked = bake_in_memory(
        fmt::format(R"({{"roads": [{{"tier": "highway", "points": [{}, [350, 390]]}}]}})", points),
        {100, 100, {4, 4}}, [](Vec2) { return 9; });
    const std::vector<double>& banks = baked.design.centerlines.at(0).banks;
    CHECK_THAT(*std::min_element(banks.begin(), banks.end()), near(-4, 0.01));
    CHECK_THAT(*std::max_element(banks.begin(), banks.end()), near(0, 0.01));
    CHECK(std::adjacent_find(banks.begin(), banks.end(),
                             [](double a, double b) { return std::abs(a - b) > 0.2; }) == banks.end());
}

TEST_CASE("a bridge and a tunnel run from end to end, and leave the ground between alone", "[design]") {
    const auto [key, depth] = GENERATE(std::pair("bridge", -30.0), std::pair("tunnel", 40.0));
    const Baked baked = bake_in_memory(
        fmt::format(R"({{"roads": [{{"points": [[10, 60], [380, 60]]}}, {{"points": [[620, 60], [990, 60]]}},
        {{"id": "a", "{0}": true, "points": [[380, 60], [500, 60]]}}, {{"id": "b", "{0}": true, "tier": "rugged", "points": [[620, 60], [500, 60]]}}]}})",
                    key),
        long_grid, [rise = depth](Vec2 p) {
            return 100 + 0.02 * p.x + rise * smoothstep(1 - std::abs(p.x - 500) / 110);
        });
    for (const char* id : {"a", "b"})
        for (const Vec3& p : baked.line(id)) CHECK_THAT(p.z, near(100.05 + 0.02 * p.x, 0.05));
    for (int x = 400; x <= 600; x += 2) CHECK(baked.change({1.0 * x, 60}) == 0);
}

TEST_CASE("a bridge clears the road beneath it, makes no junction with it, and warns if it cannot",
          "[design]") {
    const auto with_approaches = [](int reach, const char* tier) {
        return bake_in_memory(
            fmt::format(R"({{"roads": [{{"id": "under", "tier": "{2}", "points": [[200, 0], [200, 120]]}},
            {{"points": [[{0}, 60, 20], [{0}, 70, 20]]}}, {{"points": [[{0}, 60], [180, 60]]}}, {{"id": "over", "bridge": true, "points": [[180, 60], [220, 60]]}},
            {{"points": [[220, 60], [{1}, 60]]}}, {{"points": [[{1}, 60, 20], [{1}, 70, 20]]}}]}})",
                        200 - reach, 200 + reach, tier),
            {201, 61, {2, 2}}, [](Vec2) { return 19.95; });
    };
    for (const char* tier : {"highway", "road", "trail"}) {
        const Baked roomy = with_approaches(180, tier);
        CHECK(roomy.on_road("over", {200, 60}).z - roomy.on_road("under", {200, 60}).z >= 5);
        CHECK_THAT(roomy.on_road("under", {200, 60}).z, near(20, 0.1));
        CHECK(roomy.design.warnings.empty());
    }
    CHECK(with_approaches(25, "highway").warnings("headroom") == 1);
}

TEST_CASE("a bridge with no approaches rests its ends on the ground", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"points": [[5, 40], [95, 40]]}, {"id": "b", "bridge": true, "points": [[50, 20], [50, 60]]}]})",
        {100, 80}, [](Vec2) { return 100; });
    CHECK_THAT(baked.line("b").front().z, near(100.05, 0.01));
    CHECK(baked.warnings("headroom") == 1);
}

TEST_CASE("ground that would come through a deck is lowered, and none is raised", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"bridge": true, "points": [[5, 40, 52], [95, 40, 52]]}]})", {100, 80}, hills);
    CHECK(baked.change({50, 40}) < -1);
    CHECK(std::equal(baked.ground.values.begin(), baked.ground.values.end(), baked.base.values.begin(),
                     std::less_equal<>()));
}

TEST_CASE("a gap in the data is bridged, and a road with no ground at all is named", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"id": "a", "points": [[10, 60], [990, 60]]}, {"id": "lost", "points": [[450, 20], [550, 20]]}]})",
        long_grid, [](Vec2 p) { return std::abs(p.x - 500) < 100 ? unknown : 0.05 * p.x; });
    CHECK_THAT(baked.on_road("a", {500, 60}).z, near(25.05, 0.01));
    CHECK(baked.warnings("no_ground") == 1);
}

TEST_CASE("a draped road stays within what can be stored, and an authored one outside it is an error",
          "[design]") {
    const Storage storage{SampleType::uint16, 100.0 / 65535};
    const auto at_floor = [](Vec2 p) { return std::max(0.0, 20 * std::sin(p.x / 30) - 10); };
    const Network bend = network_from(
        R"({"roads": [{"tier": "highway", "spline": true, "points": [[0, 10], [130, 70], [199, 10]]}]})");
    CHECK_NOTHROW(bake_in_memory(bend, {200, 80}, at_floor, storage));
    CHECK_THROWS_WITH(
        bake_in_memory(network_from(R"({"roads": [{"id": "pit", "points": [[5, 5, 3], [90, 40, -4]]}]})"),
                       {200, 80}, at_floor, storage),
        mentions("\"pit\"") && mentions("-4.05:100.00"));
}

TEST_CASE("an edit moves the profile only near itself", "[design]") {
    const auto with_middle_at = [](double y) {
        std::string points;
        for (int x = 0; x <= 6000; x += 100)
            points += fmt::format("{}[{}, {}]", x == 0 ? "" : ",", x,
                                  x == 3000 ? y : 60 + 15 * std::sin(x / 130.0));
        return bake_in_memory(fmt::format(R"({{"roads": [{{"tier": "highway", "points": [{}]}}]}})", points),
                              {1501, 31, {4, 4}}, rolling);
    };
    const Baked before = with_middle_at(50), after = with_middle_at(85);
    Box changed;
    for (int row = 0; row < 31; ++row)
        for (int col = 0; col < 1501; ++col)
            if (before.ground(col, row) != after.ground(col, row)) changed.add(before.grid.place(col, row));
    CHECK(changed.contains({3000, 60}));
    CHECK(changed.low.x > 1800);
    CHECK(changed.high.x < 4200);
}

TEST_CASE("points 10 cm apart make the road that they trace, with far fewer sections", "[design]") {
    const auto y_at = [](double x) { return 60 + 20 * std::sin(x / 40); };
    std::string points;
    for (int i = 100; i <= 4000; ++i)
        points += fmt::format("{}[{}, {}]", i > 100 ? "," : "", i / 10.0, y_at(i / 10.0));
    const Baked baked = bake_in_memory(
        fmt::format(
            R"({{"roads": [{{"id": "a", "points": [{}]}}, {{"id": "b", "points": [[200, 5], [200, 115]]}}]}})",
            points),
        long_grid, rolling);
    const std::vector<Vec3> line = baked.line("a");
    CHECK(line.size() < 400);
    CHECK(plan(line.front()) == Vec2{10, y_at(10)});
    CHECK(plan(line.back()) == Vec2{400, y_at(400)});
    for (size_t i = 1; i < line.size(); ++i) {
        const Vec3 middle = mix(line[i - 1], line[i], 0.5);
        REQUIRE_THAT(middle.y, near(y_at(middle.x), 0.006));
    }
    CHECK(length(baked.on_road("a", {200, y_at(200)}) - baked.on_road("b", {200, y_at(200)})) < 0.01);
}

}  // namespace pathground::test
