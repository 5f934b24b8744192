#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/catch.h"
#include "support/files.h"

namespace pathground::test {
namespace {

/// Four tiles of 65 x 49 that share their borders, and the same ground whole.
void write_tiles() {
    const Heights whole = make_ground({129, 97}, [](Vec2 p) { return hills(p) * 655.35; });
    write_raw16("whole.raw", whole);
    std::filesystem::create_directory("tiles");
    for (int i = 0; i < 4; ++i) {
        Heights tile({i % 2 * 64, i / 2 * 48, 65, 49});
        paste(whole, tile);
        write_raw16(fmt::format("tiles/land_x{}_y{}.raw", i % 2, i / 2), tile);
    }
    write_file("roads.json",
               R"({"roads": [{"tier": "highway", "points": [[0, 20], [64, 48], [128, 50]], "spline": true},
        {"points": [[70, 0], [60, 96]]}, {"tier": "trail", "points": [[2, 90], [20, 92]]}]})");
}

const std::string tile_flags = " --size 65x49 --height-range 0:100 --origin 0,0";

}  // namespace

TEST_CASE("a spline from an editor lines up with that editor's heightmap", "[places]") {
    // A 6 m road runs along +x from texel (10, 20) to (40, 20) of 2 m cells, at 3 m over level ground, its
    // left edge raised.
    const auto [flags, points, ground, step, left] =
        GENERATE(table<const char*, const char*, double, double, int>({
            {"--engine unity --axes unity --height-range 0:600 --origin 100,5,-300",
             "[[120, 158, -260], [180, 158, -260]]", 16384, 600.0 / 65536, 1},
            {"--engine terrain3d --axes godot --height-range -50:50 --origin 100,5,-300",
             "[[120, -42, -260], [180, -42, -260]]", 0, 100.0 / 65535, -1},
            {"--engine unreal --axes unreal --z-scale 50 --origin 10000,-30000,500",
             "[[12000, -26000, 1200], [18000, -26000, 1200]]", 33792, 0.5 / 128, -1},
            {"--flip-y --height-range 0:600", "[[20, 88, 3], [80, 88, 3]]", 0, 600.0 / 65535, -1},
        }));
    CAPTURE(flags);
    const Scratch scratch;
    write_raw16("in.raw", Heights({0, 0, 65, 65}, ground));
    write_file("roads.json",
               fmt::format(R"({{"roads": [{{"points": {}, "width": {}, "bank": 10}}]}})", points,
                           std::string_view(flags).starts_with("--engine unreal") ? 600 : 6));
    succeed(fmt::format("conform in.raw roads.json out.raw --cell 2 --mesh roads.obj {}", flags));
    const Heights baked = read_raw16("out.raw", 65);
    const auto rise = [&, level = ground, metres = step](int col, int row) {
        return (baked(col, row) - level) * metres;
    };
    CHECK_THAT(rise(25, 20), near(2.95, 0.03));
    CHECK_THAT(rise(25, 20 + left) - rise(25, 20 - left), near(4 * std::tan(radians(10)), 0.2));
    CHECK(rise(25, 44) == 0);
    // Half a texel of shift would make the two ends differ.
    for (int out = 1; out < 8; ++out) CHECK_THAT(rise(10 - out, 20), near(rise(40 + out, 20), 0.05));
    succeed("verify out.raw roads.obj");
}

TEST_CASE("the promise holds after Unity has rounded the heights again", "[places]") {
    const Scratch scratch;
    write_small_world();
    write_raw16("in.raw", make_ground({129, 129}, [](Vec2 p) { return hills(p) * 65536 / 2000; }));
    succeed("conform in.raw roads.json out.raw --engine unity --height-range 0:2000 --mesh roads.obj");
    Raster loaded{read_raw16("out.raw", 129), "Float64"};
    for (double& height : loaded.samples.values) height = std::round(height / 65536 * 32766) / 32766 * 2000;
    write_raster("loaded.tif", loaded);
    CHECK_THAT(succeed("verify loaded.tif roads.obj").out, mentions("clearance 0.0"));
}

