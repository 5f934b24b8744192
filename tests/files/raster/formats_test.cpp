#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/format.h>

#include "pathground/core/text.h"
#include "pathground/raster/tiff_codec.h"
#include "support/catch.h"
#include "support/exr.h"
#include "support/files.h"

namespace pathground::test {

TEST_CASE("a GeoTIFF of any type, layout and codec keeps them, keeps the promise, and restores bit for bit",
          "[formats]") {
    const auto [type, scale, options] = GENERATE(table<const char*, double, const char*>({
        {"Float32", 1, "COMPRESS=NONE"},
        {"Float32", 1, "TILED=YES COMPRESS=DEFLATE PREDICTOR=3"},
        {"Float32", 1, "TILED=YES BLOCKXSIZE=48 BLOCKYSIZE=80 COMPRESS=DEFLATE PREDICTOR=2 BIGTIFF=YES"},
        {"Float32", 1, "COMPRESS=DEFLATE PREDICTOR=3 BLOCKYSIZE=270"},
        {"Float32", 1, "COMPRESS=LZW PREDICTOR=3"},
        {"Float32", 1, "TILED=YES COMPRESS=DEFLATE ENDIANNESS=BIG"},
        {"Float64", 1, "TILED=YES COMPRESS=ZSTD PREDICTOR=3"},
        {"Float64", 1, "COMPRESS=DEFLATE PREDICTOR=3"},
        {"UInt16", 0.01, "TILED=YES COMPRESS=LZW PREDICTOR=2"},
        {"Int16", 0.02, "COMPRESS=PACKBITS"},
        {"Int16", 0.02, "COMPRESS=DEFLATE PREDICTOR=2"},
        {"Int32", 0.001, "TILED=YES BLOCKXSIZE=512 BLOCKYSIZE=512 COMPRESS=LZMA"},
        {"UInt32", 0.001, "TILED=YES"},
    }));
    CAPTURE(type, options);
    const Scratch scratch;
    write_small_world();
    Raster input = stored_as(raster_of(300, 270, hills), type, scale, scale == 1 ? 0 : -20);
    input.crs = "EPSG:32633";
    input.no_data = 9;
    input.samples(45, 230) = 9;
    const auto words = split(options, " ");
    write_raster("in.tif", input, {words.begin(), words.end()});
    input = read_raster("in.tif");

    CHECK(bake(request_for("in.tif", "roads.json", "out.tif")).measures.changed_texels > 1000);
    const Raster baked = read_raster("out.tif"), diff = read_raster("out.diff.tif");
    const auto facts = [](const Raster& r) {
        return std::tie(r.type, r.transform, r.crs, r.no_data, r.scale, r.offset, r.compression);
    };
    CHECK((facts(baked) == facts(input)));
    CHECK(baked.samples(45, 230) == 9);
    CHECK_THAT(verify({"out.tif"}).least_clearance, near(0.05, 1e-3));
    double error = 0;
    for (size_t i = 0; i < diff.samples.values.size(); ++i)
        error = std::max(error, std::abs((baked.samples.values[i] - input.samples.values[i]) * scale -
                                         diff.samples.values[i]));
    CHECK(error < 1e-6);
    CHECK(diff.transform == input.transform);

    restore({"out.tif"});
    CHECK(same(read_raster("out.tif").samples, input.samples));
    CHECK((facts(read_raster("out.tif")) == facts(input)));
    CHECK(snapshot().size() == 3);
}

TEST_CASE("a lossy codec is replaced, and stale statistics and overviews go", "[formats]") {
    const Scratch scratch;
    write_small_world();
    write_raster("in.tif", raster_of(100, 80, hills), {"COMPRESS=LERC", "MAX_Z_ERROR=0.02"});
    const Heights before = read_raster("in.tif").samples;
    REQUIRE(shell("gdaladdo -ro in.tif 2 && gdalinfo -stats in.tif").code == 0);
    succeed("conform in.tif roads.json in.tif");
    CHECK(read_raster("in.tif").compression == "DEFLATE");
    CHECK_THAT(shell("gdalinfo in.tif").out, !mentions("STATISTICS") && !mentions("Overviews"));
    succeed("restore");
    CHECK(same(read_raster("in.tif").samples, before));
}

TEST_CASE("coarse samples are made finer, and restored to their own type", "[formats]") {
    const auto [name, type, finer, flags] =
        GENERATE(table<std::string, const char*, const char*, std::string>(
            {{"in.tif", "Int16", "Float32", ""}, {"in.png", "Byte", "UInt16", " --height-range 0:255"}}));
    const Scratch scratch;
    write_small_world();
    const Raster input = stored_as(raster_of(100, 80, hills), type, 1);
    write_raster(name, input, {}, name == "in.png" ? "PNG" : "GTiff");
    for (const bool keep : {false, true}) {
        succeed(fmt::format("conform {0} roads.json {0}{1}{2}", name, flags, keep ? " --keep-type" : ""));
        CHECK(read_raster(name).type == (keep ? type : finer));
        succeed("verify " + name);
        succeed("restore " + name);
        CHECK(read_raster(name).type == type);
        CHECK(read_raster(name).transform == input.transform);
        CHECK(same(read_raster(name).samples, input.samples));
    }
}

TEST_CASE("ASCII grids, SRTM, ENVI and EHdr bake to GeoTIFF", "[formats]") {
    const Scratch scratch;
    write_small_world();
    succeed("conform in.tif roads.json expected.tif");
    for (const auto& [name, driver] :
         {std::pair("a.asc", "AAIGrid"), std::pair("b.img", "ENVI"), std::pair("c.bil", "EHdr")}) {
        write_raster(name, raster_of(100, 80, hills), {}, driver);
        if (driver == std::string("AAIGrid")) write_file(name, "\xEF\xBB\xBF" + read_file(name));
        succeed(fmt::format("conform {} roads.json out.tif", name));
        CHECK(same(read_raster("out.tif").samples, read_raster("expected.tif").samples));
        if (!std::string_view(name).ends_with(".asc"))
            CHECK_THAT(run(fmt::format("conform {0} roads.json {0}", name)).err, mentions("cannot write it"));
    }
    write_raw16("N47E015.hgt", make_ground({1201, 1201}, hills), true);
    write_file("degrees.geojson", R"({"type": "LineString", "coordinates": [[15.1, 47.1], [15.12, 47.11]]})");
    succeed("conform N47E015.hgt degrees.geojson srtm.tif");
    succeed("verify srtm.tif");
    succeed("restore srtm.tif");
    CHECK(same(read_raster("srtm.tif").samples, read_raw16("N47E015.hgt", 1201, true)));
}

TEST_CASE("RAW of either byte order remembers its flags, and restores byte for byte", "[formats]") {
    const bool big = GENERATE(false, true);
    const Scratch scratch;
    write_small_world();
    write_raw16("in.r16", make_ground({100, 80}, [](Vec2 p) { return hills(p) * 655.35; }), big);
    const std::string before = read_file("in.r16");
    CHECK_THAT(run("conform in.r16 roads.json in.r16 --height-range 0:100").err, mentions("--size"));
    CHECK_THAT(run("conform in.r16 roads.json in.r16 --size 100x80").err, mentions("--height-range"));
    succeed(fmt::format("conform in.r16 roads.json in.r16 --size 100x80 --height-range 0:100 --byte-order {}",
                        big ? "big" : "little"));
    const auto words = succeed("sample in.r16 50 42").out;
    CHECK_THAT(std::stod(words), near(hills({50, 42}), 0.001));
    CHECK_THAT(std::stod(words.substr(words.find(' '))),
               near(read_raw16("in.r16", 100, big)(50, 42) / 655.35, 1e-5));
    CHECK_THAT(succeed("conform in.r16 roads.json in.r16").err, mentions("up to date"));
    succeed("verify in.r16");
    succeed("restore");
    CHECK(read_file("in.r16") == before);
}

TEST_CASE("the output's extension picks its format", "[formats]") {
    const Scratch scratch;
    write_small_world();
    succeed("conform in.tif roads.json out.tif");
    const double expected = sample_at(read_raster("out.tif"), {50, 42});
    for (const std::string output :
         {"a.r32", "b.exr", "c.r16 --height-range 0:100", "d.png --height-range 0:100"}) {
        CAPTURE(output);
        succeed("conform in.tif roads.json " + output);
        const std::string name = output.substr(0, 5), heights = succeed("sample " + name + " 50 42").out;
        CHECK_THAT(std::stod(heights.substr(heights.find(' '))), near(expected, 0.01));
        succeed("verify " + name);
        succeed("restore " + name + " back.tif --overwrite");
        const Raster back = read_raster("back.tif");
        CHECK_THAT(sample_at(back, {50, 42}) * back.scale, near(hills({50, 42}), 0.001));
    }
    CHECK_THAT(run("conform in.tif roads.json e.png --height-range 0:50").err,
               mentions("widen --height-range"));
}

TEST_CASE("heights keep their meaning through any chain of formats", "[formats]") {
    const Scratch scratch;
    write_small_world();
    const Raster level = raster_of(100, 100, [](Vec2) { return 126; });
    write_raster("whole.tif", stored_as(level, "Int16", 1));
    write_raster("plain.tif", stored_as(level, "UInt16", 1));
    write_raster("scaled.tif", stored_as(level, "UInt16", 0.1));
    write_raster("small.png", stored_as({level.samples}, "Byte", 1), {}, "PNG");
    write_raw16("big.r16", Heights(level.samples.window, 12600), true);
    for (const char* chain :
         {"whole.tif a.r16 --engine unreal|a.r16 b.tif", "plain.tif a.png --height-range 0:300|a.png b.r32",
          "scaled.tif a.r16 --height-range 0:300|a.r16 b.exr",
          "small.png a.png --height-range 0:255|a.png b.tif",
          "big.r16 a.r16 --height-range 0:655.35 --byte-order big|a.r16 b.r32"}) {
        CAPTURE(chain);
        shell("rm -f a.* b.*");
        std::string last;
        for (const std::string_view step : split(chain, "|")) {
            succeed(fmt::format("conform {} roads.json {}", step.substr(0, step.find(' ')),
                                step.substr(step.find(' '))));
            last = step.substr(step.find(' '));
        }
        succeed("restore " + last + " c.tif --overwrite");
        const Raster restored = read_raster("c.tif");
        CHECK_THAT(restored.samples(50, 50) * restored.scale + restored.offset, near(126, 0.01));
    }
}

TEST_CASE("a CRS that needs a sidecar is kept, and a second page is not thrown away", "[formats]") {
    const Scratch scratch;
    write_small_world();
    REQUIRE(shell("gdal_translate -a_srs '+proj=eqearth +lon_0=20 +datum=WGS84' in.tif odd.tif && cp in.tif "
                  "pages.tif && "
                  "gdal_translate -co APPEND_SUBDATASET=YES in.tif pages.tif")
                .code == 0);
    succeed("conform odd.tif roads.json odd.tif");
    CHECK_THAT(shell("gdalinfo odd.tif").out, mentions("Equal Earth"));
    CHECK_THAT(run("conform pages.tif roads.json pages.tif").err, mentions("pages"));
}

TEST_CASE("an EXR keeps its other channels, and its halves if it can", "[formats]") {
    const Scratch scratch;
    write_small_world();
    const Window size{0, 0, 100, 80};
    const std::vector<float> heights = as_floats(make_ground({100, 80}, hills)), alpha(size.size(), 0.25F);
    write_exr("rgb.exr", size, {{"R", heights}, {"G", heights}, {"B", heights}}, Imf::HALF);
    write_exr("shares.exr", size,
              {{"A", alpha},
               {"Y", as_floats(make_ground({100, 80}, [](Vec2 p) { return hills(p) / 200 + 0.5; }))}});
    for (const auto& [name, channel, flags] : {std::tuple("rgb.exr", "G", "--engine terrain3d"),
                                               std::tuple("shares.exr", "Y", "--height-range -100:100")}) {
        const std::vector<float> before = read_exr(name, channel, size);
        succeed(fmt::format("conform {0} roads.json {0} {1}", name, flags));
        CHECK(read_exr(name, channel, size) != before);
        CHECK_THAT(std::stod(succeed(fmt::format("sample {} 50 42", name)).out), near(hills({50, 42}), 0.02));
        succeed(fmt::format("verify {}", name));
        succeed(fmt::format("restore {}", name));
        CHECK(read_exr(name, channel, size) == before);
    }
    CHECK(read_exr("shares.exr", "A", size) == alpha);
    CHECK(Imf::InputFile("rgb.exr").header().channels()["R"].type == Imf::HALF);
}

TEST_CASE("a block compresses to the same bytes, whatever was on the stack", "[formats]") {
    FileFacts file{Format::geotiff, 256, 16};
    file.tiff.favours_speed = true;
    Samples block(file.blocks().whole, sizeof(float));
    for (size_t i = 0; i < block.window.size(); ++i)
        store(block.bytes.data(), i, i % 256 < 30 ? 50 + std::sin(0.37F * static_cast<float>(i)) : 0.0F);
    const std::function<void(int)> litter = [](int seed) {
        std::array<uint64_t, 16384> stack;
        Random random(static_cast<uint64_t>(seed));
        std::fill(stack.begin(), stack.end(), random.next());
        hash_of(stack);
    };
    std::set<Bytes> results;
    for (int i = 0; i < 20000; ++i) {
        litter(i);
        results.insert(encode_tiff(file, block));
    }
    CHECK(results.size() == 1);
}

TEST_CASE("a block compresses to the same bytes, wherever the stack lies", "[formats]") {
    // Small blocks of few values, since the encoder's hash table is then small and every slot counts.
    FileFacts file{Format::geotiff, GENERATE(1, 2, 3, 16, 64), 1};
    file.tiff.favours_speed = true;
    Random random(7);
    for (int trial = 0; trial < 40; ++trial) {
        Samples block(file.blocks().whole, sizeof(float));
        for (size_t i = 0; i < block.window.size(); ++i)
            store(block.bytes.data(), i, static_cast<float>(random.next() % 3));
        std::set<Bytes> results;
        const std::function<void(int)> encode_at_each_depth = [&](int levels) {
            std::array<uint64_t, 8192> litter;
            litter.fill(random.next());
            results.insert(encode_tiff(file, block));
            if (levels > 1) encode_at_each_depth(levels - 1);
            hash_of(litter);
        };
        encode_at_each_depth(64);
        REQUIRE(results.size() == 1);

        Samples decoded(block.window, sizeof(float));
        decode_tiff(file.tiff, *results.begin(), decoded.bytes.size(), decoded);
        REQUIRE(decoded.bytes == block.bytes);
    }
}

}  // namespace pathground::test
