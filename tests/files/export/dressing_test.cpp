#include <cstring>
#include <set>

#include <fmt/format.h>

#include "support/checks.h"

namespace pathground::test {
namespace {

void write_ridge_world() {
    write_raster("in.tif", raster_of(600, 140, [](Vec2 p) {
                     return 50 + 25 * std::exp(-std::pow((p.x - 200) / 25, 2)) + 0.3 * std::abs(p.y - 60);
                 }));
    write_file("roads.json", R"({"roads": [
        {"id": "main", "tunnel": [0, 1, 0, 0], "verge_left": [{"width": 2, "material": "pavement"}], "points": [[10, 60], [160, 60], [240, 60], [440, 60]]},
        {"id": "arm", "max_grade": 0.4, "points": [[80, 60], [80, 20]]}],
       "areas": [{"pad": true, "points": [[20, 100], [40, 100], [40, 120], [20, 120]]}]})");
}

Json gltf_of(const Path& path) {
    const std::string bytes = read_file(path);
    uint32_t size = 0;
    std::memcpy(&size, &bytes[12], sizeof size);
    return Json::parse(bytes.substr(20, size));
}

std::set<std::string> names_in(const Json& list) {
    std::set<std::string> names;
    for (const Json& entry : list) names.insert(entry["name"].get<std::string>());
    return names;
}

}  // namespace

TEST_CASE("a level's mesh, holes, edges and distances lie where the roads do", "[level]") {
    const Scratch scratch;
    write_ridge_world();
    const std::string bake =
        "conform in.tif roads.json out.tif --mesh roads.glb --holes holes.png --edges edges.geojson "
        "--distance far.tif --masks masks.tif";
    succeed(bake);
    succeed(bake);  // Each output is known again as pathground's own.
    const Json mesh = gltf_of("roads.glb");
    CHECK(names_in(mesh["materials"]) ==
          std::set<std::string>{"asphalt", "asphalt_junction", "asphalt_pad", "pavement", "structure"});
    CHECK(names_in(mesh["nodes"]).contains("road_main_2"));

    // The map's rows run south, and the driver's left is north.
    CHECK(sample_at(read_raster("masks.tif", 3), {300, 65}) == 255);
    CHECK(sample_at(read_raster("masks.tif", 3), {300, 55}) == 0);
    const Json edges = read_json("edges.geojson");
    for (const Json& edge : edges["features"])
        if (edge["properties"]["id"] == "main") {
            CHECK_THAT(edge["geometry"]["coordinates"][0][1].get<double>(),
                       near(edge["properties"]["side"] == "left" ? 65.5 : 56.5, 0.1));
            CHECK(edge["properties"]["drop"].size() == edge["geometry"]["coordinates"].size());
        }

    const Raster holes = read_raster("holes.png"), far = read_raster("far.tif");
    for (const auto& [place, mark] : {std::pair(Vec2{161, 60}, 255), std::pair(Vec2{239, 60}, 255),
                                      std::pair(Vec2{200, 60}, 0), std::pair(Vec2{100, 60}, 0)})
        CHECK(sample_at(holes, place) == mark);
    for (const auto& [place, metres] :
         {std::pair(Vec2{300, 60}, 0.0), std::pair(Vec2{300, 100}, 34.5), std::pair(Vec2{190, 60}, 30.0),
          std::pair(Vec2{599, 0}, std::hypot(159, 56.5))})
        CHECK_THAT(sample_at(far, place), near(metres, 1e-3));
    succeed("conform in.tif roads.json out.tif --distance far.png --edges edges.json");
    CHECK(sample_at(read_raster("far.png"), {190, 60}) == 30);
    CHECK(read_json("edges.json")["edges"].size() == read_json("edges.geojson")["features"].size());
}

TEST_CASE("verify finds the roads that are buried from afar, and --lod cures them", "[level]") {
    const Scratch scratch;
    write_ridge_world();
    succeed("conform in.tif roads.json out.tif");
    succeed("verify out.tif --report near.json");
    CHECK(read_json("near.json")["levels"][0]["buried"] == 0);
    CHECK(read_json("near.json")["levels"][3]["buried"] > 0.1);
    CHECK(run("verify out.tif --lod 3").code == 1);

    succeed("conform out.tif roads.json out.tif --lod 3");
    succeed("verify out.tif --lod 3 --report far.json");
    CHECK(read_json("far.json")["levels"][3]["buried"] == 0);
    CHECK(run("verify out.tif --lod 5").code == 1);
    succeed("restore out.tif");
    CHECK(same(read_raster("out.tif").samples, read_raster("in.tif").samples));
}

TEST_CASE("tiles that are baked alone keep the promise at a distance, and equal the whole", "[level]") {
    const Scratch scratch;
    write_ridge_world();
    std::filesystem::create_directory("tiles");
    const Heights ground = stored_as(read_raster("in.tif"), "UInt16", 200.0 / 65535).samples;
    for (int x = 0; x < 3; ++x) {
        Heights tile({x * 139, 0, 140, 140});
        paste(ground, tile);
        write_raw16(fmt::format("tiles/land_x{}_y0.r16", x), tile);
    }
    succeed("conform tiles roads.json whole --height-range 0:200 --lod 4");
    succeed("verify whole --lod 4");
    succeed("conform tiles roads.json alone --height-range 0:200 --lod 4 --only land_x1_y0.r16");
    CHECK((read_file("alone/land_x1_y0.r16") == read_file("whole/land_x1_y0.r16")));
}

TEST_CASE("a preview is a whole scene, or one road's long section", "[level]") {
    const Scratch scratch;
    write_ridge_world();
    succeed("conform in.tif roads.json out.tif");
    succeed("preview out.tif portal.glb --window 160,60,40");
    CHECK(names_in(gltf_of("portal.glb")["nodes"]) ==
          std::set<std::string>{"road_main", "structure_road_main", "structure_tunnel_main", "terrain",
                                "tunnel_main"});
    succeed("preview out.tif main.png --road main");
    CHECK(read_raster("main.png").samples.window.width == 1600);
    require_refusal("preview out.tif other.png --road mian", {"did you mean \"main\""});
}

TEST_CASE("a user's mesh keeps its upright faces, facing the way that they did", "[level]") {
    const Scratch scratch;
    write_raster("in.tif", raster_of(40, 40, [](Vec2) { return 50.0; }));
    write_file(
        "track.obj",
        "v 5 5 51\nv 30 5 51\nv 30 12 51\nv 5 12 51\nv 30 12 52\ng track\nf 1 2 3 4\ng wall\nf 4 3 5\n");
    succeed("conform in.tif track.obj out.tif --mesh roads.glb");
    const Json mesh = gltf_of("roads.glb");
    REQUIRE(mesh["nodes"][1]["name"] == "road_wall");
    const Json& view =
        mesh["bufferViews"][mesh["meshes"][1]["primitives"][0]["attributes"]["NORMAL"].get<size_t>()];
    const std::string bytes = read_file("roads.glb");
    std::array<float, 3> normal{};
    std::memcpy(normal.data(),
                &bytes[bytes.size() - mesh["buffers"][0]["byteLength"].get<size_t>() +
                       view["byteOffset"].get<size_t>()],
                sizeof normal);
    CHECK(normal == std::array<float, 3>{0, 0, 1});  // South.
}

}  // namespace pathground::test
