#include <fmt/format.h>

#include "pathground/core/text.h"
#include "support/catch.h"
#include "support/files.h"

namespace pathground::test {

TEST_CASE("bad input gets exit 2 and one line that names the cause, and changes nothing", "[commands]") {
    const auto [roads, flags, words] = GENERATE(table<std::string, std::string, std::string>({
        {"", "", "bad.json|empty"},
        {R"({"roads": [)", "", "bad.json|not valid JSON"},
        {R"({"roads": [{"id": "a", "tier": "hihgway", "points": [[1, 1], [9, 9]]}]})", "",
         R"(bad.json|"a"|did you mean "highway")"},
        {R"({"roads": [{"id": "a", "widht": 3, "points": [[1, 1], [9, 9]]}]})", "",
         R"("a"|did you mean "width")"},
        {R"({"roads": [{"id": "a", "points": [[1, NaN], [9, 9]]}]})", "", R"(bad.json|"a"|NaN)"},
        {R"({"roads": [{"id": "a", "width": -2, "points": [[1, 1], [9, 9]]}]})", "", R"("a"|width)"},
        {R"({"roads": [{"id": "a", "width": 1001, "points": [[1, 1], [9, 9]]}]})", "", R"("a"|1000)"},
        {R"({"roads": [{"id": "a", "bank": [1], "points": [[1, 1], [9, 9]]}]})", "", "1 values for 2 points"},
        {R"({"roads": [{"points": [[500, 500], [900, 900]]}]})", "", "no road touches|500.00|99.00"},
        {R"({"roads": [{"id": "sky", "points": [[10, 40, 50], [90, 40, 400]]}]})", "",
         R"("sky"|400.0|--drape)"},
        {R"({"roads": []})", "--report report.csv", "report.csv|.json"},
        {R"({"roads": []})", "--centerlines lines.shp", "lines.shp|.geojson"},
        {R"({"roads": [{"points": [[5, 5], [5.5, 5.5]]}]})", "", "under two cells"},
        {R"({"roads": [{"id": "\u001b[2J\n", "points": 3}]})", "", "?[2J"},
        {std::string(100000, '['), "", "limit of 64"},
        {R"({"roads": []})", "--config in.tif", "in.tif|JSON"},
        {R"({"roads": []})", "--mesh roads.fbx", ".obj or a .glb"},
        {R"({"roads": []})", "--report nowhere/report.json", "no folder"},
        {R"({"roads": []})", "--bed -1", "--bed"},
        {R"({"roads": []})", "--cell 2", "georeferenced"},
        {R"({"roads": []})", "--drap", "did you mean --drape"},
        {R"({"roads": []})", "--roads missing.gpkg", "missing.gpkg|no such file"},
    }));
    CAPTURE(roads.substr(0, 100), flags);
    const Scratch scratch;
    write_small_world();
    write_file("bad.json", roads);
    const auto before = snapshot();
    const Outcome outcome = run("conform in.tif bad.json out.tif " + flags);
    CHECK(outcome.code == 2);
    CHECK(outcome.out.empty());
    CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
    for (const std::string_view word : split(words, "|"))
        CHECK_THAT(outcome.err, mentions(std::string(word)));
    CHECK((snapshot() == before));
}

TEST_CASE("no output byte depends on threads, and no sample on tiles or the order of features",
          "[commands]") {
    const Scratch scratch;
    REQUIRE(shell("make_world --size 600 --km 5 --ground in.tif --roads roads.geojson").code == 0);
    Json roads = read_json("roads.geojson");
    std::reverse(roads["features"].begin(), roads["features"].end());
    write_file("reversed.geojson", roads.dump());
    for (const char* threads : {"1", "4"})
        REQUIRE(shell(fmt::format("mkdir {0} && cd {0} && pathground conform ../in.tif ../roads.geojson "
                                  "out.tif --threads {0} --mesh m.glb --masks m.tif "
                                  "--colormap c.png --centerlines c.geojson --report r.json",
                                  threads))
                    .code == 0);
    CHECK(shell("diff -r 1 4").code == 0);
    succeed("conform in.tif reversed.geojson other.tif --tile 37");
    CHECK(same(read_raster("other.tif").samples, read_raster("1/out.tif").samples));
}

TEST_CASE("an empty network is valid, and gives a bake's ground back", "[commands]") {
    const Scratch scratch;
    write_small_world();
    write_file("none.geojson", R"({"type": "FeatureCollection", "features": []})");
    succeed("conform in.tif roads.json out.tif");
    succeed("conform out.tif none.geojson out.tif --mesh m.glb --masks m.png --report r.json");
    CHECK(same(read_raster("out.tif").samples, read_raster("in.tif").samples));
    CHECK(read_json("r.json")["min_clearance_m"].is_null());
    succeed("verify out.tif");
}

TEST_CASE("warnings have a code, a road and a place, and --strict makes them exit 1", "[commands]") {
    const Scratch scratch;
    write_small_world();
    CHECK(succeed("conform in.tif roads.json out.tif --strict --quiet").err.empty());
    write_file("grove.geojson", R"({"type": "Feature", "properties": {"protect": true},
        "geometry": {"type": "Polygon", "coordinates": [[[70, 40], [80, 40], [80, 60], [70, 60], [70, 40]]]}})");
    const Outcome outcome =
        run("conform in.tif roads.json out.tif --roads grove.geojson --strict --report r.json");
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.err, mentions("warning: protected: road \"main\"") && !mentions("\r"));
    const Json warning = read_json("r.json")["warnings"].back();
    CHECK(warning["code"] == "protected");
    CHECK_THAT(warning["x"].get<double>(), near(75, 6.1));
    CHECK_THAT(succeed("verify out.tif").out, mentions("exempt: protected"));
}

