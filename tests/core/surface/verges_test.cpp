#include <fmt/format.h>

#include "support/catch.h"
#include "support/drive.h"
#include "support/networks.h"
#include "support/reference.h"

namespace pathground::test {
namespace {

const Grid verge_grid{401, 241, {0.5, 0.5}};

Baked eastward(const std::string& keys, double height, const Surface& land) {
    return bake_in_memory(
        fmt::format(R"({{"roads": [{{{0}, "width": 8, "points": [[10, 60, {1}], [190, 60, {1}]]}}]}})", keys,
                    height),
        verge_grid, land);
}

double surface_at(const Baked& baked, Vec2 place) {
    const std::vector<double> heights = surfaces_over(baked.design.footprints, place);
    return heights.size() == 1 ? heights[0] : unknown;
}

double level_at_fifty(Vec2 /*place*/) { return 50; }

}  // namespace

TEST_CASE("a crown falls from the road's own height, and gives way to the bank", "[design]") {
    const Baked crowned = eastward(R"("crown": 0.02)", 51, level_at_fifty),
                banked = eastward(R"("crown": 0.02, "bank": 4)", 51, level_at_fifty);
    for (const double across : {-3.9, -1.3, 0.4, 3.9}) {
        CHECK_THAT(surface_at(crowned, {100.3, 60 + across}), near(51 - 0.02 * std::abs(across), 1e-6));
        CHECK_THAT(surface_at(banked, {100.3, 60 + across}), near(51 + across * std::tan(radians(4)), 1e-6));
    }
}

TEST_CASE("strips lie outward from the edge, and the shoulder starts past the last", "[design]") {
    const Baked baked = eastward(
        R"("verge": [{"width": 0, "rise": 0.15, "material": "kerb"}, {"width": 2, "rise": 0.04, "material": "pavement"}], "verge_right": [])",
        53, level_at_fifty);
    CHECK_THAT(surface_at(baked, {100.3, 65}), near(53.17, 1e-6));
    CHECK(surfaces_over(baked.design.footprints, {100.3, 55}).empty());
    CHECK_THAT(baked.change({100, 67.5}), near(3.14, 1e-3));
    CHECK_THAT(baked.change({100, 54.5}), near(2.95, 1e-3));
    double kerb = 0;
    for (const Footprint& footprint : baked.design.footprints)
        for (const auto& [a, b, c] : footprint.uprights) kerb -= cross(b - a, c - a).y / 2;
    CHECK_THAT(kerb, near(180 * 0.15, 1e-6));
}

TEST_CASE("a ditch is dug in a cutting, and builds no berm on an embankment", "[design]") {
    const char* const ditch = R"("verge": [{"width": 1.5, "rise": -0.6}, {"width": 1.5, "rise": 0.6}])";
    const Baked cutting = eastward(ditch, 48, level_at_fifty),
                embankment = eastward(ditch, 53, level_at_fifty);
    CHECK_THAT(cutting.change({100, 65.5}), near(-2.65, 0.02));
    CHECK_THAT(cutting.change({100, 67.5}), near(-2.05, 0.02));
    for (int row = 128; row < 170; ++row)
        CHECK(embankment.ground(200, row + 1) <= embankment.ground(200, row) + 1e-6);
}

TEST_CASE("a wall leaves the ground on its side alone", "[design]") {
    const double height = GENERATE(45.0, 55.0);
    const Baked baked = eastward(R"("wall": "left")", height, level_at_fifty);
    for (int row = 130; row < 200; ++row) CHECK(baked.ground(200, row) == 50);
    CHECK(std::abs(baked.change({100, 52})) > 2);
    CHECK(baked.design.warnings.empty());
}

TEST_CASE("verges turn the corners of junctions, and overlap nothing", "[design]") {
    const Network network =
        parse_roads(R"({"roads": [{"points": [[10, 60], [190, 60]]}, {"points": [[100, 10], [100, 110]]},
        {"points": [[130, 60], [190, 72]]}]})",
                    parse_settings(R"({"tiers": {"road": {"crown": 0.02,
        "verge": [{"width": 0, "rise": 0.15, "material": "kerb"}, {"width": 2, "material": "pavement"}]}}})"));
    const Baked baked = bake_in_memory(network, verge_grid, level_at_fifty);
    for (const Vec2 place : {Vec2{105.1, 65.2}, Vec2{94.9, 54.7}, Vec2{104.6, 80.1}, Vec2{80.1, 64.6}})
        CHECK_THAT(surface_at(baked, place), near(50.17, 0.05));
    // All the way round a corner, with no notch.
    for (int step = 0; step <= 60; ++step) {
        const Vec2 place = Vec2{107, 67} - heading(pi / 2 * (step + 0.13) / 61) * 2.4;
        CHECK_THAT(surface_at(baked, place), near(50.2, 0.05));
    }
    CHECK_THAT(surface_at(baked, {100.3, 64.6}), near(50.05, 0.01));
    const Drive drive = drive_on(baked.design, verge_grid.box());
    CHECK(drive.steps.empty());
    CHECK(drive.doubled < 0.0005);
}

TEST_CASE("the rest of a junction is a patch, and the through road is none of it", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"id": "through", "points": [[10, 60], [190, 60]]}, {"id": "arm", "points": [[100, 60], [100, 110]]}]})",
        verge_grid, level_at_fifty);
    for (const Footprint& footprint : baked.design.footprints) {
        CHECK(footprint.patch.empty() == (footprint.name == "through"));
        for (uint32_t i = 0; i < footprint.triangles.size() && footprint.name == "arm"; ++i) {
            Box box;
            for (const uint32_t corner : footprint.triangles[i]) box.add(plan(footprint.vertices[corner]));
            const bool is_patch = std::binary_search(footprint.patch.begin(), footprint.patch.end(), i);
            CHECK((is_patch ? box.high.y < 73 : box.low.x > 96.49 && box.high.x < 103.51));
        }
    }
}

}  // namespace pathground::test
