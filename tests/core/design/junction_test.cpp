#include <fmt/format.h>

#include "pathground/core/box_index.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/networks.h"
#include "support/reference.h"

namespace pathground::test {
namespace {

const Grid town{201, 201};

double hillside(Vec2 p) {
    return 60 + 0.07 * p.x + 0.05 * p.y + 1.5 * std::sin(p.x / 23) * std::cos(p.y / 29);
}

/// What a wheel would feel on the way along every road, and so along every route: each runs to its junctions'
/// centres.
struct Ride {
    double step = 0, overlap = 0;
    size_t gaps = 0;
    Vec2 worst;
};

Ride drive(const Design& design) {
    std::vector<Footprint> triangles;
    std::vector<Box> boxes;
    for (const Footprint& footprint : design.footprints)
        for (const auto& [a, b, c] : footprint.triangles) {
            triangles.push_back(
                {.vertices = {footprint.vertices[a], footprint.vertices[b], footprint.vertices[c]},
                 .triangles = {{0, 1, 2}}});
            boxes.push_back(bounds(triangles.back()).grown(1e-6));
        }
    const BoxIndex index(boxes, 4);
    Ride ride;
    const auto feel = [&](double& kind, double size, Vec2 at) {
        if (size > std::max(ride.step, ride.overlap)) ride.worst = at;
        kind = std::max(kind, size);
    };
    for (const Centerline& line : design.centerlines)
        for (size_t i = 1; i < line.points.size(); ++i)
            for (const double aside : {-1.0, 1.0}) {
                const Vec2 from = plan(line.points[i - 1]), run = plan(line.points[i]) - from;
                std::array<double, 2> behind{unknown, unknown};
                for (int k = 0, steps = ceil_int(length(run) / 0.05); k <= steps + 1; ++k) {
                    // The last step reaches into the next segment, but not past the road's end.
                    if (k >= steps && i + 1 == line.points.size()) break;
                    const Vec2 p = from + run * ((k + 0.5) / steps) +
                                   left_of(unit(run)) * (aside * std::min(0.8, line.widths[i] / 4));
                    std::vector<double> heights;
                    index.each(box_of({p}), [&](uint32_t id) {
                        for (const double height : surfaces_over({&triangles[id], 1}, p))
                            heights.push_back(height);
                    });
                    if (heights.empty()) {
                        ++ride.gaps;
                        ride.worst = p;
                        continue;
                    }
                    const auto [low, high] = std::minmax_element(heights.begin(), heights.end());
                    feel(ride.overlap, *high - *low, p);
                    if (known(behind[0])) feel(ride.step, std::abs(*high - 2 * behind[1] + behind[0]), p);
                    behind = {behind[1], *high};
                }
            }
    return ride;
}

void require_smooth(const Design& design) {
    const Ride ride = drive(design);
    CAPTURE(ride.worst.x, ride.worst.y);
    CHECK(ride.gaps == 0);
    CHECK(ride.step < 0.02);
    CHECK(ride.overlap < 0.02);
}

std::string circle(Vec2 centre, double radius) {
    std::string points;
    for (int i = 0; i <= 24; ++i) {
        const Vec2 p = centre + heading(pi / 12 * (i % 24)) * radius;
        points += fmt::format("{}[{}, {}]", i == 0 ? "" : ",", p.x, p.y);
    }
    return points;
}

}  // namespace

TEST_CASE("arms meet within a centimetre, with no step", "[design]") {
    const auto [kind, arm, junctions] = GENERATE(table<const char*, const char*, size_t>({
        {"T", R"("points": [[100, 100], [110, 190]])", 1},
        {"crossroads", R"("points": [[80, 10], [120, 190]])", 1},
        {"acute fork", R"("points": [[100, 100], [195, 118]])", 1},
        {"T that falls short", R"("points": [[100, 104.5], [100, 190]])", 1},
        {"T that overshoots", R"("points": [[100, 98.5], [100, 190]])", 1},
        {"trail with a bend in it", R"("tier": "trail", "points": [[90, 20], [100, 100.3], [80, 190]])", 1},
        {"highway", R"("tier": "highway", "points": [[60, 0], [140, 200]])", 1},
    }));
    CAPTURE(kind);
    const Baked baked = bake_in_memory(
        fmt::format(
            R"({{"roads": [{{"id": "through", "points": [[5, 100], [195, 100]]}}, {{"id": "arm", {}}}]}})",
            arm),
        town, hillside);
    CHECK(baked.design.junctions == junctions);
    double closest = infinity;
    for (const Vec3& p : baked.line("arm"))
        for (const Vec3& q : baked.line("through")) closest = std::min(closest, length(p - q));
    CHECK(closest < 0.01);
    require_smooth(baked.design);
}

TEST_CASE("roundabouts, short connectors, corners between tiers and hand-placed junctions drive smoothly",
          "[design]") {
    const std::string roads = GENERATE(
        fmt::format(
            R"([{{"points": [{}]}}, {{"points": [[118, 100], [195, 110]]}}, {{"points": [[100, 118], [90, 195]]}}, {{"points": [[82, 100], [5, 60]]}}])",
            circle({100, 100}, 18)),
        std::string(
            R"([{"points": [[5, 100], [195, 100]]}, {"points": [[5, 116], [195, 116]]}, {"points": [[100, 100], [100, 116]]}])"),
        std::string(
            R"([{"points": [[5, 100], [100, 100]]}, {"tier": "rugged", "points": [[100, 100], [120, 190]]}])"),
        std::string(
            R"([{"points": [[5, 100], [195, 100]]}, {"points": [[100, 100], [100, 190]]}, {"points": [[104, 100], [104, 10]]}])"),
        std::string(
            R"([{"points": [[5, 100, 66], [195, 100, 76]], "bank": 5}, {"points": [[100, 10], [110, 190]]}])"),
        std::string(
            R"([{"points": [[5, 100], [100, 100]]}, {"points": [[100, 100], [150, 190]]}], "junctions": [{"center": [100, 100, 73], "radius": 12}])"));
    CAPTURE(roads);
    require_smooth(bake_in_memory(fmt::format(R"({{"roads": {}}})", roads), town, hillside).design);
}

TEST_CASE("a connector between roads at different heights ramps from one to the other", "[design]") {
    const Baked baked = bake_in_memory(R"({"roads": [
        {"tier": "highway", "points": [[5, 100, 60], [195, 100, 60]]},
        {"tier": "highway", "points": [[5, 128, 62], [195, 128, 62]]},
        {"id": "link", "points": [[100, 100], [100, 128]]}]})",
                                       town, [](Vec2) { return 61; });
    // It climbs 2 m, and 16 m lie between their edges.
    CHECK(steepest_grade(baked.line("link")) < 0.25);
    CHECK_THAT(baked.on_road("link", {100, 106}).z, near(60, 0.01));
    CHECK_THAT(baked.on_road("link", {100, 122}).z, near(62, 0.01));
    require_smooth(baked.design);
}

