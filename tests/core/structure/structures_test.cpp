#include <fmt/format.h>

#include "pathground/structure/edges.h"
#include "support/catch.h"
#include "support/networks.h"
#include "support/rays.h"

namespace pathground::test {
namespace {

double ridge_and_vale(Vec2 p) {
    const auto bump = [&](double x, double width) { return std::exp(-std::pow((p.x - x) / width, 2)); };
    return 60 + 30 * bump(220, 32) - 14 * bump(80, 26) + 0.05 * p.y + std::sin(p.y / 15 + p.x / 40);
}

/// A viaduct over a lane, a junction, and a tunnel that forks, with any of the cross-sections.
std::string roads_with_spans(Random& random) {
    const std::array sections{
        "", R"("crown": 0.03,)", R"("wall": "left",)",
        R"("verge": [{"width": 0, "rise": 0.15, "material": "kerb"}, {"width": 2, "material": "pavement"}, {"width": 1, "rise": -0.4}, {"width": 1, "rise": 0.4}],)"};
    const auto y = [&](double usual) { return usual + random.between(-8, 8); };
    const double tee = y(85), fork = y(80);
    return fmt::format(R"({{"roads": [
        {{"id": "main", "spline": true, {0} "bridge": [0, 1, 0, 0, 0, 0, 0, 0], "tunnel": [0, 0, 0, 0, 1, 1, 0, 0],
          "points": [[12, {2}], [42, {3}], [118, {4}], [145, {5}], [180, {6}], [215, {7}], [262, {8}], [288, {9}]]}},
        {{"id": "branch", {0} "tunnel": [1, 0, 0], "points": [[215, {7}], [258, 135], [280, 160]]}},
        {{"id": "lane", {1} "points": [[{10}, 12], [80, 168]]}}, {{"id": "arm", {1} "points": [[145, {5}], [150, 15]]}}]}})",
                       sections[random.below(4)], sections[random.below(4)], y(90), y(90), y(90), tee, y(80),
                       fork, y(70), y(65), y(80));
}

BakedGround ground_of(const Baked& baked) {
    return {baked.grid, 0.05, [&](const Window&) { return baked.ground; }};
}

std::string place_text(Vec3 p) { return fmt::format("({:.2f}, {:.2f}, {:.2f}) ", p.x, p.y, p.z); }

/// Where a ray passes under an edge at grade.
std::string daylight_in(const Baked& baked, const Scenery& scenery) {
    std::string places;
    for (const Footprint& footprint : baked.design.footprints)
        for (const auto& [from, to] :
             footprint.role == Role::ground ? outline_sides(footprint) : std::vector<SideEnds>{}) {
            const Vec3 a = footprint.vertices[from], b = footprint.vertices[to],
                       in = at_height(left_of(unit(plan(b - a))), 0) * 0.01;
            const Vec3 edge = mix(a, b, 0.4),
                       under = raised(edge, (height_at(baked.grid, baked.ground, plan(edge)) - edge.z) / 2);
            if (!scenery.cast(under - in, under + in)) places += place_text(edge);
        }
    return places;
}

/// Where a ray along a road, from 1 to 4 m up, meets anything.
std::string obstructions_in(const Baked& baked, const Scenery& scenery) {
    std::string places;
    for (const Centerline& line : baked.design.centerlines)
        for (size_t i = 1; i < line.points.size(); ++i)
            for (const double up : {1.0, 2.5, 4.0})
                for (const double share : {-0.4, 0.0, 0.4}) {
                    const Vec3 aside = at_height(
                        left_of(unit(plan(line.points[i] - line.points[i - 1]))) * (share * line.widths[i]),
                        up);
                    if (const auto hit = scenery.cast(line.points[i - 1] + aside, line.points[i] + aside))
                        places += place_text(hit->at);
                }
    return places;
}

/// Where the back of a face is seen, from the seat or from beside and below a road. An engine would show the
/// sky there.
std::string backs_seen_in(const Baked& baked, const Scenery& scenery, Random& random) {
    std::string places;
    for (const Centerline& line : baked.design.centerlines)
        for (size_t i = 0; i < line.points.size(); i += 2) {
            const Vec3 seat = raised(line.points[i], 1.5);
            for (int look = 0; look < 40; ++look) {
                const auto anywhere = [&] {
                    return at_height(heading(random.between(0, 2 * pi)), random.between(-0.7, 0.4));
                };
                const Vec3 beside = seat + anywhere() * 12;
                // Any place that can be seen from the seat is in the open too.
                const Vec3 eye =
                    look % 2 == 0 || !baked.grid.box().contains(plan(beside)) || scenery.cast(seat, beside)
                        ? seat
                        : beside;
                if (const auto hit = scenery.cast(eye, eye + anywhere() * 40); hit && !hit->is_front)
                    places += (hit->is_ground ? "ground" : "mesh") + place_text(hit->at) + "from " +
                              place_text(eye);
            }
        }
    return places;
}

}  // namespace