TEST_CASE("status says what is stale, and where", "[commands]") {
    const Scratch scratch;
    write_small_world(600, 80);
    succeed("conform in.tif roads.json out.tif --bed 0.1");
    succeed("status out.tif roads.json");
    CHECK_THAT(run("status out.tif --bed 0.05").out, mentions("settings changed: bed"));
    write_file(
        "roads.json",
        R"({"roads": [{"id": "new", "points": [[300, 9], [400, 9]]}, {"id": "main", "points": [[8, 20], [92, 50]]}]})");
    Raster raster = read_raster("out.tif");
    write_raster("out.tif", raster, {"COMPRESS=LZW"});
    succeed("status out.tif");
    raster.samples(300, 5) += 1;
    write_raster("out.tif", raster);
    CHECK(run("status out.tif roads.json --report r.json").code == 1);
    const Json report = read_json("r.json");
    REQUIRE(report["ground"].size() == 1);
    CHECK(report["ground"][0]["col"] == 256);
    std::map<std::string, std::string> changes;
    for (const Json& road : report["roads"]) changes[road["road"]] = road["change"];
    CHECK(changes ==
          std::map<std::string, std::string>{{"main", "changed"}, {"new", "added"}, {"path", "removed"}});
    CHECK(run("status in.tif").code == 2);
}

TEST_CASE("verify fails a map with one texel raised a centimetre, and names the place", "[commands]") {
    const Scratch scratch;
    write_small_world();
    write_file(
        "roads.json",
        R"({"roads": [{"id": "main", "points": [[8, 40, 52], [92, 40, 55]]}, {"id": "tube", "tunnel": true, "points": [[8, 70, 30], [92, 70, 30]]}]})");
    succeed("conform in.tif roads.json out.tif --mesh roads.obj");
    CHECK_THAT(succeed("verify out.tif").out,
               mentions("clearance 0.0500") && mentions("exempt: tunnel: road \"tube\""));
    Raster raster = read_raster("out.tif");
    raster.samples(30, 38) += 0.01;
    write_raster("out.tif", raster);
    for (const char* surface : {"", "roads.obj"}) {
        const Outcome outcome = run(fmt::format("verify out.tif {} --report r.json", surface));
        CHECK(outcome.code == 1);
        CHECK_THAT(outcome.out, mentions("main\" at (30.00, 41.00): clearance 0.0400"));
        CHECK(read_json("r.json")["failures"].size() == 1);
    }
}