TEST_CASE("a new junction and bridge on a long straight move no ground far from themselves", "[design]") {
    const auto with = [](const std::string& more) {
        return bake_in_memory(R"({"roads": [
            {"id": "low", "points": [[5, 100], [3995, 100]]},
            {"id": "crossing", "points": [[3500, 10], [3520, 190]]},
            {"id": "lane", "points": [[3516, 154], [3900, 170]]})" +
                                  more + "]}",
                              {1001, 51, {4, 4}}, [](Vec2 p) { return 0.1 * p.y + 3 * std::sin(p.x / 70); });
    };
    const Baked without = with("");
    const Baked joined = with(R"(,
        {"id": "loop", "points": [[300, 100], [300, 170], [400, 170]]},
        {"id": "over", "bridge": true, "max_grade": 0.3, "points": [[400, 170], [400, 30]]})");
    Box changed;
    for (int row = 0; row < 51; ++row)
        for (int col = 0; col < 1001; ++col)
            if (std::abs(joined.ground(col, row) - without.ground(col, row)) > 0.002)
                changed.add(joined.grid.place(col, row));
    CHECK(changed.contains({300, 110}));
    CHECK(changed.high.x < 800);
    CHECK(joined.on_road("over", {400, 100}).z > joined.on_road("low", {400, 100}).z + 4.9);
}

