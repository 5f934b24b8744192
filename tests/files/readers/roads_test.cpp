#include <fmt/format.h>

#include "pathground/core/text.h"
#include "pathground/maps/map_store.h"
#include "pathground/readers/read.h"
#include "pathground/readers/read_obj.h"
#include "pathground/roads/config.h"
#include "pathground/roads/read_json.h"
#include "pathground/roads/tags.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/networks.h"
#include "support/reference.h"

namespace pathground::test {
namespace {

Network with_properties(const std::string& properties) {
    return network_from(fmt::format(
        R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "LineString", "coordinates": [[0, 0], [9, 9]]}}}})",
        properties));
}

Road road_with(const std::string& properties) { return with_properties(properties).roads.at(0); }

}  // namespace

TEST_CASE("widths are read as mappers write them", "[roads]") {
    const std::pair<const char*, double> widths[] = {
        {"3.5", 3.5},      {"3,5", 3.5},     {"3.5 m", 3.5}, {"3.5M", 3.5}, {"350 cm", 3.5}, {"12'6\"", 3.81},
        {"12' 6\"", 3.81}, {"10 ft", 3.048}, {"4.6+", 4.6},  {"2;3", 2},    {" 1e1 ", 10}};
    for (const auto& [text, metres] : widths) CHECK_THAT(parse_length(text).value_or(-1), near(metres, 1e-9));
    for (const char* text : {"narrow", "", "3-4", "nan", "1e999", "'"}) CHECK_FALSE(parse_length(text));
}

TEST_CASE("OpenStreetMap's tags choose the tier, width, material and level", "[roads]") {
    CHECK(road_with(R"("highway": "Motorway ")").tier_name == "highway");
    CHECK(road_with(R"("highway": "steps")").tier_name == "trail");
    CHECK(road_with(R"("highway": "primary", "lanes": "3;4")").points[0].width == 10.5);
    CHECK(road_with(R"("highway": "primary", "lanes": "3", "width": "8")").points[0].width == 8);
    CHECK(road_with(R"("highway": "service", "width": "narrow", "shoulder": "yes", "material": "wood")")
              .points[0]
              .width == 3.5);
    CHECK(road_with(R"("highway": "residential", "surface": "gravel")").tier.material == "dirt");
    CHECK(layer_of(road_with(R"("bridge": "viaduct")"), Role::bridge) == 1);
    CHECK(road_with(R"("bridge": "no", "tunnel": "building_passage")").role == Role::ground);
    const Road packed = road_with(
        R"("highway": "track", "other_tags": "\"name\"=>\"a \\\"b\\\"\",\"tunnel\"=>\"yes\",\"layer\"=>\"-2\"")");
    CHECK(std::tuple(packed.id, packed.role, packed.layer) == std::tuple("a \"b\"", Role::tunnel, -2));
    for (const char* other : {R"("highway": "proposed")", R"("waterway": "stream")"})
        CHECK(with_properties(other).skipped == 1);
}

TEST_CASE("a road overrides its tier, and takes the default for a null or 0", "[roads]") {
    const Road road = road_with(R"("TIER": " Rugged", "Falloff": "9", "width": 0, "max_grade": null)");
    CHECK(road.tier.earthworks == Earthworks{1, 9, 36});
    CHECK(std::pair(road.points[0].width, road.tier.max_grade) == std::pair(4.0, 0.2));
    CHECK(with_properties(R"("width": null)").default_widths == 1);
    CHECK_THROWS_WITH(road_with(R"("width": 5, "WIDTH": 6)"), mentions("twice"));
}

