#include <fmt/format.h>

#include "support/catch.h"
#include "support/stages.h"

namespace pathground::test {
namespace {

double furthest_from(const std::vector<RoadPoint>& drawn, const Alignment& alignment) {
    double furthest = 0;
    for (const Station& station : alignment.stations) {
        double nearest = infinity;
        for (size_t i = 1; i < drawn.size(); ++i)
            nearest = std::min(nearest, distance_to_segment(drawn[i - 1].at, drawn[i].at, station.at));
        furthest = std::max(furthest, nearest);
    }
    return furthest;
}

std::vector<Relation> relations_in(const std::string& roads) {
    Stages stages(fmt::format(R"({{"roads": [{}]}})", roads), level_ground);
    std::vector<Relation> relations;
    for (const Overlap& overlap : stages.layout().overlaps) relations.push_back(overlap.relation);
    return relations;
}

}  // namespace

TEST_CASE("a right angle becomes the widest arc within max_offset", "[design]") {
    const auto [setting, offset] = GENERATE(std::pair("null", 3.5), std::pair("6", 6.0), std::pair("0", 0.0));
    Stages stages(
        fmt::format(R"({{"roads": [{{"max_offset": {}, "points": [[20, 100], [200, 100], [200, 300]]}}]}})",
                    setting),
        level_ground);
    const Layout layout = stages.layout();
    CHECK_THAT(furthest_from(stages.network.roads[0].points, layout.alignments.at(0)), near(offset, 0.01));
    const double radius = offset / (1 - std::sqrt(0.5));
    const Vec2 centre{200 - radius, 100 + radius};
    for (const Station& station : layout.alignments[0].stations)
        if (station.at.x > centre.x && station.at.y < centre.y)
            CHECK_THAT(distance(station.at, centre), near(radius, 0.011));
}

TEST_CASE("random lines keep within max_offset, and keep their ends and junctions", "[design]") {
    for (uint64_t seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Stages stages(R"({"roads": [{"points": []}, {"tier": "trail", "points": []}]})", level_ground,
                      {2, 2, {400, 400}});
        std::vector<RoadPoint>& drawn = stages.network.roads[0].points;
        for (double x = 20; drawn.size() < 12;) {
            x += random.between(0.5, random.below(2) == 0 ? 4 : 40);
            drawn.push_back({{x, 200 + random.between(-9, 9)}});
        }
        const Vec2 junction = drawn[6].at;
        stages.network.roads[1].points = {{junction}, {junction + Vec2{0, 60}}};
        const Layout layout = stages.layout();
        const Alignment* longest = nullptr;
        for (const Alignment& alignment : layout.alignments) {
            if (alignment.stations[0].road != stages.network.roads.data()) continue;
            REQUIRE(furthest_from(drawn, alignment) < 3.51);
            longest = &alignment;
        }
        REQUIRE(longest != nullptr);
        for (const auto& [id, station] : layout.nodes.at(0).passages)
            REQUIRE(layout.alignments[id].stations[station].at == junction);
    }
}

TEST_CASE("speed sets the bank, and a junction has none", "[design]") {
    const double speed = GENERATE(30, 45);
    std::string arc;
    for (int i = 0; i <= 40; ++i)
        arc += fmt::format("{}[{}, {}]", i == 0 ? "" : ",", 20 + 350 * std::sin(pi / 80 * i),
                           370 - 350 * std::cos(pi / 80 * i));
    Stages stages(
        fmt::format(
            R"({{"roads": [{{"speed": {}, "points": [{}]}}, {{"width": 4, "points": [[300, 20], [300, 300]]}}]}})",
            speed, arc),
        level_ground);
    const Layout layout = stages.layout();
    const Alignment& curve = layout.alignments.at(0);
    CHECK_THAT(curve.stations[curve.last() / 4].bank, near(-speed * speed / (225 * 350), 5e-4));
    CHECK(curve.stations[curve.visits.at(0).station].bank == 0);
}

TEST_CASE("overlaps are welded on one level, tied side by side, and passes across levels", "[design]") {
    const std::string main =
        R"({"width": 8, "oneway": true, "points": [[10, 100], [200, 100], [390, 100]]}, )";
    CHECK(relations_in(main + R"({"points": [[200, 10], [200, 190]]})") == std::vector{Relation::weld});
    CHECK(relations_in(main + R"({"layer": 1, "points": [[200, 10], [200, 190]]})") ==
          std::vector{Relation::over});
    CHECK(relations_in(main + R"({"tunnel": true, "points": [[200, 10], [200, 190]]})") ==
          std::vector{Relation::under});
    CHECK(relations_in(main + R"({"bridge": true, "points": [[200, 100], [200, 190]]})") ==
          std::vector{Relation::weld});
    CHECK(relations_in(main + R"({"oneway": true, "points": [[390, 114], [10, 114]]})") ==
          std::vector{Relation::tie});
    CHECK(relations_in(main + R"({"oneway": true, "points": [[10, 114], [390, 114]]})").empty());
    CHECK(relations_in(main + R"({"layer": 1, "oneway": true, "points": [[390, 109], [10, 109]]})").empty());
}

TEST_CASE("an alignment keeps its id through edits elsewhere", "[design]") {
    const auto id_with = [](const char* middle, const char* more) {
        Stages stages(
            fmt::format(
                R"({{"roads": [{}{{"id": "a", "tier": "highway", "points": [[10, 100], {}, [390, 100]]}}]}})",
                more, middle),
            level_ground);
        return stages.layout().alignments.at(0).id;
    };
    CHECK(id_with("[200, 100]", "") == id_with("[200, 130]", R"({"points": [[90, 10], [90, 300]]}, )"));
    CHECK(id_with("[200, 100]", "") !=
          id_with("[200, 100]", R"({"tier": "highway", "width": 20, "points": [[90, 10], [90, 300]]}, )"));
}

}  // namespace pathground::test
