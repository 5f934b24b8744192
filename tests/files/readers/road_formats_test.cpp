#include <fmt/format.h>

#include "pathground/maps/map_store.h"
#include "pathground/readers/opendrive.h"
#include "pathground/readers/read.h"
#include "support/checks.h"

namespace pathground::test {
namespace {

Network roads_in(const Path& file) {
    return read_roads(load_roads({file}), open_maps("in.tif", {}).frame(), default_settings(), {});
}

/// A place in plan, as the small world's coordinates have it.
Vec2 on_small_world(Vec2 p) { return {p.x, 79 - p.y}; }

std::string seed_of(const char* name) {
    return read_file(Path(PATHGROUND_SOURCE_DIR) / "tests/fuzz/cases" / name);
}

Heights baked_from(const std::string& roads) {
    succeed("conform in.tif " + roads + " out.tif --forget");
    return read_raster("out.tif").samples;
}

double largest_difference(const Heights& a, const Heights& b) {
    double largest = 0;
    for (size_t i = 0; i < a.values.size(); ++i)
        largest = std::max(largest, std::abs(a.values[i] - b.values[i]));
    return largest;
}

}  // namespace

TEST_CASE("each format that GDAL reads bakes as the GeoJSON that it was made from", "[formats]") {
    const Scratch scratch;
    write_world_on_the_globe();
    const Heights expected = baked_from("roads.geojson");
    REQUIRE(largest_difference(expected, read_raster("in.tif").samples) > 0.1);
    write_more_gis_roads();
    for (const char* roads : {"roads.fgb", "roads.geojsonl", "roads.kml", "roads.kmz", "roads.zip"}) {
        CAPTURE(roads);
        CHECK(largest_difference(baked_from(roads), expected) < 0.01);
    }
    write_file("roads.dxf", "0\nSECTION\n");
    require_refusal("conform in.tif roads.dxf new.tif", {"roads.dxf", ".kml", ".xodr", ".csv"});
}

TEST_CASE("a KML's heights count only where they are absolute", "[formats]") {
    const Scratch scratch;
    write_world_on_the_globe();
    const auto first_height = [](const char* mode) {
        write_file("line.kml",
                   fmt::format(R"(<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><LineString>
            {}<coordinates>14.999,46.999,55 15.002,47.002,57</coordinates></LineString></Placemark></kml>)",
                               mode));
        return roads_in("line.kml").roads.at(0).points[0].height;
    };
    CHECK(first_height("<altitudeMode>absolute</altitudeMode>") == 55);
    CHECK(!known(first_height("<altitudeMode>relativeToGround</altitudeMode>")));
    CHECK(!known(first_height("")));
}

TEST_CASE("Overpass gives the same way as JSON, and with its geometry inline in either form", "[formats]") {
    const Scratch scratch;
    write_world_on_the_globe();
    write_file(
        "usual.osm",
        R"(<osm version="0.6"><node id="1" lon="14.999" lat="46.999"/><node id="2" lon="15.002" lat="47.002"/>
        <way id="7"><nd ref="1"/><nd ref="2"/><tag k="highway" v="track"/></way></osm>)");
    write_file("geom.osm", R"(<osm version="0.6"><note>n</note><meta osm_base="t"/><way id="7">
        <bounds minlat="46" minlon="14" maxlat="48" maxlon="16"/><nd ref="1" lon="14.999" lat="46.999"/>
        <nd ref="2" lon="15.002" lat="47.002"/><tag k="highway" v="track"/></way></osm>)");
    const char* way = R"("type": "way", "id": 7, "tags": {"highway": "track"})";
    write_file("usual.json", fmt::format(R"({{"elements": [{{{}, "nodes": [1, 2]}},
        {{"type": "node", "id": 1, "lon": 14.999, "lat": 46.999}}, {{"type": "node", "id": 2, "lon": 15.002, "lat": 47.002}}]}})",
                                         way));
    write_file(
        "geom.json",
        fmt::format(
            R"({{"elements": [{{{}, "geometry": [{{"lon": 14.999, "lat": 46.999}}, {{"lon": 15.002, "lat": 47.002}}]}}]}})",
            way));
    const Road expected = roads_in("usual.osm").roads.at(0);
    for (const char* file : {"geom.osm", "usual.json", "geom.json"}) {
        CAPTURE(file);
        const Road found = roads_in(file).roads.at(0);
        CHECK(found.id == expected.id);
        CHECK(found.tier_name == "rugged");
        REQUIRE(found.points.size() == 2);
        CHECK(found.points[1].at == expected.points[1].at);
    }
    write_file("late.json", R"({"elements": [], "remark": "runtime error: Query timed out"})");
    require_refusal("conform in.tif late.json new.tif", {"timed out"});
}

