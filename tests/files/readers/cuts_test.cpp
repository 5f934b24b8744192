#include <fmt/format.h>

#include "pathground/core/fail.h"
#include "pathground/system/files.h"
#include "support/checks.h"
#include "support/exr.h"
#include "support/files.h"

namespace pathground::test {
namespace {

namespace fs = std::filesystem;

/// A file to cut, and the bake that reads it.
struct Case {
    std::string file, map, roads;
};

std::vector<Case> write_maps() {
    Raster raster = raster_of(
        9, 7, [](Vec2 p) { return std::round(hills(p) * 8) / 8; }, 4);
    write_raster("tiles.tif", raster, {"TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16", "COMPRESS=DEFLATE"});
    write_raster("strips.tif", raster, {"COMPRESS=LZW"});
    write_raster("map.asc", raster, {}, "AAIGrid");
    write_raster("envi.img", raster, {}, "ENVI");
    write_raster("ehdr.bil", raster, {}, "EHdr");
    write_exr("map.exr", raster.samples.window, {{"Y", as_floats(raster.samples)}});
    write_raw16("map.r16", raster.samples);
    write_file("map.r32", text_of(std::as_bytes(std::span<const float>(as_floats(raster.samples)))));
    raster.transform.reset();
    write_raster("map.png", stored_as(raster, "UInt16", 1), {}, "PNG");
    require_shell(
        "gdal_translate -q -of PNG -ot Byte -b 1 -b 1 -b 1 -scale_1 0 1 128 128 tiles.tif colors.png && rm "
        "colors.png.aux.xml");
    write_raw16("N47E015.hgt", make_ground({1201, 1201}, hills), true);
    write_file("plain.json", R"({"roads": [{"width": 3, "points": [[1, 1], [7, 5], [20, 6]]}]})");
    write_file("degrees.json", R"({"roads": [{"points": [[15.1, 47.1], [15.12, 47.11]]}]})");

    std::vector<Case> cases{{"N47E015.hgt", "N47E015.hgt", "degrees.json"},
                            {"plain.json", "tiles.tif", "plain.json"}};
    for (const char* map : {"tiles.tif", "strips.tif", "map.asc", "envi.img", "ehdr.bil", "map.exr",
                            "map.r16", "map.r32", "map.png", "colors.png"})
        cases.push_back({map, map, "plain.json"});
    return cases;
}

std::vector<Case> write_roads() {
    write_world_on_the_globe();
    fs::copy(fixture("osm"), ".");
    REQUIRE(
        shell("ogr2ogr lines.shp roads.geojson && ogr2ogr -lco SPATIAL_INDEX=NO roads.gpkg roads.geojson && "
              "ogr2ogr -f GPX -dsco GPX_USE_EXTENSIONS=YES roads.gpx roads.geojson")
            .code == 0);
    write_file("short.json",
               R"({"roads": [{"points": [[2, 2], [10, 8]]}, {"points": [[20, 20], [25, 20]]}]})");
    succeed("conform tiles.tif short.json meshed.tif --mesh roads.obj");

    succeed("conform tiles.tif short.json meshed.tif --mesh roads.glb");
    write_more_gis_roads();
    write_file(
        "roads.xodr",
        R"(<OpenDRIVE><road id="1" length="20"><planView><geometry s="0" x="2" y="9" hdg="0" length="20">
        <line/></geometry></planView><lanes><laneSection s="0"><left><lane id="1" type="driving">
        <width sOffset="0" a="4"/></lane></left></laneSection></lanes></road></OpenDRIVE>)");
    write_file("roads.csv", "x,y\n2.00,2.25\n20.00,12.75\n");
    write_file("overpass.json", R"({"elements": [{"type": "way", "id": 7, "tags": {"highway": "track"},
        "geometry": [{"lon": 14.999, "lat": 46.999}, {"lon": 15.002, "lat": 47.002}]}]})");

    std::vector<Case> cases;
    for (const char* roads : {"roads.obj", "roads.glb", "roads.xodr", "roads.csv"})
        cases.push_back({roads, "tiles.tif", roads});
    for (const char* part : {"lines.shp", "lines.shx", "lines.dbf"})
        cases.push_back({part, "in.tif", "lines.shp"});
    for (const char* roads :
         {"roads.geojson", "roads.gpkg", "roads.gpx", "roads.osm", "roads.osm.pbf", "roads.fgb",
          "roads.geojsonl", "roads.kml", "roads.kmz", "roads.zip", "overpass.json"})
        cases.push_back({roads, "in.tif", roads});
    return cases;
}

/// Cuts each file at every length, or if that is too many, at `most_cuts` spread over it.
void check_cuts(size_t most_cuts) {
    const Scratch scratch;
    std::vector<Case> cases = write_maps();
    for (const Case& more : write_roads()) cases.push_back(more);
    for (const Case& each : cases) {
        BakeRequest request = request_for(each.map, each.roads, "out.tif");
        if (each.map == "map.r16" || each.map == "map.png") request.open.map.height_range = {0, 6553.5};
        if (each.map == "map.r16" || each.map == "map.r32") request.open.map.size = {9, 7};
        if (each.map == "colors.png") request.open.map.encoding = Encoding::terrarium;
        const auto outcome = [&] {
            const BakeResult result = bake(request);
            REQUIRE(result.measures.changed_texels > 0);
            Heights baked = read_raster("out.tif").samples;
            for (const char* output : {"out.tif", "out.diff.tif", "out.tif.restore"}) fs::remove(output);
            return baked;
        };
        CAPTURE(each.file);
        const Heights expected = outcome();
        const auto before = snapshot();
        const size_t size = fs::file_size(each.file), step = size / most_cuts | 1U;
        for (size_t cut = 1; cut <= size; cut += step) {
            CAPTURE(size - cut);
            fs::resize_file(each.file, size - cut);
            try {
                const Heights found = outcome();
                REQUIRE(same(found, expected));
            } catch (const Error& error) {
                REQUIRE_THAT(error.what(), mentions(each.file.substr(0, each.file.find('.'))));
            }
        }
        write_file(each.file, before.at(each.file));
        REQUIRE((snapshot() == before));
    }
}

}  // namespace

TEST_CASE("a small file of each format, cut short, is refused or bakes as if whole", "[cuts]") {
    check_cuts(2000);
}

// The smallest GeoPackage has 70 KB and the smallest SRTM tile 2.8 MB, so this takes minutes. Run it by its
// tag.
TEST_CASE("the same, at every length of the larger formats too", "[.every-cut]") { check_cuts(SIZE_MAX); }

TEST_CASE("an OBJ that stops within a line is refused, unless that line is plainly whole", "[cuts]") {
    const Scratch scratch;
    write_small_world();
    std::string text;
    for (int i = 0; i < 7; ++i) text += fmt::format("v {0} 20 50\nv {0} 26 50\n", 10 + 10 * i);
    for (int i = 1; i < 13; i += 2) text += fmt::format("f {} {} {} {}\n", i, i + 2, i + 3, i + 1);
    const auto bake_cut = [&](size_t length) {
        write_file("cut.obj", text.substr(0, length));
        return bake(request_for("in.tif", "cut.obj", "out.tif")).measures.changed_texels;
    };
    CHECK(bake_cut(text.size() - 1) == bake_cut(text.size()));
    CHECK_THROWS_WITH(bake_cut(text.size() - 2), mentions("cut short"));
    for (size_t length = 1; length < text.rfind('f'); ++length) {
        CAPTURE(length);
        if (text[length - 1] != '\n') CHECK_THROWS_WITH(bake_cut(length), mentions("cut.obj"));
    }
}

}  // namespace pathground::test