TEST_CASE("printed settings read back the same, and a slip gets the nearest name", "[roads]") {
    const std::string text = config_text(default_settings());
    CHECK(config_text(settings_from_json(parse_json(text))) == text);
    const Settings own = settings_from_json(
        parse_json(R"({"Tiers": {"Goat": {"width": "0.8"}}, "classes": {"path": "goat", "steps": null}})"));
    CHECK(own.tiers.at("goat").width == 0.8);
    CHECK(own.classes.at("steps").tier.empty());
    CHECK_THROWS_WITH(settings_from_json(parse_json(R"({"tiers": {"road": {"sholder": 2}}})")),
                      mentions("did you mean \"shoulder\""));
    CHECK_THROWS_WITH(settings_from_json(parse_json(R"({"tiers": {"road": {"smoothing": 2}}})")),
                      mentions("from 0 to 1"));
}

TEST_CASE("the schemas name the keys that the readers take", "[roads]") {
    const auto keys_of = [](const Json& schema) {
        std::set<std::string> keys;
        for (const auto& entry : schema.at("properties").items()) keys.insert(entry.key());
        keys.erase("$schema");
        return keys;
    };
    const auto as_set = [](const std::vector<std::string>& keys) {
        return std::set(keys.begin(), keys.end());
    };
    const Json roads = read_json(PATHGROUND_SOURCE_DIR "/docs/schemas/roads.schema.json"),
               config = read_json(PATHGROUND_SOURCE_DIR "/docs/schemas/config.schema.json");
    CHECK(keys_of(roads["definitions"]["road"]) == as_set(road_keys()));
    CHECK(keys_of(roads["definitions"]["junction"]) == as_set(junction_keys()));
    CHECK(keys_of(roads["definitions"]["area"]) == as_set(area_keys()));
    CHECK(keys_of(roads["definitions"]["road_point"]["oneOf"][1]) == as_set(point_keys()));
    CHECK(keys_of(config["definitions"]["tier"]) == as_set(tier_keys()));
    CHECK(keys_of(config) == keys_of({{"properties", Json::parse(config_text(default_settings()))}}));
    for (const std::string& key : tier_keys()) {
        const Json& rule = config["definitions"]["tier"]["properties"][key];
        const auto read = [&](double value) {
            return settings_from_json({{"tiers", {{"road", {{key, value}}}}}});
        };
        if (!rule.contains("maximum")) continue;
        CAPTURE(key);
        for (const auto& [bound, outward] : {std::pair("minimum", -1e-4), std::pair("maximum", 1e-4)}) {
            CHECK_NOTHROW(read(rule[bound].get<double>()));
            CHECK_THROWS(read(rule[bound].get<double>() + outward));
            CHECK((key == "width" ||
                   roads["definitions"]["settings"]["properties"][key][bound] == rule[bound]));
        }
    }
}

TEST_CASE("an OBJ is welded, loses its walls, and keeps its n-gons' shapes", "[roads]") {
    const std::string obj =
        "\xEF\xBB\xBF# export\r\no track\r\nv 0 0 5\r\nv 10 0 5\r\nv 10 4 5\r\nv 4 4 5\r\nv 4 10 5\r\nv 0 10 "
        "5\r\nf 2/1/1 3//1 4 5 6 1\r\n"
        "v 10.00001 0 5\r\nv 20 0 5\r\nv 20 4 7\r\nv 10 4 5\r\nf -4 -3 \\\r\n-2 -1\r\nv 20 0 9\r\nf 8 9 "
        "11\r\n"
        "g bridge one\r\nv 30 0 5\r\nv 30 4 5\r\nf 8 12 13\r\ng tree\r\nf 8 13 9\r\n";
    const std::vector<Footprint> surfaces = parse_obj(obj, {}, {}, "TRA*");
    REQUIRE(surfaces.size() == 3);
    CHECK(surfaces[0].vertices.size() == 8);
    CHECK(surfaces[1].role == Role::bridge);
    CHECK(surfaces_over({surfaces.data(), 1}, {6, 6}).empty());
    CHECK(surfaces_over({surfaces.data(), 1}, {15, 2}).at(0) == 5);  // The lower of the quad's two splits.
    CHECK(parse_obj(obj, {}, {}, "one").size() == 1);
    CHECK_THROWS_WITH(parse_obj(obj, {}, {}, "tre"), mentions("did you mean \"tree\""));
    CHECK_THROWS_WITH(parse_obj("v 0 0 0\nv 1 x 0\n", {}, {}, ""), mentions("line 2"));
    CHECK_THROWS_WITH(parse_obj("v 0 0 0\nf 1 2 3\n", {}, {}, ""), mentions("line 2"));
}