TEST_CASE("a table's rows are points, grouped by id, with their heights and widths", "[formats]") {
    const Scratch scratch;
    write_small_world();
    write_file("roads.csv",
               "\xEF\xBB\xBFID;X;Y;Height "
               "(ft);Width\r\na;10;20;170,5;5\r\na;80;20;180;6\r\nb;40;5;;\r\nb;40;70;NA;\r\n");
    const Network network = roads_in("roads.csv");
    REQUIRE(network.roads.size() == 2);
    const RoadPoint& first = network.roads[0].points[0];
    CHECK(on_small_world(first.at) == Vec2{10, 20});
    CHECK_THAT(first.height, near(170.5 * 0.3048, 1e-9));
    CHECK(network.roads[0].points[1].width == 6);
    CHECK(network.roads[1].id == "b");
    CHECK(!known(network.roads[1].points[0].height));

    write_file("roads.csv", "id,x,y\na,1,1\na,9,9\nb,2,20\nb,30,30\na,20,20\n");
    CHECK_THROWS_WITH(roads_in("roads.csv"), mentions("not together"));
    write_file("roads.csv", "id,x,y\nmian,1,1\nmain,9,9\nmain,20,20\n");
    CHECK_THROWS_WITH(roads_in("roads.csv"), mentions("only one of road \"mian\""));
    write_file("roads.csv", "x,y\n10,2,000\n80,20\n");
    CHECK_THROWS_WITH(roads_in("roads.csv"), mentions("more cells"));
    write_file("roads.csv", "10,20\n80,20\n");
    CHECK_THROWS_WITH(roads_in("roads.csv"), mentions("no header"));
    write_file("roads.csv", "x,y,width\n10,20,wide\n80,20,5\n");
    CHECK_THROWS_WITH(roads_in("roads.csv"), mentions("\"wide\""));
    write_file("roads.csv", "lon,lat\n10,20\n80,20\n");
    CHECK_THROWS_WITH(roads_in("roads.csv"), mentions("--center"));
}

TEST_CASE("a race track's left and right widths lie on their own sides, and its lap closes", "[formats]") {
    const Scratch scratch;
    write_small_world();
    std::string text = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n";
    for (int step = 0; step < 36; ++step)
        text += fmt::format("{},{},2,6\n", 50 + 30 * std::cos(radians(step * 10)),
                            40 + 30 * std::sin(radians(step * 10)));
    write_file("lap.csv", text);
    const Road lap = roads_in("lap.csv").roads.at(0);
    CHECK(lap.points.front().at == lap.points.back().at);
    for (const RoadPoint& point : lap.points) {
        // It runs anticlockwise, so its left is the inside.
        CHECK_THAT(distance(on_small_world(point.at), {50, 40}), near(28, 1e-6));
        CHECK(point.width == 8);
    }
}

TEST_CASE("each OpenDRIVE geometry ends where its formula says", "[formats]") {
    const auto ends_at = [](const PlanGeometry& geometry, Vec2 place) {
        return distance(pose_along(geometry, geometry.length).at, place) < 1e-6;
    };
    const double half_turn = radians(180);
    CHECK(ends_at({.start = {{1, 2}, half_turn / 2}, .length = 10}, {1, 12}));
    CHECK(ends_at({.length = 50 * half_turn, .first_curvature = -0.02, .last_curvature = -0.02}, {0, -100}));
    // The Fresnel integrals C and S at 2.
    CHECK(ends_at({.length = 200, .last_curvature = half_turn / 50}, {48.825340607534, 34.341567836370}));
    // The parabola u * u / 20, whose length to u = 10 is known.
    CHECK(ends_at({.kind = PlanGeometry::Kind::poly3,
                   .length = 5 * (std::sqrt(2.0) + std::asinh(1.0)),
                   .v = {{0, 0, 0.05, 0}}},
                  {10, 5}));

    const OpenDrive file = parse_opendrive(seed_of("opendrive/every-geometry.xodr"));
    const auto& geometries = file.roads.at(0).geometries;
    REQUIRE(geometries.size() == 5);
    CHECK(ends_at(geometries.at(60), Vec2{62.65, 21.891} + Vec2{15 * std::cos(0.48) - std::sin(0.48),
                                                                15 * std::sin(0.48) + std::cos(0.48)}));
}

