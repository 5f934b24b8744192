#include <fmt/format.h>
#include <fmt/ranges.h>

#include "pathground/core/text.h"
#include "pathground/maps/map_store.h"
#include "pathground/readers/read.h"
#include "support/checks.h"

namespace pathground::test {

namespace {

std::string osm_node(int id, double longitude, double latitude) {
    return fmt::format(R"(<node id="{}" lon="{}" lat="{}"/>)", id, longitude, latitude);
}

/// `tags` is "key=value ...".
std::string osm_way(int id, const std::vector<int>& nodes, std::string_view tags,
                    std::string_view attributes = "") {
    std::string text = fmt::format(R"(<way id="{}" {}>)", id, attributes);
    for (const int node : nodes) text += fmt::format(R"(<nd ref="{}"/>)", node);
    for (const std::string_view tag : split(tags, " "))
        text += fmt::format(R"(<tag k="{}" v="{}"/>)", split(tag, "=")[0], split(tag, "=")[1]);
    return text + "</way>";
}

void write_osm(const std::vector<std::string>& elements) {
    write_file("map.osm", fmt::format(R"(<osm version="0.6">{}</osm>)", fmt::join(elements, "\n")));
}

Network network_in(const Path& roads, const RoadOptions& options = {}) {
    return read_roads(load_roads({roads}), open_maps("in.tif", {}).frame(), default_settings(), options);
}

void write_line(const Path& path, const std::string& coordinates, const char* properties = "") {
    write_file(
        path,
        fmt::format(
            R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "LineString", "coordinates": {}}}}})",
            properties, coordinates));
}

}  // namespace

TEST_CASE("OpenStreetMap gives only highways on the ground, converted or not", "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    std::vector<std::string> elements{osm_node(1, 14.999, 47), osm_node(2, 15.001, 47)};
    for (const char* tags : {"highway=path", "route=ferry", "man_made=pipeline", "name=Nothing",
                             "highway=footway indoor=yes", "highway=service location=roof", "highway=razed",
                             "highway=turning_circle", "highway=pedestrian area=yes"})
        elements.push_back(osm_way(static_cast<int>(elements.size()), {1, 2}, tags));
    elements.emplace_back(
        R"(<relation id="1"><member type="way" ref="2" role=""/><tag k="type" v="route"/><tag k="highway" v="primary"/></relation>)");
    write_osm(elements);
    require_shell(
        "ogr2ogr map.gpkg map.osm && ogr2ogr map.geojson map.osm lines && ogr2ogr map.shp map.osm lines");
    elements.push_back(osm_way(70, {1, 2}, "highway=primary", "action='delete'"));
    elements.push_back(osm_way(71, {1, 2}, "highway=primary", "visible='false'"));
    write_osm(elements);
    for (const char* roads : {"map.osm", "map.gpkg", "map.geojson", "map.shp"}) {
        CAPTURE(roads);
        const Network network = network_in(roads);
        REQUIRE(network.roads.size() == 1);
        CHECK(network.roads[0].id == "2");
    }
}