TEST_CASE("roads bake alike from GeoJSON, GeoPackage, Shapefile, OSM and GPX, in any CRS", "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    write_file(
        "roads.osm",
        R"(<?xml version="1.0"?><osm version="0.6"><node id="-1" lon="14.999" lat="47.0"/><node id="-2" lon="15.0" lat="47.0003"/>
        <node id="-3" lon="15.001" lat="47.0001"/><way id="-4"><nd ref="-1"/><nd ref="-2"/><nd ref="-3"/><tag k="highway" v="track"/><tag k="width" v="6"/></way>
        <way id="-5"><nd ref="-1"/><nd ref="-3"/><tag k="waterway" v="stream"/></way></osm>)");
    write_file(
        "roads.gpx",
        R"(<?xml version="1.0"?><gpx version="1.1" creator="test"><trk><trkseg><trkpt lon="14.999" lat="47.0"><ele>90</ele></trkpt>
        <trkpt lon="15.0" lat="47.0003"><ele>95</ele></trkpt><trkpt lon="15.001" lat="47.0001"><ele>91</ele></trkpt></trkseg></trk></gpx>)");
    std::filesystem::copy(fixture("osm/roads.osm.pbf"), ".");
    write_file("wide.json", R"({"tiers": {"rugged": {"width": 6}}})");
    REQUIRE(shell("ogr2ogr roads.gpkg roads.geojson && ogr2ogr -t_srs EPSG:3857 roads.shp roads.geojson && "
                  "ogr2ogr -t_srs EPSG:32632 far.geojson roads.geojson &&"
                  "for part in shp shx dbf prj; do cp roads.$part LOUD.$(echo $part | tr a-z A-Z); done")
                .code == 0);
    succeed("conform in.tif roads.geojson expected.tif");
    const Heights expected = read_raster("expected.tif").samples;
    REQUIRE_FALSE(same(expected, read_raster("in.tif").samples));
    for (const char* roads : {"roads.gpkg", "roads.shp", "LOUD.SHP", "far.geojson", "roads.osm",
                              "roads.osm.pbf", "roads.gpx --tier rugged --config wide.json"}) {
        CAPTURE(roads);
        succeed(fmt::format("conform in.tif {} out.tif", roads));
        const Heights found = read_raster("out.tif").samples;
        CHECK(std::equal(found.values.begin(), found.values.end(), expected.values.begin(),
                         [](double a, double b) { return std::abs(a - b) < 0.002; }));
    }
}

TEST_CASE("fields, markers and further files are named by flags", "[roads]") {
    const Scratch scratch;
    write_small_world();
    write_file("gis.geojson", R"({"type": "Feature", "properties": {"KIND": 2.0, "Breite": "9"},
        "geometry": {"type": "LineString", "coordinates": [[10, 70, 52], [50, 70, -999], [90, 70, 56]]}})");
    write_file("classes.json", R"({"classes": {"2": "rugged"}})");
    const std::string flags =
        "conform in.tif gis.geojson out.tif --roads roads.json --centerlines lines.geojson --width-field "
        "breite --tier-field kind ";
    CHECK_THAT(run(flags + "--z-nodata -999").err, mentions("\"classes\""));
    CHECK_THAT(run(flags + "--config classes.json").err, mentions("--z-nodata"));
    succeed(flags + "--config classes.json --z-nodata -999,-100");
    const Json line = read_json("lines.geojson")["features"][0];
    CHECK(line["properties"] == Json{{"id", "#1"}, {"tier", "rugged"}, {"width", 9}, {"bank", 0}});
    const Json& points = line["geometry"]["coordinates"];
    CHECK(std::count(points.begin(), points.end(), Json{50, 70, 54}) == 1);
    CHECK_THAT(run("conform in.tif gis.geojson out.tif --drape --width-field brete").err,
               mentions("did you mean \"breite\""));
}

