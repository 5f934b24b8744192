#include <fmt/format.h>
#include <tiffio.h>

#include "support/catch.h"
#include "support/checks.h"
#include "support/files.h"

namespace pathground::test {
namespace {

std::string refusal(const std::string& map) {
    const auto before = snapshot();
    const Outcome outcome = run(fmt::format("conform {} roads.json out.tif", map));
    CHECK(outcome.code == 2);
    CHECK((snapshot() == before));
    return outcome.err;
}

}  // namespace

TEST_CASE("a map whose mask, orientation or packing a bake would misread is refused", "[formats]") {
    const Scratch scratch;
    write_small_world();
    require_shell(
        "gdal_translate -b 1 -b 1 in.tif bands.tif && "
        "gdal_translate -mo NODATA_VALUES=0 in.tif listed.tif && "
        "gdal_translate -of ENVI in.tif packed.img && gzip <packed.img >gz && mv gz packed.img && "
        "echo 'file compression = 1' >>packed.hdr && rm packed.img.aux.xml -f");
    CHECK_THAT(refusal("bands.tif"), mentions("bands"));
    CHECK_THAT(refusal("listed.tif"), mentions("mask"));
    CHECK_THAT(refusal("packed.img"), mentions("compressed"));

    TIFF* tiff = TIFFOpen("in.tif", "r+");
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT);
    TIFFClose(tiff);
    CHECK_THAT(refusal("in.tif"), mentions("Orientation"));
}

TEST_CASE("a vertical CRS, an epoch and metadata of any domain outlive a bake and a restore", "[formats]") {
    const Scratch scratch;
    write_small_world();
    require_shell(
        "gdal_translate -a_srs EPSG:26910+6360 -co GEOTIFF_VERSION=1.0 in.tif feet.tif && "
        "gdal_translate -a_srs EPSG:32633 -a_coord_epoch 2021.5 in.tif dated.tif");
    write_file("dated.tif.aux.xml",
               R"(<PAMDataset><Metadata domain="SURVEY"><MDI key="FLOWN">May</MDI></Metadata></PAMDataset>)");
    for (const char* map : {"feet.tif", "dated.tif"}) {
        succeed(fmt::format("conform {0} roads.json {0}", map));
        succeed(fmt::format("restore {}", map));
    }
    CHECK_THAT(shell("gdalinfo --config GTIFF_REPORT_COMPD_CS YES feet.tif").out, mentions("NAVD88"));
    CHECK_THAT(shell("gdalinfo -mdd SURVEY dated.tif").out, mentions("2021.5") && mentions("FLOWN=May"));
}

TEST_CASE("a PNG keeps its no-data, its scale and the place that any world file gives it", "[formats]") {
    const Scratch scratch;
    write_small_world();
    Raster raster = stored_as({make_ground({100, 80}, hills)}, "Byte", 0.5);
    raster.no_data = raster.samples(3, 4) = 7;
    write_raster("in.png", raster, {}, "PNG");
    write_file("in.pngw", "2\n0\n0\n-2\n0\n158\n");
    succeed("conform in.png roads.json in.png --height-range 0:127.5");
    const Raster baked = read_raster("in.png");
    CHECK(baked.transform == north_up(80, 2));
    CHECK(baked.samples(3, 4) == baked.no_data);
    CHECK_THAT(baked.samples(99, 0) * baked.scale, near(raster.samples(99, 0) * 0.5, 1e-9));
    succeed("restore in.png");
    CHECK(same(read_raster("in.png").samples, raster.samples));
    CHECK_THAT(read_raster("in.png").scale, near(0.5, 1e-12));
}

TEST_CASE("heights are in the feet that a .prj names", "[formats]") {
    const Scratch scratch;
    write_small_world();
    write_raster("in.asc", raster_of(100, 80, hills), {}, "AAIGrid");
    succeed("conform in.asc roads.json expected.tif --height-unit ft --report expected.json");
    for (const char* command :
         {"gdalsrsinfo -o wkt_esri --single-line EPSG:26910+6360 | tr -d '\\n'",
          R"(printf 'Projection UTM\nZone 10\nDatum NAD83\nZunits FEET\nUnits METERS\nParameters\n')"}) {
        require_shell(fmt::format("{} >in.prj", command));
        succeed("conform in.asc roads.json out.tif --report out.json");
        CHECK_THAT(read_json("out.json")["cut_m3"].get<double>(),
                   near(read_json("expected.json")["cut_m3"].get<double>(), 0.05));
    }
}

TEST_CASE("what stands for no data is never baked as ground", "[formats]") {
    const Scratch scratch;
    write_file("roads.json", R"({"roads": [{"points": [[0, 1], [2, 1]]}]})");
    const auto write_grid = [](const char* height, const char* gap) {
        write_file("in.asc",
                   fmt::format("ncols 3\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 1\nNODATA_value -9999\n"
                               "{0} {0} {0}\n{0} {1} {0}\n{0} {0} {0}\n",
                               height, gap));
    };
    for (const char* gap : {"nan", "NaN", "null", "inf", "-inf", "-9999.001"}) {
        CAPTURE(gap);
        write_grid("50.5", gap);
        succeed("conform in.asc roads.json baked.tif");
        CHECK(succeed("sample baked.tif 1 1").out == "nan nan\n");
    }
    for (const auto& [height, gap] :
         {std::pair("50", "nan"), std::pair("50", "null"), std::pair("50.5", "-nan")}) {
        write_grid(height, gap);
        CHECK_THAT(refusal("in.asc"), mentions(gap));
    }
}

}  // namespace pathground::test
