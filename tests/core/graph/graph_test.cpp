#include "support/catch.h"
#include "support/stages.h"

namespace pathground::test {
namespace {

double length_of(const Graph& graph) {
    double sum = 0;
    for (const Link& link : graph.links)
        for (size_t i = 1; i < link.points.size(); ++i)
            sum += distance(link.points[i - 1].at, link.points[i].at);
    return sum;
}

}  // namespace

TEST_CASE("a stretch that is drawn twice is one link, of the higher tier", "[design]") {
    Stages stages(R"({"roads": [{"id": "low", "points": [[10, 50], [100, 50], [200, 50]]},
        {"id": "high", "tier": "highway", "points": [[300, 50], [200, 50], [170, 50.1], [100, 50]]}]})",
                  level_ground);
    const Graph graph = stages.graph();
    CHECK(graph.links.size() == 3);
    CHECK_THAT(length_of(graph), near(290, 0.01));
    CHECK(std::count_if(graph.links.begin(), graph.links.end(),
                        [](const Link& link) { return link.road->id == "high"; }) == 2);
}

TEST_CASE("two ways round between the same nodes both stay", "[design]") {
    Stages stages(
        R"({"roads": [{"points": [[10, 50], [50, 50], [90, 50]]}, {"points": [[10, 50], [50, 80], [90, 50]]}]})",
        level_ground);
    CHECK_THAT(length_of(stages.graph()), near(180, 1e-9));
}

TEST_CASE("traces that weave across each other meet only where they part", "[design]") {
    Stages stages(R"({"roads": [{"points": [[10, 50], [300, 50]]},
        {"points": [[50, 90], [60, 48], [80, 52], [100, 48], [120, 52], [140, 48], [150, 90]]}]})",
                  level_ground);
    CHECK(stages.graph().nodes == 2);
}

TEST_CASE("more junctions than fit in memory are refused", "[design]") {
    Stages stages(R"({"roads": [{"points": [[0, 0], [1, 1]]}]})", level_ground);
    const Road street = stages.network.roads[0];
    stages.network.roads.clear();
    for (int i = 0; i < 390; ++i) {
        stages.network.roads.emplace_back(street).points = {{{0, i + 1.0}}, {{399, i + 1.0}}};
        stages.network.roads.emplace_back(street).points = {{{i + 1.0, 0}}, {{i + 1.0, 399}}};
    }
    CHECK(refusal_of([&] { stages.graph(); }) == ErrorCode::over_limit);
}

}  // namespace pathground::test