TEST_CASE("a file as people save it bakes as a clean one does", "[roads]") {
    const Scratch scratch;
    write_small_world();
    succeed("conform in.tif roads.json clean.tif");
    std::filesystem::rename("in.tif", "höhen karte.TIF");
    write_file("wege 1.JSON",
               "\xEF\xBB\xBF{\"Roads\": [\r\n{\"ID\": \"main\", \" Points \": [[\"8\", 20], [8, 20], {\"x\": "
               "50, \"y\": 42}, [92, 50, null]],"
               "\"Spline\": \"TRUE\", \"width\": null},\r\n{\"tier\": \" Trail\", \"points\": [[40, 8], [52, "
               "72]]}], \"junctions\": null}\r\n");
    succeed("conform 'höhen karte.TIF' 'wege 1.JSON' 'straße.TIFF'");
    CHECK(same(read_raster("straße.TIFF").samples, read_raster("clean.tif").samples));
}

TEST_CASE("closed OSM ways are roads or pads by their own tags, and a way that lacks nodes is named",
          "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    const auto bake_way = [](const char* nodes, const char* tags) {
        std::string references;
        for (const std::string_view id : split(nodes, " "))
            references += fmt::format(R"(<nd ref="{}"/>)", id);
        write_file("way.osm",
                   fmt::format(R"(<?xml version="1.0"?><osm version="0.6"><node id="1" lon="14.999" lat="47"/>
            <node id="2" lon="15" lat="47.0005"/><node id="3" lon="15.001" lat="47"/><way id="9">{}{}</way></osm>)",
                               references, tags));
        return bake(request_for("in.tif", "way.osm", "out.tif"));
    };
    const BakeResult circuit =
        bake_way("1 2 3 1", R"(<tag k="highway" v="raceway"/><tag k="sport" v="motor"/>)");
    CHECK(circuit.roads == 1);
    CHECK(circuit.length > 300);

    bake_way("1 2 3 1", R"(<tag k="building" v="yes"/><tag k="pad" v="yes"/><tag k="height" v="60"/>)");
    CHECK_THAT(sample_at(read_raster("out.tif"), {500000, 5205180}), near(59.95, 1e-3));

    const BakeResult cut = bake_way("1 77 3", R"(<tag k="highway" v="path"/>)");
    REQUIRE(cut.warnings.size() == 1);
    CHECK(cut.warnings[0].code == "incomplete");
    CHECK(cut.warnings[0].road == "9");
}

TEST_CASE("ids, lists and long names survive a conversion by ogr2ogr, and a spoilt .prj is named",
          "[roads]") {
    const Scratch scratch;
    write_world_on_the_globe();
    const auto convert = [](const std::string& properties, const std::string& output) {
        write_file("own.geojson", fmt::format(R"({{"type": "Feature", "properties": {{{}}},
            "geometry": {{"type": "LineString", "coordinates": [[14.999, 47.0], [15.001, 47.0]]}}}})",
                                              properties));
        REQUIRE(shell("ogr2ogr -dsco GPX_USE_EXTENSIONS=YES " + output + " own.geojson").code == 0);
        return read_roads(load_roads({output}), open_maps("in.tif", {}).frame(), default_settings(), {})
            .roads.at(0);
    };
    const Road packaged = convert(R"("id": 42, "width": [6.5, 9.5])", "a.gpkg");
    CHECK(packaged.id == "42");
    CHECK(packaged.points.at(1).width == 9.5);
    CHECK(convert(R"("width": 11)", "a.gpx").points.at(0).width == 11);
    CHECK(convert(R"("max_falloff": 13)", "a.shp").tier.earthworks.max_falloff == 13);
    write_file("a.prj", "junk");
    CHECK_THAT(run("conform in.tif a.shp out.tif").err, mentions("a.prj"));
}

}  // namespace pathground::test
