#include "pathground/profile/profile.h"

#include <fmt/format.h>

#include "support/catch.h"
#include "support/stages.h"

namespace pathground::test {
namespace {

const Grid strip_of_land{501, 101, {2, 2}};

struct Solved : Stages {
    Solved(const std::string& json, const Surface& surface, const Grid& land = strip_of_land)
        : Stages(json, surface, land),
          plan(layout()),
          profiles(solve_profiles(plan, survey_ground(plan, site, warnings), site)) {}

    /// Of the road that passes nearest, among those of one name if that is given.
    double height(Vec2 p, std::string_view id = "") const {
        std::tuple<double, size_t, size_t> best{infinity, 0, 0};
        for (size_t k = 0; k < profiles.size(); ++k)
            for (size_t i = 0; i < profiles[k].height.size(); ++i)
                if (const Station& station = plan.alignments[k].stations[i];
                    id.empty() || station.road->id == id)
                    best = std::min(best, {distance(station.at, p), k, i});
        const auto [apart, k, i] = best;
        return surface_height(plan.alignments[k], profiles[k], locate(plan.alignments[k], i, p));
    }

    Layout plan;
    std::vector<Profile> profiles;
};

std::string along_x(const std::string& keys) {
    return fmt::format(R"({{"roads": [{{{}, "points": [[10, 100], [990, 100]]}}]}})", keys);
}

}  // namespace

TEST_CASE("speed sets the radius of a crest", "[design]") {
    const double speed = GENERATE(60, 90), radius = 2 * speed * speed / (3.6 * 3.6);
    const Solved road(along_x(fmt::format(R"("speed": {})", speed)),
                      [](Vec2 p) { return 100 - 0.1 * std::abs(p.x - 500); });
    const double bend = 2 * road.height({500, 100}) - road.height({480, 100}) - road.height({520, 100});
    CHECK_THAT(400 / bend, near(radius, 0.02 * radius));
}

TEST_CASE("a junction tilts with its hillside", "[design]") {
    const auto hillside = [](Vec2 p) { return 20 + 0.15 * p.y; };
    const Solved roads(
        R"({"roads": [{"highway": "residential", "points": [[10, 100], [300, 100]]}, {"highway": "residential", "points": [[150, 5], [150, 195]]}]})",
        hillside);
    for (int y = 10; y < 195; y += 5)
        CHECK_THAT(roads.height({150, 1.0 * y}), near(hillside({150, 1.0 * y}), 0.35));
    CHECK(roads.height({150, 102}) - roads.height({150, 98}) > 0.3);
    CHECK_THAT(roads.height({90, 102}), near(roads.height({90, 98}), 1e-3));
}

TEST_CASE("a road that climbs overall does not dive on the way", "[design]") {
    const Solved road(along_x(R"("tier": "road")"),
                      [](Vec2 p) { return 0.05 * p.x + 2 * std::sin(p.x / 20); });
    for (int x = 100; x < 900; x += 5)
        CHECK(road.height({x + 5.0, 100}) - road.height({1.0 * x, 100}) > -0.005 * 5);
}

TEST_CASE("a hairpin's grade is held on its inside lane", "[design]") {
    std::string points = "[10, 90]";
    for (int i = 0; i <= 12; ++i)
        points +=
            fmt::format(", [{}, {}]", 200 + 10 * std::sin(pi / 12 * i), 100 - 10 * std::cos(pi / 12 * i));
    const Solved road(fmt::format(R"({{"roads": [{{"max_bank": 0, "points": [{}, [10, 110]]}}]}})", points),
                      [](Vec2 p) { return 0.6 * p.y; });
    const auto inside = [&](double angle) { return road.height(Vec2{200, 100} + heading(angle) * 8.25); };
    CHECK_THAT((inside(0.4) - inside(-0.4)) / (0.8 * 8.25), near(0.117, 0.004));
}

TEST_CASE("a short spike is cut through and a pit filled, but a cliff is climbed", "[design]") {
    const double height = GENERATE(90, -30);
    const Solved road(along_x(R"("tier": "road")"),
                      [=](Vec2 p) { return 50 + height * std::max(0.0, 1 - std::abs(p.x - 500) / 25); });
    for (int x = 400; x <= 600; x += 10) CHECK_THAT(road.height({1.0 * x, 100}), near(50.05, 0.01));
    const Solved cliff(along_x(R"("tier": "road")"),
                       [](Vec2 p) { return 50 + std::clamp(p.x - 500, 0.0, 12.0); });
    CHECK_THAT(cliff.height({506, 100}), near(56, 0.3));
}

TEST_CASE("a tunnel stays under cover, and holds its grade off the map", "[design]") {
    const auto mountain = [](Vec2 p) { return 100 + 0.3 * std::max(0.0, p.x - 300); };
    const Solved leaving(
        R"({"roads": [{"points": [[10, 100], [300, 100]]}, {"tunnel": true, "points": [[300, 100], [5000, 100]]}]})",
        mountain);
    CHECK_THAT(leaving.height({990, 100}), near(100, 1));
    const Solved shallow(along_x(R"("tunnel": true)"), level_ground);
    for (int x = 200; x <= 800; x += 50) CHECK(shallow.height({1.0 * x, 100}) < 45);
}

TEST_CASE("a ring of bridges with no approach stays just over the road that it clears", "[design]") {
    const Solved roads(R"({"roads": [{"tier": "highway", "points": [[10, 100], [990, 100]]},
        {"id": "ring", "bridge": true, "points": [[400, 50], [600, 50], [600, 150], [400, 150], [400, 50]]}]})",
                       level_ground);
    CHECK_THAT(roads.height({400, 100}, "ring"), near(55.5, 0.5));
}

TEST_CASE("headroom holds over a railway, a mere layer, and a deck alongside", "[design]") {
    const auto way = [](const std::string& tags, const char* points) {
        return fmt::format(
            R"({{"properties": {{{}}}, "geometry": {{"type": "LineString", "coordinates": [{}]}}}})", tags,
            points);
    };
    const char* const crossing = "[500, 0], [500, 200]";
    const auto [below, place, above] = GENERATE_COPY(table<const char*, const char*, const char*>(
        {{R"("railway": "rail")", crossing, R"("bridge": "yes")"},
         {R"("highway": "motorway")", crossing, R"("layer": 1)"},
         {R"("highway": "primary")", "[300, 190], [470, 104], [530, 104], [700, 190]",
          R"("bridge": "yes")"}}));
    const Solved roads(fmt::format(R"({{"type": "FeatureCollection", "features": [{}, {}, {}, {}]}})",
                                   way(fmt::format(R"("id": "low", {})", below), place),
                                   way(R"("highway": "primary")", "[10, 100], [420, 100]"),
                                   way(fmt::format(R"("id": "high", "highway": "primary", {})", above),
                                       "[420, 100], [580, 100]"),
                                   way(R"("highway": "primary")", "[580, 100], [990, 100]")),
                       level_ground);
    CHECK_THAT(roads.height({500, 103}, "low"), near(50.05, 0.1));
    CHECK_THAT(roads.height({500, 103}, "high") - roads.height({500, 103}, "low") - deck_thickness,
               near(5.4, 0.4));
}

}  // namespace pathground::test
