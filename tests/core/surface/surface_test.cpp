#include "pathground/surface/surface.h"

#include <map>

#include <fmt/format.h>

#include "support/catch.h"
#include "support/stages.h"

namespace pathground::test {
namespace {

struct Paved {
    std::map<std::string, double> areas;  // By road.
    double outline = 0;                   // Of the one mesh that all make, once equal vertices are welded.
};

Paved paved(const char* roads) {
    Stages stages(fmt::format(R"({{"roads": [{}]}})", roads),
                  [](Vec2 p) { return 50 + 0.05 * p.x + 0.03 * p.y; });
    const Layout layout = stages.layout();
    const Survey survey = survey_ground(layout, stages.site, stages.warnings);
    const auto corridors =
        build_corridors(layout, survey, solve_profiles(layout, survey, stages.site), stages.site);
    Paved result;
    std::map<std::pair<Vec3, Vec3>, int> uses;
    for (const Footprint& footprint : build_surfaces(layout, corridors, survey.levels, stages.site))
        for (const Triangle& triangle : footprint.triangles) {
            const auto corner = [&](size_t k) { return footprint.vertices[triangle[k % 3]]; };
            result.areas[footprint.name] +=
                cross(plan(corner(1) - corner(0)), plan(corner(2) - corner(0))) / 2;
            for (size_t k = 0; k < 3; ++k) ++uses[std::minmax({corner(k), corner(k + 1)})];
        }
    for (const auto& [side, count] : uses)
        result.outline += count == 1 ? distance(plan(side.first), plan(side.second)) : 0;
    return result;
}

}  // namespace

TEST_CASE("a through road stays whole, and a wider arm is cut back to it with round corners", "[design]") {
    const Paved tee = paved(
        R"({"id": "through", "width": 6, "points": [[10, 100], [210, 100]]}, {"id": "arm", "width": 8, "points": [[100, 100], [100, 200]]})");
    CHECK_THAT(tee.areas.at("through"), near(200 * 6, 1e-6));
    // A parabola between tangents of 3 m leaves a sixth of their square, and its four chords a little more.
    CHECK_THAT(tee.areas.at("arm"), near(97 * 8 + 2 * 1.65, 0.2));
    CHECK_THAT(tee.outline, near(2 * 206 + 2 * 97 - 2 * (6 - 4.85), 0.2));
}

TEST_CASE("roads that touch side by side, and junctions close together, make one sheet", "[design]") {
    const Paved pair = paved(
        R"({"id": "a", "points": [[10, 100], [310, 100]]}, {"id": "b", "points": [[10, 105], [310, 105]]})");
    CHECK_THAT(pair.areas.at("a") + pair.areas.at("b"), near(300 * 12, 1e-6));
    CHECK_THAT(pair.outline, near(2 * 312, 1e-6));
    const Paved close = paved(
        R"({"points": [[10, 100], [210, 100]]}, {"points": [[100, 20], [100, 180]]}, {"points": [[104, 20], [104, 180]]})");
    CHECK_THAT(close.outline, near(2 * 200 + 2 * 160 - 4 * (7 - 5.65), 0.4));
}

}  // namespace pathground::test
