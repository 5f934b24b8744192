#include <fmt/format.h>

#include "support/checks.h"

namespace pathground::test {

TEST_CASE("each command replaces its own pictures, meshes and reports, and no one else's", "[commands]") {
    const auto [name, command] = GENERATE(
        table<std::string, std::string>({{"x.png", "preview out.tif"},
                                         {"x.json", "status out.tif --report"},
                                         {"x.json", "verify out.tif --report"},
                                         {"x.json", "conform in.tif roads.json out.tif --report"},
                                         {"x.obj", "conform in.tif roads.json out.tif --mesh"},
                                         {"x.glb", "conform in.tif roads.json out.tif --mesh"},
                                         {"x.geojson", "conform in.tif roads.json out.tif --centerlines"},
                                         {"x.tif", "conform in.tif roads.json out.tif --masks"},
                                         {"x.png", "conform in.tif roads.json out.tif --colormap"}}));
    CAPTURE(command);
    const Scratch scratch;
    write_small_world();
    succeed("conform in.tif roads.json out.tif");
    if (name == "x.png")
        write_raster(name, stored_as({Heights({0, 0, 4, 4})}, "Byte", 1), {}, "PNG");
    else
        std::filesystem::copy(name == "x.tif" ? "in.tif" : "roads.json", name);

    const std::string line = command + " " + name;
    require_refusal(line, {"x.", "--overwrite"});
    succeed(line + " --overwrite");
    succeed(line);
    require_shell("chmod a-w " + name);
    require_refusal(line + " --overwrite", {"read-only"});
}

TEST_CASE("a diff replaces only a diff whose map is gone", "[commands]") {
    const Scratch scratch;
    write_small_world();
    std::filesystem::copy("in.tif", "out.diff.tif");
    require_refusal("conform in.tif roads.json out.r32", {"out.diff.tif", "--overwrite"});
    succeed("conform in.tif roads.json out.r32 --overwrite");
    require_refusal("conform in.tif roads.json other.tif --masks out.diff.tif", {"--overwrite"});
    require_shell("rm out.r32*");
    succeed("conform in.tif roads.json out.exr");
}

TEST_CASE("no read-only part of a bake is replaced or removed", "[commands]") {
    const std::string part = GENERATE("in.tif", "in.diff.tif", "in.tif.restore");
    const Scratch scratch;
    write_small_world();
    succeed("conform in.tif roads.json in.tif");
    require_shell("chmod a-w " + part);
    require_refusal("conform in.tif roads.json in.tif --bed 0.3", {"read-only"});
    require_refusal("restore", {"read-only"});
    succeed("conform in.tif roads.json out.tif");
}

TEST_CASE("a baked PNG or EXR says so, wherever it is copied, until it is restored", "[commands]") {
    const auto [type, flags] =
        GENERATE(table<std::string, std::string>({{".png", " --height-range 0:100"}, {".exr", ""}}));
    const Scratch scratch;
    write_small_world();
    succeed("conform in.tif roads.json out" + type + flags);
    std::filesystem::copy("out" + type, "copy" + type);
    require_refusal("conform copy" + type + " roads.json again.tif" + flags, {"it is baked", "--as-base"});
    succeed("restore out" + type);
    succeed("conform out" + type + " roads.json again.tif" + flags);
}

TEST_CASE("no overview of any kind outlives its map, and another map's stays", "[commands]") {
    const Scratch scratch;
    write_small_world();
    const std::string making =
        GENERATE("gdaladdo in.tif 2", "gdaladdo -ro in.tif 2 && mv in.tif.ovr in.tif.OVR",
                 "gdaladdo --config USE_RRD YES -ro in.tif 2", "gdaladdo -ro link.tif 2");
    require_shell("ln -s in.tif link.tif && " + making);
    succeed("conform link.tif roads.json link.tif");
    CHECK_THAT(shell("gdalinfo in.tif; gdalinfo link.tif").out, !mentions("Overviews"));

    require_shell(
        "gdal_translate -of PNG -ot Byte in.tif in.png && gdaladdo --config USE_RRD YES -ro in.png 2 && "
        "gdaladdo -ro in.diff.tif 2");
    succeed("restore in.tif");
    CHECK(std::filesystem::exists("in.aux"));
    CHECK_FALSE(std::filesystem::exists("in.diff.tif.ovr"));
}

TEST_CASE("a re-bake remembers its settings and road flags, and says so", "[commands]") {
    const Scratch scratch;
    write_small_world();
    write_file("wide.json", R"({"tiers": {"rugged": {"width": 9}}})");
    write_file("none.json", "{}");
    const auto equals_a_first_bake_with = [](const std::string& flags) {
        succeed("conform in.tif roads.json fresh.tif " + flags);
        return same(read_raster("out.tif").samples, read_raster("fresh.tif").samples);
    };
    succeed("conform in.tif roads.json out.tif --config wide.json --tier rugged --bed 0.2");
    const std::string again = "conform out.tif roads.json out.tif ";
    CHECK_THAT(succeed(again).err, mentions("remembered from the last bake: --tier, --bed, the settings") &&
                                       mentions("up to date"));
    succeed(again + "--bed 0.1");
    CHECK(equals_a_first_bake_with("--config wide.json --tier rugged --bed 0.1"));
    succeed(again + "--config none.json");
    CHECK(equals_a_first_bake_with("--tier rugged"));
    CHECK_THAT(succeed(again + "--forget").err, !mentions("remembered"));
    CHECK(equals_a_first_bake_with(""));
}

TEST_CASE("a road that is wholly back at its base, while another stands, is taken for another bake",
          "[history]") {
    const Scratch scratch;
    write_small_world();
    write_file("one.json", R"({"roads": [{"id": "south", "points": [[5, 12], [95, 14]]}]})");
    write_file(
        "two.json",
        R"({"roads": [{"id": "south", "points": [[5, 12], [95, 14]]}, {"id": "north", "points": [[5, 70], [95, 66]]}]})");
    succeed("conform in.tif one.json one.r32");
    succeed("conform in.tif two.json two.r32");
    write_file("two.r32", read_file("one.r32"));
    require_refusal("restore two.r32", {"\"north\"", "--as-sculpt", "--as-base"});
    succeed("restore two.r32 back.tif --as-sculpt");
    CHECK(same(read_raster("back.tif").samples, read_raster("in.tif").samples));
}

TEST_CASE("on a large map, blocks that no road reaches are passed on undecoded", "[history]") {
    const Scratch scratch;
    write_small_world(600, 80);
    succeed("conform in.tif roads.json small.tif");
    BakeRequest request = request_for("in.tif", "roads.json", "out.tif");
    request.most_texels_decoded = 1000;
    bake(request);
    CHECK(same(read_raster("out.tif").samples, read_raster("small.tif").samples));
    CHECK_FALSE(bake(request).wrote_maps);

    // They are known by their compressed bytes alone.
    const std::string baked = read_file("out.tif");
    write_raster("out.tif", read_raster("out.tif"), {"COMPRESS=LZW"});
    CHECK(status({"out.tif"}).ground.size() == 2);
    write_file("out.tif", baked);

    write_file("roads.json", R"({"roads": [{"points": [[570, 10], [590, 70]]}]})");
    request.input = "out.tif";
    CHECK(bake(request).blocks_kept == 1);
    succeed("conform in.tif roads.json small.tif");
    CHECK(same(read_raster("out.tif").samples, read_raster("small.tif").samples));
    restore({"out.tif"});
    CHECK(same(read_raster("out.tif").samples, read_raster("in.tif").samples));
}

}  // namespace pathground::test