TEST_CASE("every route through a generated network drives smoothly", "[design]") {
    const worlds::Recipe recipe{GENERATE(1U, 2U, 3U), 401, 2, 45, 9};
    const Heights base = worlds::ground(recipe, recipe.grid().window());
    const Network network = worlds::roads(recipe);
    const Design result = design(network, site_on(recipe.grid(), base), true);
    CHECK(result.junctions > 20);
    require_smooth(result);
}

TEST_CASE("the higher tier keeps its line, and authored heights are met", "[design]") {
    const std::string highway = R"({"id": "top", "tier": "highway", "points": [[0, 100], [200, 100]]})";
    const Baked alone = bake_in_memory(fmt::format(R"({{"roads": [{}]}})", highway), town, hillside);
    const Baked joined =
        bake_in_memory(fmt::format(R"({{"roads": [{}, {{"id": "link", "points": [[100, 100], [100, 180]]}},
        {{"points": [[100, 180, 82], [150, 195, 82]]}}]}})",
                                   highway),
                       town, hillside);
    // A junction adds sections of its own, so the two are compared at those that they share.
    size_t shared = 0;
    for (const Vec3& p : alone.line("top"))
        for (const Vec3& q : joined.line("top")) {
            if (distance(plan(p), plan(q)) > 1e-6) continue;
            CHECK_THAT(q.z, near(p.z, 0.005));
            ++shared;
        }
    CHECK(shared >= 5);
    CHECK_THAT(joined.on_road("link", {100, 180}).z, near(82, 0.001));
}

TEST_CASE("a pavement and a twin carriageway share their neighbour's height", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"id": "a", "points": [[5, 100], [195, 100]]}, {"id": "twin", "points": [[195, 108.5], [5, 108.5]]},
        {"id": "pavement", "tier": "trail", "points": [[5, 94.5], [195, 94.5]]}]})",
        town, [](Vec2 p) { return hillside(p) + 0.3 * p.y; });
    for (const double x : {20.0, 100.0, 170.0})
        for (const char* id : {"twin", "pavement"})
            CHECK_THAT(baked.on_road(id, {x, 100}).z, near(baked.on_road("a", {x, 100}).z, 0.01));
}

TEST_CASE("a road split into pieces, some reversed, bakes like the whole", "[design]") {
    const Baked whole = bake_in_memory(
        R"({"roads": [{"points": [[5, 20], [60, 50], [110, 60], [130, 120], [190, 180]]}]})", town, hills);
    const Baked split =
        bake_in_memory(R"({"roads": [{"points": [[190, 180], [130, 120]]}, {"points": [[5, 20], [60, 50]]},
        {"points": [[130, 120], [110, 60], [60, 50]]}]})",
                       town, hills);
    double apart = 0;
    for (size_t i = 0; i < whole.ground.values.size(); ++i)
        apart = std::max(apart, std::abs(whole.ground.values[i] - split.ground.values[i]));
    CHECK(apart < 0.01);
    CHECK(split.design.junctions == 0);
    CHECK(split.design.roads == 3);
}

TEST_CASE("roads on different layers cross with no junction, but meet at a shared end", "[design]") {
    const auto junctions_with = [](const char* points) {
        return bake_in_memory(
                   fmt::format(
                       R"({{"roads": [{{"points": [[5, 100], [100, 100], [195, 100]]}}, {{"layer": 1, "points": {}}}]}})",
                       points),
                   town, hillside)
            .design.junctions;
    };
    CHECK(junctions_with("[[100, 10], [100, 100], [100, 190]]") == 0);
    CHECK(junctions_with("[[100, 100], [100, 190]]") == 1);
}

