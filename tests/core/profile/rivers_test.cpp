#include <fmt/format.h>

#include "support/catch.h"
#include "support/drive.h"
#include "support/networks.h"
#include "worlds/world.h"

namespace pathground::test {
namespace {

const Grid river_grid{401, 401};

double bumpy_valley(Vec2 p) {
    return 80 - 0.03 * p.x + 0.05 * std::abs(p.y - 200) + 0.8 * std::sin(p.x / 13);
}

double highest_climb(const std::vector<Vec3>& line) {
    double climb = 0, lowest = infinity;
    for (const Vec3& p : line) {
        lowest = std::min(lowest, p.z);
        climb = std::max(climb, p.z - lowest);
    }
    return climb;
}

/// A level as an artist might draw it: a spline with pins, a span and handles, with authored and draped arms,
/// a railway, and a river with a tributary.
std::string random_level(Random& random, const Surface& land) {
    const auto jitter = [&](double x, double y) {
        return Vec2{x + random.between(-15, 15), y + random.between(-15, 15)};
    };
    const auto pair = [](Vec2 p) { return fmt::format("[{}, {}]", p.x, p.y); };
    const auto on_land = [&](Vec2 p, double over) {
        return fmt::format("[{}, {}, {}]", p.x, p.y, land(p) + over);
    };
    const Vec2 fork = jitter(150, 150), pin = jitter(450, 130), mouth = jitter(300, 330),
               crest = jitter(150, 480);
    const std::vector<std::string> roads{
        fmt::format(
            R"({{"spline": true, "auto_spans": true, "points": [{}, {}, {{"x": {}, "y": {}, "width": {}, "speed": 70, "bridge": {}}}, {}, {}]}})",
            pair(jitter(20, 120)), pair(fork), random.between(230, 250), random.between(140, 160),
            random.between(6, 10), random.below(2) == 0, pair(jitter(360, 140)),
            on_land(pin, random.between(-2, 2))),
        fmt::format(
            R"({{"points": [{{"x": {}, "y": {}, "out": [{}, 90]}}, {{"x": {}, "y": {}, "in": [{}, -90]}}]}})",
            fork.x, fork.y, random.between(-30, 30), crest.x, crest.y, random.between(-30, 30)),
        fmt::format(R"({{"spline": true, "points": [{}, {}, {}]}})", on_land(jitter(30, 500), 0),
                    on_land(crest, 0.5), on_land(jitter(260, 520), 0)),
        fmt::format(R"({{"points": [{}, [{}, 590, null]]}})", on_land(crest, random.between(0.2, 0.8)),
                    crest.x + random.between(-30, 30)),
        fmt::format(R"({{"tier": "rail", "points": [{}, {}, {}]}})", pair(jitter(10, 260)),
                    pair(jitter(280, 240)), pair(jitter(590, 280))),
        fmt::format(R"({{"id": "river", "tier": "river", "spline": true, "points": [{}, {}, {}]}})",
                    pair(jitter(330, 590)), pair(mouth), pair(jitter(300, 10))),
        fmt::format(R"({{"id": "creek", "tier": "river", "width": 4, "points": [{}, {}, {}]}})",
                    pair(jitter(560, 480)), pair(jitter(420, 420)), pair(mouth))};
    return fmt::format(R"({{"roads": [{}]}})", fmt::join(roads, ","));
}

}  // namespace

TEST_CASE("a river only cuts, and its bed never climbs in the direction drawn", "[design]") {
    const Baked baked = bake_in_memory(R"({"roads": [
        {"id": "river", "tier": "river", "depth": 1.5, "points": [[10, 200], [390, 200]]},
        {"id": "creek", "tier": "river", "width": 3, "points": [[260, 20], [200, 200]]}]})",
                                       river_grid, bumpy_valley);
    for (size_t i = 0; i < baked.base.values.size(); ++i)
        if (baked.ground.values[i] > baked.base.values[i]) FAIL("texel " << i << " was raised");
    std::vector<Vec3> riverbed;
    for (int x = 15; x < 385; ++x) {
        riverbed.push_back({1.0 * x, 200, baked.ground(x, 200)});
        const double water = baked.on_road("river", {1.0 * x, 200}).z;
        CHECK_THAT(riverbed.back().z, near(water - 1.5, 0.02));
        CHECK(water <= baked.base(x, 200) + 0.02);
    }
    CHECK(highest_climb(riverbed) < 0.005);
    CHECK(riverbed.back().z > bumpy_valley({385, 200}) - 3.5);
    CHECK(highest_climb(baked.line("creek")) == 0);
    CHECK_THAT(baked.line("creek").back().z, near(baked.on_road("river", {200, 200}).z, 1e-6));
    CHECK(baked.design.junctions == 0);
}

TEST_CASE("a road bridges a river, and makes no junction with it", "[design]") {
    const char* const river =
        R"({"id": "river", "tier": "river", "points": [[10, 200], [200, 200], [390, 200]]})";
    const Baked alone = bake_in_memory(fmt::format(R"({{"roads": [{}]}})", river), river_grid, bumpy_valley);
    const Baked baked = bake_in_memory(
        fmt::format(R"({{"roads": [{}, {{"id": "a", "points": [[200, 10], [200, 200], [200, 390]]}}]}})",
                    river),
        river_grid, bumpy_valley);
    CHECK(baked.design.junctions == 0);
    CHECK(baked.design.warnings.empty());
    CHECK(baked.line("river") == alone.line("river"));
    CHECK(baked.on_road("a", {200, 200}).z >= baked.on_road("river", {200, 200}).z + 1);
    for (int x = 180; x < 220; ++x) CHECK(baked.ground(x, 200) == alone.ground(x, 200));
}

TEST_CASE("a river that is drawn uphill is warned of", "[design]") {
    const Baked baked =
        bake_in_memory(R"({"roads": [{"id": "a", "tier": "river", "points": [[10, 200], [390, 200]]}]})",
                       river_grid, [](Vec2 p) { return 50 + 0.1 * p.x; });
    CHECK(highest_climb(baked.line("a")) == 0);
    CHECK(baked.warnings("depth") == 1);
}

TEST_CASE("random levels keep the promise, can be driven, and have falling rivers", "[drive]") {
    const Grid grid{301, 301, {2, 2}};
    for (uint64_t seed = 1; seed <= 8; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Heights rough = worlds::ground({seed, grid.cols, 2, 15}, grid.window());
        const Surface land = [&](Vec2 p) {
            return height_at(grid, rough, {std::clamp(p.x, 0.0, 599.0), std::clamp(p.y, 0.0, 599.0)}) +
                   0.04 * p.y;
        };
        const Baked baked = bake_in_memory(random_level(random, land), grid, land);
        for (const char* id : {"river", "creek"}) CHECK(highest_climb(baked.line(id)) == 0);
        for (const Warning& warning : baked.design.warnings)
            if (warning.code != "grade" && warning.code != "depth")
                FAIL_CHECK(warning.road << ": " << warning.message);
        const Drive drive = drive_on(baked.design, grid.box());
        CHECK(drive.kilometres > 1);
        CHECK(drive.steps.size() + drive.kinks.size() + drive.low_roofs.size() == 0);
        CHECK(drive.jolts.size() <= 1);
        CHECK(drive.doubled < 0.0005);
    }
}

}  // namespace pathground::test
