#include <fmt/format.h>

#include "pathground/core/polygon.h"
#include "pathground/core/text.h"
#include "pathground/roads/interpret.h"
#include "pathground/roads/place.h"
#include "pathground/roads/read_json.h"
#include "support/catch.h"
#include "support/networks.h"

namespace pathground::test {

namespace {

Road plain_road(const std::string& keys, Axes axes = Axes::map) {
    const Frame frame{.axes = axes};
    FeatureFile file = features_in(parse_road_text(fmt::format(R"({{"roads": [{{{}}}]}})", keys)), {});
    place_features(file, frame, {});
    Network network;
    interpret(file, frame, default_settings(), {}, network);
    return network.roads.at(0);
}

}  // namespace

TEST_CASE("whatever plain JSON says is used or refused", "[roads]") {
    for (const char* keys :
         {R"("bridge": [false, false, false])", R"("bridge": "maybe")", R"("bridge": true, "tunnel": true)",
          R"("spline": 0.5)", R"("layer": "up")", R"("layer": 1.5)", R"("lanes": [2])",
          R"("highway": "resdential")", R"("surface": "cheese")", R"("width": "3;4")", R"("width": "1,250")",
          R"("bank": "3 m")", R"("width": 3, "width": 4)", R"("id": [1])"}) {
        CAPTURE(keys);
        CHECK_THROWS_AS(plain_road(fmt::format(R"("points": [[0, 0], [9, 9]], {})", keys)), Error);
    }
    for (const char* point :
         {"[0, 0, 1, 12]", R"({"x": 0, "y": 0, "w": 12})", R"({"x": 0, "z": 5})", "[0, null, 5]"}) {
        CAPTURE(point);
        CHECK_THROWS_AS(plain_road(fmt::format(R"("points": [{}, [9, 9]])", point)), Error);
    }
    for (const char* keys : {R"("width": 5)", R"("bank": 5)", R"("spline": true)"})
        CHECK_THROWS_AS(
            plain_road(fmt::format(R"("sections": [[[0, 1], [0, 0]], [[9, 1], [9, 0]]], {})", keys)), Error);
    CHECK(
        plain_road(R"("points": [[0, 0], [9, 9]], "highway": "track", "material": "scree")").tier.material ==
        "scree");
}

TEST_CASE("in an engine's axes a height may be null, and Unreal's sizes are centimetres", "[roads]") {
    const Road road =
        plain_road(R"("points": [[1, null, 2], {"x": 3, "z": 4}, [5, 6], [7, 9, 8]])", Axes::godot);
    for (size_t i = 0; i < 4; ++i) {
        CHECK(road.points[i].at == Vec2{2.0 * static_cast<double>(i) + 1, 2.0 * static_cast<double>(i) + 2});
        CHECK(known(road.points[i].height) == (i == 3));
    }
    CHECK_THROWS_WITH(plain_road(R"("points": [[1, 9, null], [5, 6]])", Axes::unity), mentions("null z"));

    const auto in_unreal = [](const char* keys) {
        return plain_road(fmt::format(R"("points": [[0, 0], [900, 0]], {})", keys), Axes::unreal);
    };
    for (const auto& [keys, metres] :
         {std::pair(R"("width": 45)", 0.45), {R"("width": [0, 20])", 7}, {R"("width": "6 m")", 6}})
        CHECK_THAT(in_unreal(keys).points[0].width, near(metres, 1e-12));
    CHECK(in_unreal(R"("shoulder": 2)").tier.earthworks.shoulder == 2);
    CHECK_THROWS_WITH(in_unreal(R"("width": 7)"), mentions("centimetres"));
}

TEST_CASE("a polygon whose holes touch each other and its outline is filled exactly", "[roads]") {
    // A chequerboard's diagonal neighbours touch at their corners.
    Area lake{.rings = {{{0, 0}, {40, 0}, {40, 40}, {0, 40}}, {{0, 30}, {4, 28}, {4, 32}}},
              .is_protected = true};
    for (int i = 1; i < 9; ++i)
        for (const double y : {4.0 + 2 * (i % 2), 16.0 + i}) {
            const Vec2 p{2.0 + 2 * i + (y > 10 ? i : 0), y};
            lake.rings.push_back({p, p + Vec2{2, 0}, p + Vec2{2, 2}, p + Vec2{0, 2}});
        }
    const Baked baked = bake_in_memory({.areas = {lake}}, {50, 50}, [](Vec2) { return 5; });
    const Footprint& filled = baked.design.footprints.at(0);
    double area = 0;
    for (const auto& [a, b, c] : filled.triangles) {
        area += cross(plan(filled.vertices[b] - filled.vertices[a]),
                      plan(filled.vertices[c] - filled.vertices[a])) /
                2;
        REQUIRE(encloses(lake.rings,
                         plan(filled.vertices[a] + filled.vertices[b] + filled.vertices[c]) * (1.0 / 3)));
    }
    CHECK_THAT(area, near(1600 - 8 - 16 * 4, 1e-9));
}

TEST_CASE("a name is suggested only when it is near", "[roads]") {
    const auto message = [](const std::string& key) { return suggestion(key, road_keys()); };
    CHECK_THAT(message("widht"), mentions("did you mean \"width\""));
    CHECK_THAT(message("maxgrade"), mentions("did you mean \"max_grade\""));
    CHECK_THAT(message("smooth"), mentions("did you mean \"smoothing\""));
    for (const char* key : {"colour", "camber", "gravel", "x"})
        CHECK_THAT(message(key), !mentions("did you mean"));
}

TEST_CASE("an area says what it is, and a key is on the points or in a list", "[roads]") {
    for (const char* keys : {"", R"("pad": true, "protect": true,)", R"("protect": true, "height": 3,)"})
        CHECK(refusal_of([&] {
            parse_roads(fmt::format(R"({{"areas": [{{{} "points": [[0, 0], [9, 0], [9, 9]]}}]}})", keys));
        }));
    for (const char* keys : {R"("width": [3, 4], "points": [{"x": 0, "y": 0, "width": 3}, [9, 9]])",
                             R"("points": [{"x": 0, "y": 0, "priority": 3}, [9, 9]])",
                             R"("points": [{"x": 0, "y": 0, "speed": "fast"}, [9, 9]])",
                             R"("points": [{"x": 0, "y": 0, "in": 3}, [9, 9]])",
                             R"("speed": [1, 2, 3], "points": [[0, 0], [9, 9]])"})
        CHECK(refusal_of([&] { plain_road(keys); }));
}

}  // namespace pathground::test
