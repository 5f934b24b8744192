#include "pathground/gis/crs.h"
#include "support/checks.h"

namespace pathground::test {
namespace {

/// Of a place in UTM zone 33, from the point on its meridian at 47 N.
double downs(Vec2 p) { return 300 + 25 * std::sin(p.x / 110) * std::cos(p.y / 140) + 0.05 * p.x; }

constexpr double northing_at_47 = 5205164.110;

/// 10 m cells, from column `first` of a model that is 100 on a side.
Raster model_of(const Surface& surface, int first = 0, int cols = 100) {
    Raster raster = raster_of(
        cols, 100,
        [&](Vec2 p) {
            return surface(p + Vec2{first * 10.0 - 495, -495});
        },
        10);
    raster.transform = {499500.0 + first * 10, 10, 0, northing_at_47 + 500, 0, -10};
    raster.crs = "EPSG:32633";
    return raster;
}

/// The furthest that the level of some models lies from a surface.
double level_error(const std::string& models, const Surface& surface) {
    succeed("resample " + models + " level.tif --center 15,47 --size 301 --cell 2 --overwrite");
    const Heights level = read_raster("level.tif").samples;
    double worst = 0;
    for (int row = 0; row < 301; ++row)
        for (int col = 0; col < 301; ++col) {
            // A true metre is 0.9996 of UTM's there.
            const double error = level(col, row) - surface(Vec2{col - 150.0, 150.0 - row} * (2 * 0.9996));
            worst = known(error) ? std::max(worst, std::abs(error)) : infinity;
        }
    return worst;
}

}  // namespace

TEST_CASE("a level follows its model in true metres, across a join and from feet", "[level]") {
    const Scratch scratch;
    write_raster("whole.tif", model_of(downs));
    CHECK(level_error("whole.tif", downs) < 0.005);
    write_raster("west.tif", model_of(downs, 0, 47));
    Raster east = model_of([](Vec2 p) { return downs(p) / 0.3048; }, 47, 53);
    east.unit = "ft";
    write_raster("east.tif", east);
    CHECK(level_error("east.tif west.tif", downs) < 0.005);
    require_shell("gdal_translate -q -of HFA whole.tif erdas.img");
    CHECK(level_error("erdas.img", downs) < 0.005);

    const std::string place = " new.tif --center 15,47 --cell 2 --size ";
    require_refusal("resample west.tif" + place + "301",
                    {"do not cover", "14.99606,46.99730 to", "they from 14.99349"});
    require_refusal("resample whole.tif" + place + "301 --engine unity", {"257 x 257 or 513 x 513"});
    require_refusal("resample whole.tif" + place + "301 --engine unreal", {"253 x 253 or 505 x 505"});
    require_refusal("resample whole.tif level.tif --center 15,47 --cell 2 --size 33", {"--overwrite"});
    require_shell("gdal_translate -q -of VRT whole.tif whole.vrt");
    require_refusal("resample whole.vrt" + place + "301", {"whole.vrt", "cannot be read"});
}

TEST_CASE("a level has no void, spike or terrace of its model, and keeps a cliff", "[level]") {
    const Scratch scratch;
    Raster flawed = model_of(downs);
    flawed.samples(40, 45) += 60;
    flawed.samples(62, 30) -= 200;
    for (int i = 0; i < 16; ++i) flawed.samples(50 + i % 4, 60 + i / 4) = -32768;
    write_raster("flawed.tif", flawed);
    CHECK(level_error("flawed.tif", downs) < 0.3);

    // Rounding leaves errors of half a metre.
    const auto ramp = [](Vec2 p) { return 100 + 0.013 * p.x + 0.004 * p.y; };
    write_raster("whole.tif", stored_as(model_of([&](Vec2 p) { return std::round(ramp(p)); }), "Int16", 1));
    CHECK(level_error("whole.tif", ramp) < 0.08);

    write_raster("cliff.tif", model_of([](Vec2 p) { return p.x < 0 ? 10 : 90; }));
    level_error("cliff.tif", downs);
    const Heights cliff = read_raster("level.tif").samples;
    CHECK(cliff(155, 150) - cliff(145, 150) > 75);
}

TEST_CASE("--center and --crs lay longitudes and latitudes on a game's own map", "[level]") {
    const Scratch scratch;
    Raster flat = stored_as(raster_of(101, 101, [](Vec2) { return 20000; }), "UInt16", 1);
    flat.transform.reset();
    write_raster("flat.png", flat, {}, "PNG");
    // 60 m north of the centre, and 5 m over the ground.
    write_file("north.csv", "lon,lat,height\n14.999,47.00054,205\n15.001,47.00054,205\n");
    for (const char* place : {"--center 15,47", "--center 15,47 --crs EPSG:32633",
                              "--crs EPSG:32633 --origin 499900,5205064 --flip-y"}) {
        CAPTURE(place);
        succeed(std::string("conform flat.png north.csv out.png --cell 2 --height-range 0:655.35 ") + place);
        const Heights baked = read_raster("out.png").samples;
        CHECK_THAT(baked(50, 20), near(20495, 1));
        CHECK(baked(50, 80) == 20000);
        succeed("status out.png north.csv");
    }
    // Unity's format does not turn a picture over.
    write_raw16("flat.r16", make_ground({129, 129}, [](Vec2) { return 20000; }));
    require_shell("gdal_translate -q -of PNG -outsize 129 129 flat.png square.png");
    for (const char* input : {"square.png", "flat.r16"}) {
        succeed(std::string("conform ") + input +
                " north.csv unity.raw --cell 2 --height-range 0:655.36 --center 15,47 --engine unity");
        CHECK_THAT(read_raw16("unity.raw", 129)(64, input == std::string("square.png") ? 34 : 94),
                   near(20494, 1));
        succeed("verify unity.raw");
        succeed("status unity.raw north.csv");
    }
    write_raster("model.tif", model_of(downs));
    require_refusal("conform model.tif north.csv new.tif --center 15,47", {"it has a CRS"});
}

TEST_CASE("Terrain-RGB and Terrarium colours are heights", "[formats]") {
    const Scratch scratch;
    write_raster("black.tif", stored_as(raster_of(20, 20, [](Vec2) { return 0; }), "Byte", 1));
    write_file("roads.json", R"({"roads": [{"tier": "trail", "points": [[2, 2], [17, 2]]}]})");
    require_shell(
        "gdal_translate -q -of PNG -b 1 -b 1 -b 1 -scale_1 0 1 1 2 -scale_2 0 1 140 141 -scale_3 0 1 64 65 "
        "black.tif a.png && "
        "gdal_translate -q -of PNG -b 1 -b 1 -b 1 -scale_1 0 1 129 130 -scale_2 0 1 2 3 -scale_3 0 1 64 65 "
        "black.tif b.png");
    succeed("conform a.png roads.json a.tif --encoding mapbox");
    CHECK_THAT(read_raster("a.tif").samples(10, 2), near(144, 1e-4));
    succeed("conform b.png roads.json b.tif --encoding terrarium");
    CHECK(read_raster("b.tif").samples(10, 2) == 258.25);
    succeed("verify b.tif");
    require_refusal("conform b.png roads.json new.tif --height-range 0:100", {"--encoding"});
    require_refusal("conform b.png roads.json b.png --encoding terrarium", {"b.png"});
}

TEST_CASE("an ASCII grid keeps the promise on its digits, and gives back its heights", "[formats]") {
    const Scratch scratch;
    write_raster("in.tif", model_of([](Vec2 p) { return 4000 + downs(p); }));
    write_file("roads.json", R"({"roads": [{"points": [[499600, 5205000], [500400, 5205300]]}]})");
    succeed("conform in.tif roads.json out.asc --mesh roads.obj");
    succeed("status out.asc roads.json");
    require_shell("gdal_translate -q -oo DATATYPE=Float64 out.asc digits.tif");
    succeed("verify digits.tif roads.obj --report verify.json");
    CHECK(read_json("verify.json")["min_clearance_m"] >= 0.05);
    CHECK(same_crs(read_raster("digits.tif").crs, "EPSG:32633"));
    succeed("conform out.asc roads.json out.asc --bed 0.1");
    succeed("restore out.asc back.tif");
    CHECK(same(read_raster("back.tif").samples, read_raster("in.tif").samples));
}

}  // namespace pathground::test