TEST_CASE("sample gives the base and the present height, clamped at the border", "[commands]") {
    const Scratch scratch;
    write_raster("in.tif", raster_of(100, 80, [](Vec2 p) { return 10 + p.x / 8 + p.y / 4; }));
    write_file("roads.json", R"({"roads": [{"points": [[8, 40, 30.05], [92, 40, 30.05]]}]})");
    succeed("conform in.tif roads.json out.tif");
    CHECK(succeed("sample out.tif 50.5 40.25").out == "26.375000 30.000000\n");
    CHECK(succeed("sample out.tif -20 -5.5").out == "10.000000 10.000000\n");
    write_file("points.csv", "\xEF\xBB\xBFY;X\r\n40,25;50,5\r\n\r\n;\r\n-5;-20 # corner\r\n");
    CHECK(succeed("sample out.tif --points points.csv").out == "26.375000 30.000000\n10.000000 10.000000\n");
    write_file("points.csv", "1,2\n#N/A,3\n");
    CHECK_THAT(run("sample out.tif --points points.csv").err, mentions("point 2"));
}

TEST_CASE("volumes match an analytic embankment and cutting", "[commands]") {
    const Scratch scratch;
    write_raster("in.tif", raster_of(
                               200, 120, [](Vec2) { return 20; }, 0.5));
    for (const auto& [height, key] : {std::pair(22.05, "fill_m3"), std::pair(18.05, "cut_m3")}) {
        write_file(
            "roads.json",
            fmt::format(
                R"({{"roads": [{{"points": [[-200, 30, {0}], [300, 30, {0}]], "cut_slope": 99, "fill_slope": 99}}]}})",
                height));
        succeed("conform in.tif roads.json out.tif --report r.json");
        // 100 m long and 2 m high: 10 m of road and shoulders, and two eases of 10 m that each hold half.
        CHECK_THAT(read_json("r.json")[key].get<double>(), near(4000, 40));
        CHECK_THAT(read_json("r.json")["length_m"].get<double>(), near(100, 0.01));
    }
}

TEST_CASE("changed tiles cover every texel that changed since the last bake, and no tile away from one",
          "[commands]") {
    const Scratch scratch;
    write_small_world(600, 300);
    const std::string output = GENERATE("in.tif", "out.tif");
    Heights before = read_raster("in.tif").samples;
    for (const int y : {250, 40, 40}) {
        write_file("moved.json", fmt::format(R"({{"roads": [{{"points": [[240, {}], [560, 100]]}}]}})", y));
        succeed("conform in.tif roads.json " + output + " --roads moved.json --tile 32 --report r.json");
        const Heights after = read_raster(output).samples;
        const Tiling tiles{after.window, 32, 32};
        std::set<Window> expected, reported;
        for (int row = 0; row < 300; ++row)
            for (int col = 0; col < 600; ++col)
                for (const size_t tile : before(col, row) != after(col, row)
                                             ? tiles.touching(Window{col, row, 1, 1}.grown(1))
                                             : std::vector<size_t>{})
                    expected.insert(tiles[tile]);
        const Json report = read_json("r.json");
        for (const Json& tile : report["changed_tiles"])
            reported.insert({tile["col"], tile["row"], tile["width"], tile["height"]});
        CHECK((reported == expected));
        before = after;
    }
}

TEST_CASE("every command has help with an example, and the version names GDAL", "[commands]") {
    const Scratch scratch;
    for (const std::string command :
         {"conform", "restore", "status", "verify", "sample", "preview", "config"})
        CHECK_THAT(succeed(command + " --help").out, mentions("Example: pathground " + command));
    CHECK_THAT(succeed("--version").out, mentions("GDAL 3."));
    CHECK_THAT(run("confrom").err, mentions("did you mean conform"));
    CHECK(Json::parse(succeed("config").out)["tiers"]["highway"]["max_grade"] == 0.07);
}

}  // namespace pathground::test