TEST_CASE("no ray passes under an edge, is stopped on a road, or meets the back of a face", "[structure]") {
    for (uint64_t seed = 1; seed <= 8; ++seed) {
        Random random(seed);
        const double cell = seed % 2 == 0 ? 1 : 3;
        const std::string roads = roads_with_spans(random);
        const Baked baked = bake_in_memory(
            roads, {floor_int(300 / cell) + 1, floor_int(180 / cell) + 1, {cell, cell}}, ridge_and_vale);
        const Structures structures = build_structures(baked.design.footprints, ground_of(baked));
        CHECK_FALSE(structures.holes.empty());
        for (const int hole_corners : {1, 4}) {
            const Scenery scenery(baked.design.footprints, structures, baked.grid, baked.ground,
                                  hole_corners);
            const std::string daylight = daylight_in(baked, scenery),
                              obstructions = obstructions_in(baked, scenery),
                              backs = backs_seen_in(baked, scenery, random);
            CAPTURE(roads, seed, hole_corners, daylight, obstructions, backs);
            CHECK(daylight.size() + obstructions.size() + backs.size() == 0);
        }
    }
}

TEST_CASE("a bridge stands on piers, and its deck leaves the headroom", "[structure]") {
    const Baked baked = bake_in_memory(R"({"roads": [{"id": "lane", "points": [[150, 5], [150, 115]]},
        {"id": "main", "bridge": [0, 1, 0, 0], "points": [[5, 60], [108, 60], [192, 60], [295, 60]]}]})",
                                       {301, 121}, [](Vec2) { return 50.0; });
    const Scenery scenery(baked.design.footprints,
                          build_structures(baked.design.footprints, ground_of(baked)), baked.grid,
                          baked.ground, 1);
    const auto roof = scenery.cast({150, 60, 51}, {150, 60, 70});
    REQUIRE(roof);
    CHECK(roof.value_or(Scenery::Hit{}).at.z >= 55.05);
    for (const double end : {115.0, 185.0}) {
        const Vec3 pier =
            scenery.cast({150, 60, 51}, {end, 60, 51}).value_or(Scenery::Hit{{150, 0, 0}, false, false}).at;
        CHECK(std::abs(pier.x - 150) >= 4.5);
    }
}

TEST_CASE("holes are the corners of just those cells whose ground stands in a bore", "[structure]") {
    // The ground rises by 0.5 a metre from the road's level, and so leaves the bore 10 m on.
    const Baked baked = bake_in_memory(
        R"({"roads": [{"tunnel": true, "width": 6, "points": [[20.2, 30.2, 50], [90, 30.2, 50]]}]})",
        {101, 61}, [](Vec2 p) { return 50 + 0.5 * (p.x - 20.2); });
    std::set<RowAndCol> expected;
    for (int row = 26; row <= 34; ++row)
        for (int col = 20; col <= 31; ++col) expected.emplace(row, col);
    CHECK((hole_texels(baked.design.footprints, ground_of(baked)) == expected));
}

TEST_CASE("edges break at junctions, and know the drop beside them", "[structure]") {
    const Baked baked = bake_in_memory(R"({"roads": [{"id": "main", "points": [[280, 60, 53], [20, 60, 53]]},
        {"id": "arm", "points": [[150, 60, 53], [150, 110, 53]]}]})",
                                       {301, 131}, [](Vec2) { return 50.0; });
    std::map<std::pair<std::string, RoadEdge::Side>, int> counts;
    for (const RoadEdge& edge : find_edges(baked.design.footprints, ground_of(baked))) {
        ++counts[{edge.id, edge.side}];
        if (edge.id != "main") continue;
        CHECK(edge.points.front().x > edge.points.back().x);
        CHECK_THAT(edge.points[0].y, near(edge.side == RoadEdge::Side::left ? 56.5 : 63.5, 1e-6));
        CHECK_THAT(edge.drops[edge.drops.size() / 2], near(2.9, 0.15));
    }
    using Side = RoadEdge::Side;
    CHECK((counts == decltype(counts){{{"main", Side::left}, 1},
                                      {{"main", Side::right}, 2},
                                      {{"arm", Side::left}, 1},
                                      {{"arm", Side::right}, 1}}));
}

}  // namespace pathground::test