TEST_CASE("a pad is level, and a road comes to meet it", "[design]") {
    const Baked baked = bake_in_memory(R"({"type": "FeatureCollection", "features": [
        {"properties": {"pad": true}, "geometry": {"type": "Polygon", "coordinates": [[[80, 80], [120, 80], [120, 120], [80, 120], [80, 80]]]}},
        {"properties": {"id": "drive"}, "geometry": {"type": "LineString", "coordinates": [[5, 100], [90, 100]]}}]})",
                                       town, [](Vec2 p) { return 60 + 0.07 * p.x + 0.05 * p.y; });
    for (const Vec2 p : {Vec2{81, 81}, Vec2{119, 119}, Vec2{100, 90}})
        CHECK_THAT(height_at(town, baked.ground, p), near(72, 0.001));
    CHECK_THAT(baked.on_road("drive", {80, 100}).z, near(72.05, 0.001));
}

TEST_CASE("degenerate geometry bakes or is named, and is never a NaN", "[design]") {
    const Baked named =
        bake_in_memory(R"({"roads": [{"points": [[50, 50]]}, {"points": [[60, 60], [60, 60]]}, {"points": []},
        {"points": [[10, 10], [90, 30]]}, {"points": [[90, 30], [10, 10]]}, {"points": [[10, 150], [90, 150], [20, 150]]},
        {"points": [[120, 20], [190, 90], [190, 20], [120, 90]]}, {"points": [[150, 150], [150.001, 150]]}]})",
                       town, hills);
    CHECK(named.warnings("degenerate") == 3);
    CHECK(named.warnings("duplicate") == 1);
    CHECK(named.warnings("spike") == 1);
    CHECK(named.design.junctions == 2);  // The road that crosses itself, and the spike that ends on itself.

    std::string arms;
    for (int i = 0; i < 50; ++i)
        arms += fmt::format(R"({}{{"points": [[100, 100], [{}, {}]]}})", i == 0 ? "" : ",",
                            100 + 90 * std::cos(i * pi / 25), 100 + 90 * std::sin(i * pi / 25));
    CHECK(bake_in_memory(fmt::format(R"({{"roads": [{}]}})", arms), town, hillside).design.junctions == 1);
}

TEST_CASE("tangles of random roads keep the promise, in any order", "[design]") {
    for (uint64_t seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Network network = network_from(
            R"({"roads": [{"points": []}, {"tier": "highway", "points": []}, {"tier": "trail", "points": []},
            {"bridge": true, "points": []}, {"tunnel": true, "points": []}, {"smoothing": 1, "points": []}, {"spline": true, "points": []}]})");
        for (Road& road : network.roads)
            for (size_t count = random.below(6); count > 0; --count) {
                const auto coordinate = [&] {
                    return 10.0 * static_cast<double>(random.below(9)) +
                           (random.below(3) == 0 ? random.between(-1, 1) : 0);
                };
                road.points.push_back({{coordinate(), coordinate()}, unknown, road.tier.width});
            }
        const Grid grid{36, 36, {2, 2}};
        const Baked baked = bake_in_memory(network, grid, hills);
        std::reverse(network.roads.begin(), network.roads.end());
        REQUIRE(same(bake_in_memory(network, grid, hills).ground, baked.ground));
    }
}

TEST_CASE("a road that runs far off the map costs only its part on the map", "[design]") {
    const Baked baked = bake_in_memory(
        R"({"roads": [{"spline": true, "points": [[-1e8, 0], [50, 100], [150, 110], [1e8, 5e7]]}]})", town,
        hills);
    CHECK(baked.design.footprints.at(0).vertices.size() < 2000);
    CHECK_THAT(baked.design.length, near(205, 10));
}

}  // namespace pathground::test
