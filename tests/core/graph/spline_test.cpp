#include <fmt/format.h>

#include "pathground/roads/interpret.h"
#include "pathground/roads/place.h"
#include "pathground/roads/read_json.h"
#include "support/catch.h"
#include "support/networks.h"

namespace pathground::test {
namespace {

const Grid spline_grid{201, 201, {2, 2}};

double gentle_hills(Vec2 p) { return 50 + 3 * std::sin(p.x / 70) + 0.02 * p.y; }

/// The furthest that any point of one set of lines lies from the road of the other, in space.
double furthest_from(const Baked& from, const Baked& to, const std::string& id) {
    double furthest = 0;
    for (const Centerline& line : from.design.centerlines)
        for (const Vec3& p : line.points) furthest = std::max(furthest, length(to.on_road(id, plan(p)) - p));
    return furthest;
}

}  // namespace

TEST_CASE("a Bezier keeps to its formula in each engine's axes", "[design]") {
    const Axes axes = GENERATE(Axes::map, Axes::unity, Axes::godot, Axes::unreal);
    const bool is_authored = GENERATE(false, true);
    const std::array<Vec3, 4> c{{{40, 60, 52}, {190, 40, 58}, {160, 330, 50}, {350, 300, 55}}};
    const auto keys = [&](Vec3 p, bool has_height) {
        const Vec3 user = plan_to_user({.axes = axes}, p);
        if (has_height) return fmt::format(R"("x": {}, "y": {}, "z": {})", user.x, user.y, user.z);
        return is_y_up(axes) ? fmt::format(R"("x": {}, "z": {})", user.x, user.z)
                             : fmt::format(R"("x": {}, "y": {})", user.x, user.y);
    };
    const std::string text = fmt::format(
        R"({{"roads": [{{"id": "a", "points": [{{{}, "out": {{{}}}}}, {{{}, "IN": {{{}}}}}]}}]}})",
        keys(c[0], is_authored), keys(c[1] - c[0], true), keys(c[3], is_authored), keys(c[2] - c[3], true));
    FeatureFile file = features_in(parse_road_text(text), {});
    place_features(file, {.axes = axes}, {});
    Network network;
    interpret(file, {.axes = axes}, default_settings(), {}, network);

    const Baked baked = bake_in_memory(network, spline_grid, gentle_hills);
    double furthest = 0;
    for (int i = 0; i <= 200; ++i) {
        const double t = i / 200.0, u = 1 - t;
        const Vec3 p =
            c[0] * (u * u * u) + c[1] * (3 * u * u * t) + c[2] * (3 * u * t * t) + c[3] * (t * t * t);
        const Vec3 off = baked.on_road("a", plan(p)) - p;
        furthest = std::max(furthest, is_authored ? length(off) : length(plan(off)));
    }
    CHECK(furthest < 0.02);
}

TEST_CASE("a spline that is split, or has a span along it, equals the whole", "[design]") {
    const bool is_authored = GENERATE(false, true);
    const std::vector<Vec3> knots{
        {20, 40, 51}, {110, 70, 54}, {170, 170, 56}, {260, 190, 55}, {370, 330, 54}};
    const auto road = [&](size_t first, size_t last, const char* keys, bool is_reversed = false) {
        std::vector<std::string> points;
        for (size_t i = first; i <= last; ++i)
            points.push_back(fmt::format("[{}, {}{}]", knots[i].x, knots[i].y,
                                         is_authored ? fmt::format(", {}", knots[i].z) : ""));
        if (is_reversed) std::reverse(points.begin(), points.end());
        return fmt::format(R"({{"id": "a", "spline": true, {} "points": [{}]}})", keys,
                           fmt::join(points, ","));
    };
    const auto bake = [&](const std::vector<std::string>& roads) {
        return bake_in_memory(fmt::format(R"({{"roads": [{}]}})", fmt::join(roads, ",")), spline_grid,
                              gentle_hills);
    };
    CHECK(furthest_from(bake({road(0, 2, ""), road(2, 3, "", true), road(3, 4, "")}), bake({road(0, 4, "")}),
                        "a") < 0.01);

    const Baked listed = bake({road(0, 4, R"("bridge": [false, false, true, false, false],)")});
    CHECK(furthest_from(bake({road(0, 2, ""), road(2, 3, R"("bridge": true,)"), road(3, 4, "")}), listed,
                        "a") < 0.01);
    REQUIRE(listed.design.centerlines.size() == 3);
    CHECK(listed.design.centerlines[1].role == Role::bridge);
    CHECK(distance(plan(listed.design.centerlines[1].points[0]), plan(knots[2])) < 1e-6);
    CHECK(listed.design.roads == 1);

    // With a third road there, each ends by itself.
    const Baked fork =
        bake({road(0, 2, ""), road(2, 4, ""), R"({"id": "b", "points": [[170, 170], [100, 300]]})"});
    CHECK(distance(plan(fork.line("a")[20]),
                   plan(bake({road(0, 2, "")}).on_road("a", plan(fork.line("a")[20])))) < 0.01);
    CHECK(furthest_from(bake({road(0, 2, "")}), listed, "a") > 1);
}

TEST_CASE("a setting on a point changes evenly along the road", "[design]") {
    const Baked baked =
        bake_in_memory(R"({"roads": [{"id": "a", "width": 4, "falloff": 1, "max_falloff": 1, "points": [
        {"x": 20, "y": 200, "z": 53, "shoulder": 4}, {"x": 380, "y": 200, "z": 53, "shoulder": 22, "width": 10}]}]})",
                       {401, 401}, [](Vec2) { return 50.0; });
    for (const double x : {60.0, 140.0, 200.0, 330.0}) {
        const double t = (x - 20) / 360, edge = mix(2.0, 5.0, t) + mix(4.0, 22.0, t);
        CHECK_THAT(baked.change({x, 200 + edge - 1.5}), near(2.95, 0.01));
        CHECK_THAT(baked.change({x, 200 + edge + 2.5}), near(0, 0.01));
    }
    CHECK(baked.design.centerlines.size() == 1);
}