TEST_CASE("no way that reaches the map is lost, in any order of the file, and the rest are not kept",
          "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    // The first crosses the map between nodes that are 40 km from it.
    std::vector<std::string> elements{osm_node(-5, 15, 46.6), osm_node(900'000, 15, 47.4),
                                      osm_way(1, {-5, 900'000}, "highway=trunk"), osm_node(7, 14.9995, 47),
                                      osm_way(2, {7, 8}, "highway=path")};
    for (int i = 1; i <= 200; ++i)
        elements.insert(elements.end(), {osm_node(1000 * i, 16, 47), osm_node(1000 * i + 1, 16, 48),
                                         osm_way(2 + i, {1000 * i, 1000 * i + 1}, "highway=path")});
    Random random(1);
    for (int order = 0; order < 4; ++order) {
        for (size_t i = 1; i < elements.size(); ++i) std::swap(elements[i], elements[random.below(i + 1)]);
        if (order == 0) std::sort(elements.begin(), elements.end());
        write_osm(elements);
        CHECK(network_in("map.osm").roads.size() < 12);
        const Json report = report_of("in.tif map.osm out.tif");
        CHECK_THAT(report["length_m"].get<double>(), near(160, 0.1));
        CHECK(std::count_if(report["warnings"].begin(), report["warnings"].end(), [](const Json& warning) {
                  return warning["code"] == "incomplete" && warning["road"] == "2";
              }) == 1);
    }
}

TEST_CASE("several layers of lines are an error until some are picked, and so is a file with no road",
          "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    require_shell(
        "ogr2ogr -nln streets all.gpkg roads.geojson && ogr2ogr -append -nln contours all.gpkg "
        "roads.geojson");
    require_refusal("conform in.tif all.gpkg out.tif", {"contours, streets", "--layers"});
    require_refusal("conform in.tif all.gpkg out.tif --layers stret", {"did you mean \"streets\""});
    CHECK(network_in("all.gpkg", {.layers = "STR*"}).roads.size() == 1);

    write_file(
        "both.gpx",
        R"(<?xml version="1.0"?><gpx version="1.1" creator="a"><rte><rtept lon="14.999" lat="47"/><rtept lon="15" lat="47"/></rte>
        <trk><trkseg><trkpt lon="15" lat="47.0003"/><trkpt lon="15.001" lat="47"/></trkseg></trk></gpx>)");
    CHECK(network_in("both.gpx").roads.size() == 2);
    write_line("river.geojson", "[[14.999, 47], [15, 47]]", R"("waterway": "river")");
    require_refusal("conform in.tif roads.geojson out.tif --roads river.geojson",
                    {"river.geojson", "1 lines"});
}

TEST_CASE("a road's heights are in its own vertical unit, or else that is asked for", "[roads]") {
    const Scratch scratch;
    Raster raster = raster_of(100, 80, hills);
    raster.transform = {560000, 1, 0, 4180080, 0, -1};
    raster.crs = "EPSG:26910";
    write_raster("in.tif", raster);
    write_line("metres.geojson", "[[560010, 4180040, 100], [560090, 4180040, 100]]");
    require_shell("ogr2ogr -s_srs EPSG:26910 -t_srs EPSG:2227 feet.gpkg metres.geojson");
    require_refusal("conform in.tif feet.gpkg out.tif", {"--height-unit", "--drape"});
    CHECK_THAT(network_in("feet.gpkg", {.crs = "EPSG:2227+6360"}).roads[0].points[0].height,
               near(30.48006, 1e-5));
    CHECK(network_in("feet.gpkg", {.crs = "EPSG:2227+5703"}).roads[0].points[0].height == 100);
    succeed("conform in.tif feet.gpkg out.tif --drape");
}

TEST_CASE("a datum with no known shift is refused, unless it is one of today's", "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    for (const std::string ellipsoid : {"GRS80", "intl"}) {
        require_shell(
            fmt::format("gdal_translate -a_srs '+proj=utm +zone=33 +ellps={0}' in.tif {0}.tif", ellipsoid));
        const std::string command =
            fmt::format("conform {0}.tif roads.geojson {0}.tif --roads-crs EPSG:4326", ellipsoid);
        if (ellipsoid == "intl")
            require_refusal(command, {"datum"});
        else
            succeed(command);
    }
}

TEST_CASE("longitudes wrap", "[roads]") {
    const Scratch scratch;
    const double west = GENERATE(179.999, -180.001);
    write_raster("in.tif",
                 {Heights({0, 0, 200, 100}, 5), "Float32", {{west, 1e-5, 0, 0.0005, 0, -1e-5}}, "EPSG:4326"});
    write_line("roads.geojson", "[[179.9995, 0], [-179.9995, 0]]");
    CHECK_THAT(report_of("in.tif roads.geojson out.tif")["length_m"].get<double>(), near(111.32, 0.01));
    CHECK(succeed("sample out.tif -179.9996 0").out == succeed("sample out.tif 180.0004 0").out);
}

TEST_CASE("an arc stays within 2 cm, whatever its radius", "[roads]") {
    const Scratch scratch;
    write_small_world();
    const double radius = GENERATE(20, 3000);
    write_file("arc.csv", fmt::format("WKT,id\n\"CIRCULARSTRING({0} {1},50 40,{2} {1})\",a\n", 50 - radius,
                                      40 - radius, 50 + radius));
    require_shell("ogr2ogr arc.gpkg arc.csv");
    const std::vector<RoadPoint> points = network_in("arc.gpkg").roads.at(0).points;
    for (size_t i = 1; i < points.size(); ++i)
        REQUIRE_THAT(distance(mix(points[i - 1].at, points[i].at, 0.5), {50, 39 + radius}),
                     near(radius, 0.02));
}

TEST_CASE("JSON may be UTF-16, and have comments", "[roads]") {
    const Scratch scratch;
    write_small_world();
    write_file(
        "noted.json",
        "// \"the [pass\n{\"roads\": [/* NaN { */ {\"id\": \"é//\", \"points\": [[8, 20], [92, 50]]}]}");
    const std::string encoding = GENERATE("UTF-16LE", "UTF-16BE");
    require_shell("(printf '\\357\\273\\277'; cat noted.json) | iconv -f UTF-8 -t " + encoding +
                  " >wide.json");
    CHECK(network_in("wide.json").roads.at(0).id == "é//");
}

TEST_CASE("values that cannot be read are counted, and empty cells are not", "[roads]") {
    const Scratch scratch;
    write_small_world();
    write_line(
        "roads.geojson", "[[8, 20], [92, 50]]",
        R"("shoulder": "no", "lanes": "some", "bridge": "perhaps", "tunnel": "NULL", "tier": "-", "width": "NA")");
    CHECK_THAT(succeed("conform in.tif roads.geojson out.tif").err, mentions("3 values could not be read"));
    CHECK(network_in("roads.geojson").roads.at(0).role == Role::ground);
}

TEST_CASE("points are read from CSV by its header, or refused", "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    succeed("conform in.tif roads.geojson out.tif");
    const std::string expected = succeed("sample out.tif 500000 5205164.11").out.substr(0, 5);
    for (const char* text : {"name,Y,X\n\"Mill Lane, 12\",5205164.11,500000\n",
                             "id;Northing (m);Easting (m)\r\n1;5205164,11;500000\r\n",
                             "Survey of May\n\nPOINT_X\tPOINT_Y\tz\n500000\t5205164.11\t7\n",
                             "lat,lon,note\n47,15,\"two\nlines\"\n", "500000   5205164.11\n"}) {
        CAPTURE(text);
        write_file("p.csv", text);
        CHECK(succeed("sample out.tif --points p.csv").out.substr(0, 5) == expected);
    }
    for (const char* text :
         {"a,b\n500000,5205164\n", "1,500000,5205164\n", "x,y\n\"500,000\",5205164\n", "x1_x,x,y\n1,2,3\n"}) {
        write_file("p.csv", text);
        require_refusal("sample out.tif --points p.csv", {"p.csv"});
    }
}

}  // namespace pathground::test
