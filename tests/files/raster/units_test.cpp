#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/format.h>

#include "support/checks.h"
#include "support/exr.h"

namespace pathground::test {

namespace {

void write_level_map(const char* crs, const char* unit, double height) {
    Raster raster = raster_of(129, 129, [&](Vec2) { return height; });
    raster.crs = crs;
    raster.unit = unit;
    write_raster("in.tif", raster);
    write_file("roads.json", R"({"roads": [{"points": [[10, 60], [120, 60]]}]})");
}

double base_at(const std::string& map, const char* place) {
    return std::stod(succeed(fmt::format("sample {} {}", map, place)).out);
}

}  // namespace

TEST_CASE("heights reach an engine in metres, whatever their unit was", "[formats]") {
    const auto [crs, unit, metres] =
        GENERATE(table<const char*, const char*, double>({{"EPSG:32633+8228", "", 91.44},
                                                          {"EPSG:2227", "US survey foot", 91.4402},
                                                          {"EPSG:32633", "Feet", 91.44},
                                                          {"EPSG:32633", "decimetres", 30},
                                                          {"EPSG:2227", "m", 300},
                                                          {"", "cm", 3}}));
    CAPTURE(crs, unit);
    const Scratch scratch;
    write_level_map(crs, unit, 300);
    for (int bake = 0; bake < 2; ++bake) {
        const auto from = [&](const char* map) {
            return fmt::format("conform {} roads.json {} ", bake == 0 ? "in.tif" : map, map);
        };
        succeed(from("a.png") + "--engine unreal --z-scale 200");
        CHECK_THAT((read_raster("a.png").samples(5, 5) - 32768) / 64, near(metres, 0.01));
        succeed(from("b.raw") + "--engine unity --height-range 0:400");
        CHECK_THAT(read_raw16("b.raw", 129)(5, 5) * 400 / 65536, near(metres, 0.01));
        succeed(from("c.exr"));
        CHECK_THAT(read_exr("c.exr", "R", {0, 0, 129, 129})[0], near(metres, 0.001));
    }
    succeed("restore c.exr back.tif");
    succeed("conform back.tif roads.json d.r32 --axes godot");
    CHECK_THAT(base_at("d.r32", "5 5"), near(metres, 0.001));
}

TEST_CASE("a unit of height that would be a guess is asked for", "[formats]") {
    const Scratch scratch;
    const auto [crs, unit] = GENERATE(table<const char*, const char*>(
        {{"EPSG:2227", ""}, {"EPSG:32633", "cubits"}, {"EPSG:26910+6360", ""}}));
    write_level_map(crs, unit, 300);
    // gdalwarp makes these heights metres, and still calls them feet.
    if (std::string_view(crs).ends_with("6360"))
        require_shell("gdalwarp -t_srs EPSG:26910 in.tif warped.tif && mv warped.tif in.tif");
    require_refusal("conform in.tif roads.json out.tif", {"--height-unit"});
    succeed("conform in.tif roads.json out.tif --height-unit m");
    succeed("conform out.tif roads.json out.tif");
}

TEST_CASE("floats are shares of the range only if every one in the whole ground is", "[formats]") {
    const Scratch scratch;
    write_file("roads.json", R"({"roads": [{"points": [[10, 20], [90, 20]]}]})");
    std::filesystem::create_directory("tiles");
    const double peak = GENERATE(1, 40);
    for (const int x : {0, 1}) {
        Heights tile({0, 0, 301, 301}, 0.5);
        if (x == 1) tile(300, 300) = peak;
        tile(200, 200) = -9999;
        write_file(fmt::format("tiles/t_x{}_y0.r32", x),
                   text_of(std::as_bytes(std::span<const float>(as_floats(tile)))));
    }
    succeed("conform tiles roads.json out --height-range 0:600");
    CHECK(base_at("out", "5 100") == (peak == 1 ? 300 : 0.5));
}

TEST_CASE("voids that a map does not declare are no data, and come back as they were", "[formats]") {
    const double marker = GENERATE(-9999, -32767, -32768);
    const char* type = GENERATE("Int16", "Float32");
    const Scratch scratch;
    write_small_world();
    Raster raster = stored_as(raster_of(100, 80, hills), type, 1);
    for (int col = 45; col < 55; ++col) raster.samples(col, 38) = marker;
    write_raster("in.tif", raster);
    const Heights before = read_raster("in.tif").samples;
    CHECK_THAT(succeed("conform in.tif roads.json in.tif").err, mentions("10 texels of -9999"));
    const Heights baked = read_raster("in.tif").samples;
    for (size_t i = 0; i < baked.values.size(); ++i)
        REQUIRE_THAT(baked.values[i], near(before.values[i], before.values[i] < 0 ? 0 : 8));
    succeed("restore");
    CHECK(read_raster("in.tif").type == type);
    CHECK(same(read_raster("in.tif").samples, before));
}

TEST_CASE("a mask or an alpha band is no data, and is kept", "[formats]") {
    const std::string making = GENERATE(
        "gdalwarp -dstalpha -dstnodata None",
        "gdalwarp -dstalpha -dstnodata None -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3",
        "gdal_translate -a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK YES -co TILED=YES",
        "gdal_translate -a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK NO");
    CAPTURE(making);
    const Scratch scratch;
    write_small_world();
    Raster raster = raster_of(300, 80, hills);
    raster.no_data = 0;
    for (int col = 45; col < 55; ++col) raster.samples(col, 38) = 0;
    write_raster("in.tif", raster);
    succeed("conform in.tif roads.json expected.tif");
    require_shell(making + " in.tif map.tif");
    const auto mask = [&] {
        require_shell(fmt::format("gdal_translate -b {} map.tif mask.tif",
                                  making.starts_with("gdalwarp") ? "2" : "mask"));
        return read_raster("mask.tif").samples.values;
    };
    const std::vector<double> before = mask();
    REQUIRE(std::count(before.begin(), before.end(), 0) == 10);

    succeed("conform map.tif roads.json map.tif");
    CHECK(same(read_raster("map.tif").samples, read_raster("expected.tif").samples));
    CHECK(mask() == before);
    CHECK_THAT(succeed("conform map.tif roads.json map.tif").err, mentions("up to date"));
    succeed("conform map.tif roads.json floats.r32");
    CHECK(succeed("sample floats.r32 50 41").out == "nan nan\n");
    succeed("restore map.tif");
    CHECK(same(read_raster("map.tif").samples, read_raster("in.tif").samples));
    CHECK(mask() == before);
}

TEST_CASE("a PNG's grey palette gives its heights, and a coloured one is refused", "[formats]") {
    const Scratch scratch;
    write_small_world();
    write_raster("indices.tif", stored_as({Heights({0, 0, 100, 80}, 1)}, "Byte", 1));
    const auto write_png = [](int green) {
        write_file(
            "in.vrt",
            fmt::format(
                R"(<VRTDataset rasterXSize="100" rasterYSize="80"><VRTRasterBand dataType="Byte" band="1">
            <ColorInterp>Palette</ColorInterp><ColorTable><Entry c1="9" c2="0" c3="0"/><Entry c1="77" c2="{}" c3="77"/></ColorTable>
            <SimpleSource><SourceFilename>indices.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
                green));
        require_shell("gdal_translate -of PNG -co NBITS=2 in.vrt in.png");
    };
    write_png(78);
    require_refusal("conform in.png roads.json out.png --height-range 0:255", {"colour"});
    write_png(77);
    succeed("conform in.png roads.json out.png --height-range 0:255");
    CHECK(base_at("out.png", "5 70") == 77);
}

TEST_CASE("a baked EXR has no half channel, and gets them back", "[formats]") {
    const Scratch scratch;
    write_small_world();
    const Window size{0, 0, 100, 80};
    write_exr("in.exr", size,
              {{"R", as_floats(make_ground({100, 80}, hills))}, {"A", std::vector(size.size(), 0.25F)}},
              Imf::HALF);
    const auto alpha_type = [] { return Imf::InputFile("in.exr").header().channels()["A"].type; };
    for (const char* bed : {"0.1", "0.2"}) {
        succeed(fmt::format("conform in.exr roads.json in.exr --bed {}", bed));
        CHECK(alpha_type() == Imf::FLOAT);
    }
    succeed("restore");
    CHECK(alpha_type() == Imf::HALF);
    CHECK(read_exr("in.exr", "A", size)[7] == 0.25F);
}

TEST_CASE("a GeoTIFF whose place is GDAL's default is not stale", "[formats]") {
    const Scratch scratch;
    write_small_world();
    write_raw16("in.raw", make_ground({100, 100}, [](Vec2 p) { return hills(p) * 600; }));
    succeed("conform in.raw roads.json out.tif --height-range 0:100 --origin 0.5,0.5");
    succeed("status out.tif roads.json");
    CHECK_THAT(succeed("conform out.tif roads.json out.tif").err, mentions("up to date"));
}

TEST_CASE("Unity's sizes are required, and Unreal's RAW gets its JSON", "[formats]") {
    const Scratch scratch;
    write_small_world();
    require_refusal("conform in.tif roads.json out.raw --engine unity --height-range 0:100",
                    {"100 x 80", "65 x 65 or 129 x 129"});
    succeed("conform in.tif roads.json out.raw --engine unreal");
    const Json sizes = read_json("out.json");
    CHECK(std::array<int, 3>{sizes["width"], sizes["height"], sizes["bpp"]} == std::array{100, 80, 16});
    require_refusal("conform in.tif roads.json roads.raw --engine unreal --overwrite", {"roads.json"});
    write_file("notes.json", "{}");
    require_refusal("conform in.tif roads.json notes.raw --engine unreal", {"notes.json", "--overwrite"});
}

}  // namespace pathground::test