TEST_CASE("an end that just misses a road is warned of", "[design]") {
    const auto warnings = [](const char* points, const char* more = "") {
        return bake_in_memory(
                   fmt::format(
                       R"({{"roads": [{{"points": [[20, 200, 54], [380, 200, 54]]}}, {{"points": {}}}]{}}})",
                       points, more),
                   spline_grid, gentle_hills)
            .warnings("loose_end");
    };
    CHECK(warnings("[[200, 50], [200, 190]]") == 1);
    CHECK(warnings("[[200, 50, 52], [200, 200, 55]]") == 1);
    CHECK(warnings("[[200, 50], [200, 196]]") == 0);  // It is run on to the road.
    CHECK(warnings("[[200, 50], [200, 180]]") == 0);
    CHECK(warnings("[[100, 190], [300, 190]]") == 0);
    CHECK(warnings("[[200, 50], [200, 190]]", R"(, "junctions": [{"center": [200, 200], "radius": 12}])") ==
          0);
}

TEST_CASE("auto_spans bridges a gorge and pierces a ridge, and no more", "[design]") {
    const auto land = [](Vec2 p) {
        const auto bump = [&](double x, double width) { return std::exp(-std::pow((p.x - x) / width, 2)); };
        return 100 - 45 * bump(200, 45) + 50 * bump(550, 50) + 6 * bump(850, 30);
    };
    const auto bake = [&](const char* flag) {
        return bake_in_memory(
            fmt::format(R"({{"roads": [{{"id": "a", "auto_spans": {}, "points": [[10, 60], [990, 60]]}},
                                                       {{"id": "b", "points": [[200, 5], [200, 115]]}}]}})",
                        flag),
            {501, 61, {2, 2}}, land);
    };
    CHECK(bake("false").warnings("grade") > 0);
    const Baked baked = bake("true");
    CHECK(baked.design.warnings.empty());
    CHECK(baked.design.junctions == 0);
    std::vector<std::pair<Role, double>> spans;
    for (const Centerline& line : baked.design.centerlines) {
        if (line.role == Role::ground) continue;
        spans.emplace_back(line.role, (line.points.front().x + line.points.back().x) / 2);
        CHECK(distance(plan(line.points.front()), plan(line.points.back())) > 60);
    }
    REQUIRE(spans.size() == 2);
    CHECK(spans[0].first == Role::bridge);
    CHECK_THAT(spans[0].second, near(200, 15));
    CHECK(spans[1].first == Role::tunnel);
    CHECK_THAT(spans[1].second, near(550, 15));
}

}  // namespace pathground::test
