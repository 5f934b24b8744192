#include "pathground/ground/ground.h"

#include "pathground/ground/shapes.h"
#include "pathground/pathground.h"
#include "support/catch.h"
#include "support/edits.h"
#include "support/files.h"
#include "support/networks.h"

namespace pathground::test {
namespace {

const Grid plot{257, 100};

/// Two terrains that share column 128.
Ground two_terrains(const Heights& whole) {
    std::vector terrains{Heights({0, 0, 129, 100}), Heights({128, 0, 129, 100})};
    for (Heights& terrain : terrains) paste(whole, terrain);
    return Ground(terrains, {.tile = 32});
}

Heights joined(const Ground& ground) {
    Heights whole(plot.window());
    for (const size_t terrain : {0U, 1U}) paste(ground.heights(terrain), whole);
    return whole;
}

}  // namespace

TEST_CASE("a ground with no terrain is not present, and does nothing", "[ground]") {
    Ground ground;
    const std::vector footprints{edge_footprint("a", {0, 0, 1}, {9, 0, 1}, {})};
    CHECK_FALSE(ground.present());
    CHECK_FALSE(ground.stale());
    CHECK(ground.conform(footprints, footprints).empty());
    CHECK_FALSE(known(ground.height({1, 1})));
}

TEST_CASE(
    "dragging, adding and deleting footprints equals a bake from scratch, and names the tiles that changed",
    "[ground]") {
    const Heights base = make_ground(plot, hills);
    Ground ground = two_terrains(base);
    Random random(5);
    std::vector<Footprint> all;
    for (int step = 0; step < 30; ++step) {
        CAPTURE(step);
        const Heights before = joined(ground);
        std::vector<Footprint> changed = random_footprints(random, plot.box(), 55);
        const std::string name = std::to_string(random.below(4));
        for (Footprint& footprint : changed) footprint.name = name;
        std::erase_if(all, [&](const Footprint& footprint) { return footprint.name == name; });
        if (random.below(4) > 0) all.insert(all.end(), changed.begin(), changed.end());
        const Ground::Tiles tiles = ground.conform(changed, all);
        const Heights after = joined(ground);
        REQUIRE(same(after, conformed(all, plot, base)));

        Ground::Tiles expected;
        for (size_t terrain = 0; terrain < 2; ++terrain) {
            const Tiling tiling{ground.heights(terrain).window, 32, 32};
            for (size_t i = 0; i < tiling.count(); ++i) {
                Heights was(overlap(plot.window(), tiling[i].grown(1))), is = was;
                paste(before, was);
                paste(after, is);
                if (!same(was, is)) expected.insert({terrain, tiling[i].moved(-tiling.whole.col, 0)});
            }
        }
        REQUIRE((tiles == expected));
    }
    CHECK_FALSE(ground.stale());
    CHECK_THAT(ground.base_height({100.5, 50}), near(height_at(plot, base, {100.5, 50}), 1e-12));
    ground.restore();
    CHECK(same(joined(ground), base));
}

TEST_CASE("sculpting makes a ground stale, settling takes it into the base, and restoring keeps it",
          "[ground]") {
    Heights base = make_ground(plot, [](Vec2) { return 10; });
    Ground ground = two_terrains(base);
    const std::vector all{edge_footprint("a", {20, 50, 12.05}, {230, 50, 12.05}, {})};
    ground.conform(all, all);
    ground.heights(0)(60, 50) += 3;
    base(60, 50) += 3;
    CHECK(ground.stale());
    CHECK(ground.base_height({60, 50}) == 13);
    CHECK(ground.settle(all).size() == 1);
    CHECK_FALSE(ground.stale());
    CHECK(ground.height({60, 50}) == 12);
    ground.restore();
    CHECK(same(joined(ground), base));
}

TEST_CASE("a hollow that brings an embankment down to the old ground stays whole", "[ground]") {
    Heights base = make_ground(plot, [](Vec2) { return 10; });
    Ground ground = two_terrains(base);
    const std::vector all{edge_footprint("a", {20, 50, 12.05}, {230, 50, 12.05}, {})};
    ground.conform(all, all);
    for (const auto& [col, depth] : {std::pair(59, 1.5), std::pair(60, 2.0), std::pair(61, 2.5)}) {
        ground.heights(0)(col, 50) -= depth;
        base(col, 50) -= depth;
    }
    REQUIRE(ground.height({60, 50}) == 10);
    CHECK(ground.base_height({60, 50}) == 8);
    ground.restore();
    CHECK(same(joined(ground), base));
}

TEST_CASE("the library and the command line bake the same heights", "[ground]") {
    const Scratch scratch;
    write_small_world();
    const Heights base = make_ground(plot, hills);
    write_raster("in.tif", {base});
    succeed("conform in.tif roads.json out.tif");
    Ground ground = two_terrains(base);
    Ground whole_network = ground;
    const std::vector<Footprint> all =
        design(network_from(read_file("roads.json")), ground.site()).footprints;
    ground.conform(all, all);
    CHECK(same(joined(ground), read_raster("out.tif").samples));
    CHECK(same(joined(whole_network), base));
    whole_network.conform(parse_roads(read_file("roads.json")));
    CHECK(same(joined(whole_network), joined(ground)));
}

TEST_CASE("a network's edit returns only the tiles near it, and terrains are saved and opened one by one",
          "[ground]") {
    const Heights base = make_ground(plot, hills);
    Ground ground = two_terrains(base);
    Network network = parse_roads(
        R"({"roads": [{"points": [[5, 20], [250, 25]]}, {"tier": "trail", "points": [[10, 80], [40, 85]]}]})");
    CHECK(ground.conform(network).size() > 8);
    CHECK(ground.conform(network).empty());
    network.roads[1].points[1].at.y = 75;
    const Ground::Tiles tiles = ground.conform(network);
    REQUIRE_FALSE(tiles.empty());
    for (const ChangedTile& tile : tiles)
        CHECK((tile.terrain == 0 && tile.window.col < 64 && tile.window.row >= 64));
    CHECK(same(joined(ground), conformed(design(network, site_on(plot, base)).footprints, plot, base)));

    ground.heights(1)(200, 23) += 1;
    Ground opened({ground.heights(0), ground.heights(1)}, {}, std::vector{ground.save(0), ground.save(1)});
    CHECK(opened.stale());
    CHECK(opened.footprints().size() == ground.footprints().size());
    opened.restore();
    CHECK_THAT(opened.heights(1)(200, 23), near(base(200, 23) + 1, 1e-5));
    opened.heights(1)(200, 23) = base(200, 23);
    CHECK(same(joined(opened), base));
}

TEST_CASE("what is built by hand is checked as a file is", "[ground]") {
    Ground ground = two_terrains(make_ground(plot, hills));
    Road road{.points = {{{10, 50}}, {{200, 50}}}};
    ground.conform(Network{{road}});
    CHECK(ground.footprints().size() == 1);
    CHECK(bounds(ground.footprints()[0]).high.y == 50 + road.tier.width / 2);
    const Heights before = joined(ground);

    const std::vector<std::function<void(Road&)>> spoil_road{[](Road& r) { r.tier.width = 0; },
                                                             [](Road& r) { r.points[0].at.x = unknown; },
                                                             [](Road& r) { r.points[1].width = -1; },
                                                             [](Road& r) { r.tier.smoothing = 2; },
                                                             [](Road& r) { r.points[0].height = infinity; },
                                                             [](Road& r) { r.role = Role::protect; }};
    for (const auto& spoil : spoil_road) {
        Network network{{road}};
        spoil(network.roads[0]);
        CHECK(refusal_of([&] { ground.conform(network); }) == ErrorCode::invalid_input);
    }
    const std::vector<std::function<void(Footprint&)>> spoil_footprint{
        [](Footprint& f) {
            f.seams = {{0, 9999}};
        },
        [](Footprint& f) { f.triangles[0][1] = 9999; }, [](Footprint& f) { f.vertices[0].z = unknown; },
        [](Footprint& f) { f.earthworks.falloff = -1; }};
    for (const auto& spoil : spoil_footprint) {
        std::vector all{edge_footprint("a", {20, 50, 55}, {90, 50, 55}, {})};
        spoil(all[0]);
        CHECK(refusal_of([&] { ground.conform(all, all); }) == ErrorCode::invalid_input);
        CHECK(refusal_of([&] { ground.conform(Network{.meshes = {{all[0]}}}); }) == ErrorCode::invalid_input);
    }
    CHECK(refusal_of([&] { ground.conform(Network{.junctions = {{}}}); }) == ErrorCode::invalid_input);
    CHECK(refusal_of([&] { ground.conform(Network{.areas = {{}}}); }) == ErrorCode::invalid_input);
    CHECK(same(joined(ground), before));

    ground.heights(0)(128, 5) += 1;
    CHECK(refusal_of([&] { ground.settle(Edits::judge); }) == ErrorCode::borders_disagree);
    CHECK(refusal_of([&] { Ground({ground.heights(0), ground.heights(1)}); }) == ErrorCode::borders_disagree);
}

TEST_CASE("a triangle may be given either way round", "[ground]") {
    const Heights base = make_ground(plot, hills);
    std::vector all{edge_footprint("a", {20, 50, 55}, {90, 60, 57}, {}, 10)};
    const Heights expected = conformed(all, plot, base);
    for (Triangle& triangle : all[0].triangles) std::swap(triangle[1], triangle[2]);
    Ground ground = two_terrains(base);
    ground.conform(all, all);
    CHECK(count_differences(joined(ground), expected, 0.01) == 0);
}

TEST_CASE("the C interface turns every failure into a status", "[ground]") {
    std::vector<float> samples(plot.window().size(), 10);
    pathground_options options{.samples = samples.data(), .cols = plot.cols, .rows = plot.rows, .cell_x = -1};
    pathground_ground* ground = nullptr;
    CHECK(pathground_create(&options, &ground) == PATHGROUND_INVALID_INPUT);
    CHECK(pathground_restore(ground) == PATHGROUND_INVALID_INPUT);
    options.cell_x = 0;
    REQUIRE(pathground_create(&options, &ground) == PATHGROUND_OK);
    CHECK(pathground_conform(ground, R"({"roads": [{"points": [[9, 9, 900], [90, 9, 900]]}]})", nullptr) ==
          PATHGROUND_ROAD_OFF_GROUND);
    CHECK_THAT(pathground_last_error(), mentions("900.0 m"));
    CHECK(pathground_settle(ground, 7) == PATHGROUND_INVALID_INPUT);
    CHECK(pathground_conform(ground, R"({"roads": [{"points": [[9, 9, 12], [90, 9, 12]]}]})",
                             R"({"bed": 0.5})") == PATHGROUND_OK);
    CHECK(samples[plot.window().index(50, 9)] == 11.5F);
    pathground_destroy(ground);
}

}  // namespace pathground::test