TEST_CASE("a 20 m hold is 20 m wide and in the right place, whatever the map's units", "[places]") {
    // Map units in a ground metre, east and north, worked out by hand for each place.
    const auto [crs, centre, per_metre, turn] = GENERATE(table<const char*, Vec2, Vec2, double>({
        {"EPSG:4326", {10, 60}, {1 / 55800.0, 1 / 111412.0}, 0},
        {"EPSG:3857", {1113195, 8399738}, {1.99497, 1.99833}, 0},
        {"EPSG:2227", {6561666, 2100000}, {3.28083, 3.28083}, 0},
        {"EPSG:32633", {500000, 5200000}, {1, 1}, 0.5},
    }));
    CAPTURE(crs);
    const Scratch scratch;
    const auto place = [at = centre, scale = per_metre](Vec2 metres) {
        return at + Vec2{metres.x * scale.x, metres.y * scale.y};
    };
    const Vec2 across = place(heading(turn) * 0.2) - centre,
               down = place(left_of(heading(turn)) * (turn == 0 ? -0.25 : 0.25)) - centre;
    const Vec2 corner = centre - across * 250 - down * 200;
    const bool in_feet = crs == std::string("EPSG:2227");
    write_raster("in.tif", {Heights({0, 0, 500, 400}, 100),
                            "Float32",
                            {{corner.x, across.x, down.x, corner.y, across.y, down.y}},
                            crs,
                            {},
                            1,
                            0,
                            in_feet ? "ft" : ""});
    for (const Vec2 way : {Vec2{1, 0}, Vec2{0, 1}}) {
        const Vec2 a = place(way * -30), b = place(way * 30);
        write_file(
            "roads.json",
            fmt::format(
                R"({{"roads": [{{"points": [[{}, {}, 103], [{}, {}, 103]], "width": 14, "shoulder": 3, "falloff": 0.2}}]}})",
                a.x, a.y, b.x, b.y));
        succeed("conform in.tif roads.json out.tif");
        const Raster baked = read_raster("out.tif");
        for (const double side : {-1.0, 1.0}) {
            CHECK_THAT(sample_at(baked, place(left_of(way) * (9.8 * side))),
                       near(103 - 0.05 / (in_feet ? 0.3048 : 1), 1e-3));
            CHECK(sample_at(baked, place(left_of(way) * (10.3 * side))) < 102.8);
        }
    }
}

TEST_CASE("tiles bake as the whole map does, together or one by one, and restore as a folder", "[places]") {
    const Scratch scratch;
    write_tiles();
    succeed("conform whole.raw roads.json whole-out.raw --size 129x97 --height-range 0:100");
    succeed("conform tiles roads.json together" + tile_flags);
    const Outcome jobs = shell(
        "ls tiles | parallel --will-cite pathground conform tiles roads.json apart --only {}" + tile_flags);
    REQUIRE(jobs.code == 0);
    const Heights whole = read_raw16("whole-out.raw", 129);
    for (int i = 0; i < 4; ++i) {
        const std::string name = fmt::format("land_x{}_y{}", i % 2, i / 2);
        CHECK_THAT(jobs.err, mentions("apart, tile " + name + ".raw: "));
        Heights expected({i % 2 * 64, i / 2 * 48, 65, 49});
        paste(whole, expected);
        CHECK(same(read_raw16("together/" + name + ".raw", 65), expected));
        for (const char* suffix : {".raw", ".diff.tif", ".raw.restore"})
            CHECK(read_file("apart/" + name + suffix) == read_file("together/" + name + suffix));
    }
    for (const char* baked : {"apart", "apart/land_x1_y1.raw"}) {
        succeed(fmt::format("status {} roads.json", baked));
        succeed(fmt::format("verify {}", baked));
        CHECK(succeed(fmt::format("sample {} 70.5 50", baked)).out ==
              succeed("sample whole-out.raw 70.5 50").out);
    }
    CHECK_THAT(succeed("conform together roads.json together").err, mentions("up to date"));
    CHECK_THAT(run("conform together/land_x1_y1.raw roads.json together/land_x1_y1.raw").err,
               mentions("name its folder"));
    succeed("restore together/land_x0_y0.raw");
    CHECK(run("status together").code == 1);
    succeed("restore together");
    CHECK(shell("diff -r together tiles").code == 0);
}

TEST_CASE("named tiles that share no border bake as the whole map does, and remember that", "[places]") {
    const Scratch scratch;
    write_tiles();
    const Heights whole = read_raw16("whole.raw", 129);
    const auto tile_of = [](const Heights& map, int i) {
        Heights tile({i % 2 * 64, i / 2 * 48, 64 + i % 2, 48 + i / 2});
        paste(map, tile);
        return tile;
    };
    std::filesystem::create_directory("apart");
    const auto name = [](int i) { return fmt::format("apart/land_x{}_y{}.png", i % 2, i / 2); };
    for (int i = 0; i < 4; ++i) {
        Heights tile = tile_of(whole, i);
        tile.window.col = tile.window.row = 0;
        write_raster(name(i), {tile, "UInt16"}, {}, "PNG");
    }
    CHECK_THAT(run("conform apart roads.json apart --height-range 0:100").err, mentions("--abutting"));
    succeed("conform apart roads.json apart --height-range 0:100 --abutting");
    succeed("conform whole.raw roads.json whole.raw --size 129x97 --height-range 0:100");
    for (int i = 0; i < 4; ++i)
        CHECK(read_raster(name(i)).samples.values == tile_of(read_raw16("whole.raw", 129), i).values);
    CHECK_THAT(succeed("conform apart roads.json apart").err, mentions("up to date"));
}

TEST_CASE("an origin that is given again is in the axes that the map remembers", "[places]") {
    const Scratch scratch;
    write_raw16("in.raw", make_ground({65, 65}, [](Vec2 p) { return hills(p) * 100; }));
    write_file("roads.json", R"({"roads": [{"points": [[-20, -10], [25, 20]]}]})");
    succeed("conform in.raw roads.json in.raw --axes unity --height-range 0:600 --origin -32,0,-32");
    CHECK_THAT(succeed("conform in.raw roads.json in.raw --origin -32,0,-32").err, mentions("up to date"));
}

