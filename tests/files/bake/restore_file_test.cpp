#include "pathground/history/restore_file.h"

#include <fmt/format.h>

#include "pathground/ground/ground.h"
#include "support/checks.h"
#include "support/exr.h"

namespace pathground::test {

namespace {

void write_tiny_bake() {
    write_raw16("in.r16", make_ground({12, 9}, [](Vec2 p) { return hills(p) * 600; }));
    write_file("roads.json",
               R"({"roads": [{"tier": "trail", "smoothing": 1, "points": [[1, 4], [10, 5]]}]})");
    succeed("conform in.r16 roads.json out.r16 --size 12x9 --height-range 0:100 --bed 0.2");
}

/// A map's samples, whatever the bytes that they are stored as.
std::vector<double> samples_of(const Path& map) {
    if (map.extension() == ".tif" || map.extension() == ".png") return read_raster(map).samples.values;
    if (map.extension() == ".exr") {
        const std::vector<float> red = read_exr(map, "R", {0, 0, 25, 17});
        return {red.begin(), red.end()};
    }
    const std::string bytes = read_file(map);
    return {bytes.begin(), bytes.end()};
}

}  // namespace

TEST_CASE("any one byte changed in a restore file is found, and outside the heights loses nothing",
          "[history]") {
    const Scratch scratch;
    write_tiny_bake();
    const std::string good = read_file("out.r16.restore"), baked = read_file("out.r16"),
                      ground = read_file("in.r16");
    constexpr size_t header = 12;
    const size_t heights_end = header + RestoreFile(source_of(bytes_of(good))).packed_imprint(0).size();

    for (size_t i = 0; i < good.size(); ++i) {
        CAPTURE(i);
        std::string bad = good;
        bad[i] = static_cast<char>(bad[i] ^ 1 << i % 8);
        write_file("out.r16.restore", bad);
        if (i < heights_end) {
            REQUIRE_THROWS_WITH(restore({"out.r16"}), mentions("out.r16.restore"));
            REQUIRE((read_file("out.r16") == baked));
            continue;
        }
        REQUIRE(status({"out.r16"}).damaged.size() == 1);
        if (i % 7 != 0) continue;
        REQUIRE(restore({"out.r16", "back.r16", {}, true}).damaged.size() == 1);
        REQUIRE((read_file("back.r16") == ground));

        // A bake makes the file whole again, with the settings that it had.
        BakeRequest again = request_for("out.r16", "roads.json", "out.r16");
        again.remember = true;
        REQUIRE(bake(again).damaged.size() == 1);
        REQUIRE((read_file("out.r16") == baked));
        REQUIRE_FALSE(status({"out.r16", {"roads.json"}}).is_stale());
        REQUIRE(verify({"out.r16"}).bed == 0.2);
    }
}

TEST_CASE("a restore file that is cut short, newer or another map's changes nothing", "[history]") {
    const Scratch scratch;
    write_tiny_bake();
    const std::string good = read_file("out.r16.restore");
    // Its last 24 bytes repeat the 24 before them in all but one number.
    for (size_t size = 0; size < good.size(); ++size) {
        CAPTURE(size);
        write_file("out.r16.restore", good.substr(0, size));
        if (size == good.size() - 24)
            REQUIRE(status({"out.r16"}).is_stale());
        else
            REQUIRE(refusal_of([] { restore({"out.r16"}); }) == ErrorCode::damaged_history);
    }
    write_file("out.r16.restore", std::string(good).replace(8, 1, "\x03"));
    require_refusal("restore out.r16", {"newer"});

    write_small_world();
    for (const std::string map : {"a.tif", "b.png --height-range 0:100", "c.exr"}) {
        const std::string name = map.substr(0, 5);
        succeed("conform in.tif roads.json " + map + " --bed 0.2");
        const std::string other = read_file(name + ".restore");
        succeed("conform in.tif roads.json " + map);
        write_file(name + ".restore", other);
        require_refusal("restore " + name, {"another bake"});
    }
}

TEST_CASE("restoring needs no settings that this release can read", "[history]") {
    const Scratch scratch;
    write_tiny_bake();
    const std::string good = read_file("out.r16.restore");
    const RestoreFile file(source_of(bytes_of(good)));
    Manifest manifest = file.manifest;
    manifest.settings = R"({"a_later_setting": 1})";
    std::string later;
    RestoreWriter writer([&](ByteView bytes) { later += text_of(bytes); });
    writer.add(file.blocks[0], file.packed_imprint(0));
    writer.finish(manifest, {});
    write_file("out.r16.restore", later);

    require_refusal("conform out.r16 roads.json out.r16", {"a_later_setting", "--forget"});
    succeed("restore out.r16 back.r16");
    CHECK((read_file("back.r16") == read_file("in.r16")));
    succeed("conform out.r16 roads.json out.r16 --forget");
}

TEST_CASE("a restore file of every released format still opens", "[history]") {
    const Scratch scratch;
    std::filesystem::copy(fixture("format-1"), ".");
    CHECK(status({"baked.r16", {"roads.json"}}).roads.empty());
    CHECK(status({"baked.r16"}).ground.empty());
    CHECK_THAT(succeed("verify baked.r16").out, mentions("clearance 0.05"));
    succeed("preview baked.r16 preview.png");
    succeed("conform baked.r16 roads.json again.r16");
    for (const char* map : {"baked.r16", "again.r16"}) {
        succeed(fmt::format("restore {}", map));
        CHECK(read_file(map) == read_file("ground.r16"));
    }
}

TEST_CASE("format 1 restores, and bakes again, for every kind of map", "[history]") {
    const std::string map = GENERATE("floats.tif", "coarse.tif", "feet.tif", "voids.tif", "bytes.png",
                                     "shorts.png", "shares.r32", "big.raw", "halves.exr", "tiles");
    const bool bakes_again = GENERATE(false, true);
    CAPTURE(map, bakes_again);
    const Scratch scratch;
    std::filesystem::copy(fixture("format-1/kinds"), ".", std::filesystem::copy_options::recursive);
    const Path file = map == "tiles" ? "tiles/land_x1_y0.r16" : map, baked = "baked/" + map;
    REQUIRE(samples_of("baked" / file) != samples_of("ground" / file));
    CHECK(status({baked}).ground.empty());
    if (bakes_again) {
        BakeRequest request = request_for(baked, "roads.json", baked);
        request.remember = true;
        bake(request);
        CHECK(verify({baked}).bed == (map == "floats.tif" ? 0.1 : 0.05));
        CHECK(verify({baked}).failures.empty());
    }
    restore({baked});
    CHECK(samples_of("baked" / file) == samples_of("ground" / file));
}

TEST_CASE("a georeferenced bake goes on in the library, and comes back to the command in its place",
          "[history]") {
    const Scratch scratch;
    write_world_on_the_globe();
    succeed("conform in.tif roads.geojson out.tif --bed 0.2");
    Raster raster = read_raster("out.tif");
    const std::string saved = read_file("out.tif.restore");
    Ground ground({raster.samples}, {{2, 2}}, {Bytes(bytes_of(saved).begin(), bytes_of(saved).end())});
    CHECK(ground.settings().bed == 0.2);
    write_file("out.tif.restore", text_of(ground.save()));
    succeed("status out.tif roads.geojson");

    ground.conform(parse_roads(R"({"roads": [{"points": [[20, 20], [150, 30]]}]})"));
    raster.samples = ground.heights(0);
    write_raster("out.tif", raster);
    write_file("out.tif.restore", text_of(ground.save()));
    succeed("status out.tif");
    CHECK_THAT(succeed("verify out.tif").out, mentions("clearance 0.2000"));
    succeed("restore out.tif");
    CHECK(same(read_raster("out.tif").samples, read_raster("in.tif").samples));
}

}  // namespace pathground::test
