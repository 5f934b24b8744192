#include <fmt/format.h>

#include "pathground/core/text.h"
#include "pathground/gis/gltf_space.h"
#include "pathground/readers/read_gltf.h"
#include "support/checks.h"

namespace pathground::test {
namespace {

/// The numbers that a summary prints after some words.
std::vector<double> printed_after(const std::string& summary, const std::string& words) {
    REQUIRE_THAT(summary, mentions(words));
    const size_t start = summary.find(words) + words.size();
    const std::string text = summary.substr(start, summary.find_first_of(";\n", start) - start);
    std::vector<double> numbers;
    for (const std::string_view word : split(text, " ,"))
        if (const auto number = parse_number(word)) numbers.push_back(*number);
    return numbers;
}

/// A terrain as its engine would lay it out from the printed settings, in metres.
struct Imported {
    Heights heights;
    Vec2 corner;
    double cell = 0;
};

Imported import_as_printed(const std::string& engine, const std::string& summary, const Path& map, int side) {
    Imported terrain{map.extension() == ".png" ? read_raster(map).samples : read_raw16(map, side)};
    double low = 0, step = 0;
    if (engine == "unity") {
        const auto size = printed_after(summary, "terrain size"),
                   position = printed_after(summary, "position");
        terrain.corner = {position[0], position[2]};
        terrain.cell = size[0] / (side - 1);
        low = position[1];
        step = size[1] / 65536;
    } else if (engine == "unreal") {
        const auto scale = printed_after(summary, "scale"), location = printed_after(summary, "location");
        terrain.corner = {location[0] / 100, location[1] / 100};
        terrain.cell = scale[0] / 100;
        step = scale[2] / 128 / 100;
        low = location[2] / 100 - 32768 * step;
    } else {
        const auto range = printed_after(summary, "height range"),
                   position = printed_after(summary, "import position");
        terrain.corner = {position[0], position[1]};
        terrain.cell = printed_after(summary, "vertex spacing")[0];
        low = range[0];
        step = (range[1] - range[0]) / 65535;
    }
    const Heights samples = terrain.heights;
    const bool flips = summary.find(" on\n") != std::string::npos;
    for (int row = 0; row < side; ++row)
        for (int col = 0; col < side; ++col)
            terrain.heights(col, row) = low + step * samples(col, flips ? side - 1 - row : row);
    return terrain;
}

/// The road's vertices as the file has them: X, Z, and then Y.
std::vector<Vec3> vertices_in_glb(const Path& path) {
    const Frame frame{{}, {{}, {1, 0}, {0, 1}}};
    return parse_gltf(read_file(path), frame, {{}, {1, 0}, {0, 1}}, {}).vertices;
}

}  // namespace

TEST_CASE("a level that is imported by its printed settings has its mesh on its terrain", "[level]") {
    const Scratch scratch;
    Raster model = raster_of(
        60, 60, [](Vec2 p) { return 900 + 3 * hills(p * 0.3); }, 10);
    model.transform = {499700, 10, 0, 5205464, 0, -10};
    model.crs = "EPSG:32633";
    write_raster("dem.tif", model);
    write_file("roads.csv", "lon,lat\n14.9988,46.9992\n15.0001,47.0002\n15.0012,47.0004\n");
    for (const auto& [engine, map, side] :
         {std::tuple{"unity", "a.raw", 129}, {"unreal", "b.png", 127}, {"terrain3d", "c.r16", 130}}) {
        INFO(engine);
        succeed(fmt::format(
            "resample dem.tif level.tif --center 15,47 --size {} --cell 2 --engine {} --overwrite", side,
            engine));
        write_file("pathground.json", to_text({{"in", "level.tif"},
                                               {"roads", {"roads.csv"}},
                                               {"out", map},
                                               {"engine", engine},
                                               {"height-range", "auto"},
                                               {"mesh", "roads.glb"},
                                               {"report", "report.json"}}));
        const std::string summary = succeed("bake").err;
        const Imported terrain = import_as_printed(engine, summary, map, side);
        const auto mesh_at = printed_after(summary, "place a .glb at");
        const Grid grid{side, side, {terrain.cell, terrain.cell}};
        for (const Vec3& p : vertices_in_glb("roads.glb")) {
            // Unity's importers negate X.
            const Vec2 place =
                Vec2{engine == std::string("unity") ? -p.x : p.x, p.y} + Vec2{mesh_at[0], mesh_at[2]};
            REQUIRE_THAT(p.z - height_at(grid, terrain.heights, place - terrain.corner), near(0.1, 0.051));
        }
        const auto [lowest, highest] =
            std::minmax_element(terrain.heights.values.begin(), terrain.heights.values.end());
        const Json range = read_json("report.json")["import"]["height_range"];
        CHECK_THAT(*lowest - range[0].get<double>(), near(2, 1));
        CHECK_THAT(range[1].get<double>() - *highest, near(2, 1));
    }
}

TEST_CASE("an automatic range stays while it fits, and grows for a road that it does not hold", "[level]") {
    const Scratch scratch;
    write_small_world();
    const auto range_for = [](int height) {
        write_file("high.json",
                   fmt::format(R"({{"roads": [{{"points": [[10, 40, {0}], [90, 40, {0}]]}}]}})", height));
        return report_of("in.tif high.json out.png --height-range auto")["import"]["height_range"];
    };
    const Json wide = range_for(80);
    CHECK_THAT(wide[1].get<double>(), near(82, 1));
    CHECK(range_for(55) == wide);
    CHECK_THAT(range_for(20)[0].get<double>(), near(18, 1));
}

TEST_CASE("a project bakes as its command line does, from any folder, and remembers nothing", "[commands]") {
    const Scratch scratch;
    write_small_world();
    std::filesystem::create_directory("level");
    succeed(
        "conform in.tif roads.json out.tif --bed 0.2 --drape --mesh roads.obj --overwrite --save-project "
        "level/p.json");
    CHECK(read_json("level/p.json") ==
          parse_json(R"({"in": "../in.tif", "roads": ["../roads.json"], "out": "../out.tif",
                                                     "bed": 0.2, "drape": true, "mesh": "../roads.obj"})"));
    succeed("bake level/p.json --check");
    require_refusal("conform in.tif roads.json out.tif --save-project level/p.json", {"--overwrite"});

    // A command line that leans on a baked map's memory gives a project that spells it out.
    succeed("conform out.tif roads.json out.tif --save-project pathground.json");
    succeed("bake --check");
    write_file("pathground.json",
               R"({"in": "out.tif", "roads": ["roads.json"], "out": "out.tif", "report": "r.json"})");
    succeed("bake");
    CHECK_THAT(read_json("r.json")["min_clearance_m"].get<double>(), near(0.05, 0.001));
    write_file(
        "pathground.json",
        R"({"IN": "out.tif", "roads": "roads.json", "out": "out.tif", "report": "r.json", "config": {"bed": 0.3}})");
    succeed("bake");
    CHECK_THAT(read_json("r.json")["min_clearance_m"].get<double>(), near(0.3, 0.001));

    write_file("pathground.json",
               R"({"in": "in.tif", "roads": ["roads.json"], "out": "out.tif", "mash": "a.obj"})");
    require_refusal("bake", {"pathground.json", "did you mean \"mesh\""});
    CHECK(succeed("bake --schema").out ==
          read_file(Path(PATHGROUND_SOURCE_DIR) / "docs/schemas/project.schema.json"));
}

TEST_CASE("--check names what is missing or would change, and writes nothing", "[commands]") {
    const Scratch scratch;
    write_small_world();
    write_file("pathground.json",
               R"({"in": "in.tif", "roads": ["roads.json"], "out": "out.tif", "report": "r.json",
                                      "masks": "m.png", "mesh": "roads.glb", "history": "kept"})");
    const auto check = [] {
        const auto before = snapshot();
        const Outcome outcome = run("bake --check");
        CHECK((snapshot() == before));
        CHECK(outcome.code == (outcome.out.empty() ? 0 : 1));
        return outcome.out;
    };
    CHECK_THAT(check(), mentions("out.tif: missing"));
    CHECK(!std::filesystem::exists("kept"));
    succeed("bake");
    CHECK(check().empty());
    std::filesystem::remove("m.dirt.png");
    write_file("roads.glb", "not a mesh");
    CHECK(check() == "roads.glb: would change\nm.dirt.png: missing\n");
    succeed("bake --overwrite");
    edit_in_place("out.tif", [](Heights& heights) { heights(0, 0) += 1; });
    CHECK_THAT(check(), mentions("out.tif: would change"));
}

TEST_CASE("--watch bakes each save, and outlives a bad one", "[commands]") {
    const Scratch scratch;
    write_small_world();
    write_file("pathground.json", R"({"in": "in.tif", "roads": ["roads.json"], "out": "in.tif"})");
    write_file("one.json", R"({"roads": [{"points": [[10, 40], [90, 40]]}]})");
    const Outcome outcome = shell(R"sh(: >log; pathground bake --watch 2>log & watcher=$!
        await() { for _ in $(seq 600); do [ "$(grep -c watching log)" -ge "$1" ] && return; sleep 0.1; done; }
        await 1; echo '{"roads": [' >next; mv next roads.json
        await 2; mv one.json roads.json
        await 3; kill $watcher; wait; grep -v '^ ' log)sh");
    const std::vector<std::string_view> lines = split(outcome.out, "\n");
    CAPTURE(outcome.out);
    REQUIRE(lines.size() >= 6);
    CHECK(lines[0].starts_with("in.tif: 2 roads"));
    CHECK(lines[2].starts_with("pathground: roads.json"));
    CHECK(lines[4].starts_with("in.tif: 1 road"));
}

}  // namespace pathground::test