TEST_CASE("an OpenDRIVE road has its lanes, heights, roll and spans, and keeps the promise", "[formats]") {
    const Scratch scratch;
    write_small_world();
    write_file("bank.xodr", R"(<OpenDRIVE><road id="5" length="80">
        <planView><geometry s="0" x="10" y="40" hdg="0" length="80"><line/></geometry></planView>
        <elevationProfile><elevation s="0" a="50" b="0.05" c="0" d="0"/></elevationProfile>
        <lateralProfile><superelevation s="0" a="1.0471975511965976" b="0" c="0" d="0"/></lateralProfile>
        <lanes><laneOffset s="0" a="1" b="0" c="0" d="0"/><laneSection s="0">
          <left><lane id="2" type="border"><width sOffset="0" a="9"/></lane><lane id="1" type="driving"><width sOffset="0" a="5"/></lane></left>
          <right><lane id="-1" type="driving"><width sOffset="0" a="3"/></lane></right></laneSection></lanes>
        <objects><bridge s="30" length="20"/></objects></road></OpenDRIVE>)");
    const Road road = roads_in("bank.xodr").roads.at(0);
    REQUIRE(road.roles.size() == road.points.size());
    for (size_t i = 0; i + 1 < road.points.size(); ++i) {
        const RoadPoint& point = road.points[i];
        const double s = point.at.x - 10;
        // It runs from 6 m left of the reference line to 2 m right of it, rolled by 60 degrees.
        CHECK_THAT(on_small_world(point.at).y, near(41, 1e-9));
        CHECK_THAT(point.width, near(4, 1e-9));
        CHECK_THAT(point.height, near(50 + 0.05 * s + std::sqrt(3.0), 1e-9));
        CHECK_THAT(point.wing.z, near(2 * std::sqrt(3.0), 1e-9));
        CHECK((road.roles[i] == Role::bridge) == (s > 29.9 && s < 49.9));
    }
    succeed("conform in.tif bank.xodr out.tif");
    succeed("verify out.tif");
    write_file("long.xodr", R"(<OpenDRIVE><road id="1" length="2e7"/></OpenDRIVE>)");
    require_refusal("conform in.tif long.xodr new.tif", {"limit"});
}

TEST_CASE("a glTF's nodes place its mesh, and pathground's own bakes as its OBJ does", "[formats]") {
    const Scratch scratch;
    write_small_world();
    const std::string quad = seed_of("gltf/quad.gltf");
    write_file("quad.gltf", quad);
    const Footprint surface = roads_in("quad.gltf").meshes.at(0).surface;
    CHECK(surface.name == "track");
    CHECK(on_small_world(bounds(surface).low) == Vec2{10, 28});
    CHECK(on_small_world(bounds(surface).high) == Vec2{70, 20});

    write_file("one.json", R"({"roads": [{"points": [[10, 20], [50, 40], [90, 30]]}]})");
    for (const char* mesh : {"own.obj", "own.glb"})
        succeed(std::string("conform in.tif one.json first.tif --mesh ") + mesh);
    CHECK(largest_difference(baked_from("own.glb"), baked_from("own.obj")) < 0.05);

    Json outside = parse_json(quad);
    outside["buffers"][0]["uri"] = "../quad.bin";
    write_file("outside.gltf", to_text(outside));
    require_refusal("conform in.tif outside.gltf new.tif", {"outside its folder"});
}

}  // namespace pathground::test