TEST_CASE("georeferenced tiles that only abut bake as the whole map does", "[places]") {
    const Scratch scratch;
    write_small_world();
    REQUIRE(shell("mkdir tiles && gdal_translate -srcwin 0 0 47 80 in.tif tiles/west.tif && gdal_translate "
                  "-srcwin 47 0 53 80 in.tif tiles/east.tif")
                .code == 0);
    succeed("conform in.tif roads.json out.tif");
    succeed("conform tiles roads.json tiles");
    REQUIRE(shell("gdalbuildvrt joined.vrt tiles/west.tif tiles/east.tif").code == 0);
    CHECK(same(read_raster("joined.vrt").samples, read_raster("out.tif").samples));
}

TEST_CASE("shared borders that disagree are a located error", "[places]") {
    const Scratch scratch;
    write_tiles();
    Heights tile = read_raw16("tiles/land_x1_y0.raw", 65);
    tile(0, 7) += 100;
    write_raw16("tiles/land_x1_y0.raw", tile);
    const auto before = snapshot();
    CHECK_THAT(run("conform tiles roads.json out" + tile_flags).err,
               mentions("land_x0_y0") && mentions("land_x1_y0") && mentions("(64.00, 7.00)"));
    CHECK(snapshot() == before);
}

TEST_CASE("no input opens a connection, or reads another file through a VRT", "[places]") {
    const Scratch scratch;
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(listener, reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(listener, 16) == 0);
    REQUIRE(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    const std::string url = fmt::format("http://127.0.0.1:{}/x", ntohs(address.sin_port));
    const auto was_called = [&] { return close(accept(listener, nullptr, nullptr)) == 0; };
    const auto vrt = [](const std::string& source) {
        return fmt::format(
            R"(<VRTDataset rasterXSize="100" rasterYSize="80"><VRTRasterBand dataType="Float32" band="1"><SimpleSource>
            <SourceFilename>{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
            source);
    };
    Raster raster = raster_of(100, 80, hills);
    raster.crs = "EPSG:32633";
    write_small_world();
    write_raster("in.tif", raster);
    write_file("remote.tif", vrt("/vsicurl/" + url));
    write_file("local.tif", vrt("in.tif"));
    for (const auto& [name, crs] :
         {std::pair("link", R"({"type": "link", "properties": {"href": "URL"}})"),
          std::pair("name", R"({"type": "name", "properties": {"name": "URL"}})")}) {
        std::string text = crs;
        write_file(fmt::format("{}.geojson", name),
                   fmt::format(R"({{"type": "LineString", "crs": {}, "coordinates": [[9, 9], [50, 50]]}})",
                               text.replace(text.find("URL"), 3, url)));
    }
    write_file("layer.gpkg",
               fmt::format("<OGRVRTDataSource><OGRVRTLayer "
                           "name=\"x\"><SrcDataSource>{}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>",
                           url));
    const std::string quickly = "export GDAL_HTTP_TIMEOUT=1 no_proxy=127.0.0.1; ";
    for (const std::string& inputs : std::vector<std::string>{
             "remote.tif roads.json", "local.tif roads.json", "in.tif link.geojson", "in.tif name.geojson",
             "in.tif layer.gpkg", "in.tif " + url, "/vsicurl/" + url + ".tif roads.json",
             "in.tif link.geojson --roads-crs " + url})
        CHECK(shell(quickly + "pathground conform " + inputs + " out.tif").code == 2);
    write_file("in.tif.msk", vrt("/vsicurl/" + url));
    CHECK(shell(quickly + "pathground conform in.tif roads.json out.tif").code == 2);
    std::filesystem::rename("in.tif.msk", "in.tif.ovr");
    write_file("in.tif.aux.xml",
               fmt::format("<PAMDataset><SRS>{0}</SRS><Metadata domain=\"OVERVIEWS\"><MDI "
                           "key=\"OVERVIEW_FILE\">/vsicurl/{0}</MDI></Metadata></PAMDataset>",
                           url));
    CHECK(shell(quickly + "pathground conform in.tif roads.json out.tif").code != 1);
    // Britain's datum shift has a grid, which PROJ downloads if it may.
    raster.crs = "EPSG:27700";
    raster.transform = {400050, 1, 0, 289250, 0, -1};
    write_raster("britain.tif", raster);
    write_file("lane.geojson", R"({"type": "LineString", "coordinates": [[-2.01, 52.5], [-1.99, 52.501]]})");
    const std::string online = fmt::format(
        "PROJ_NETWORK=ON PROJ_NETWORK_ENDPOINT={} PROJ_USER_WRITABLE_DIRECTORY=. timeout 20 ", url);
    CHECK(shell(quickly + online + "pathground conform britain.tif lane.geojson lane.tif").code == 0);
    CHECK_FALSE(was_called());
    // The listener would have heard it: GDAL by itself does call.
    shell(quickly + "gdal_translate remote.tif copy.tif");
    CHECK(was_called());
    close(listener);
}

}  // namespace pathground::test
