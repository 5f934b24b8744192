#include "pathground/maps/map_store.h"
#include "support/checks.h"
#include "support/reference.h"

namespace pathground::test {

TEST_CASE("a frozen design bakes again to the same surface, with no settings", "[level]") {
    const Scratch scratch;
    const std::string axes = GENERATE("", " --axes godot", " --axes unreal");
    write_raster("in.tif", raster_of(300, 300, hills));
    write_file("config.json", R"({"tiers": {"lane": {"width": 5, "shoulder": 3, "material": "sett"}}})");
    write_file("roads.json", R"({"roads": [
        {"id": "main", "spline": true, "points": [[10, 30], {"x": 100, "y": 60, "falloff": 20}, [150, 150], [280, 200]], "bridge": [0, 0, 1, 0]},
        {"id": "side", "tier": "lane", "points": [[100, 60], [180, 30], [250, 60]]},
        {"id": "path", "tier": "trail", "points": [[20, 200], [60, 10]]},
        {"id": "pit", "sections": [[[200, 273, 58], [201, 267, 57.5]], [[240, 273, 59], [238, 267, 59]]]},
        {"id": "beck", "tier": "river", "points": [[200, 220], [220, 120]]}],
       "junctions": [{"center": [250, 60], "radius": 12}],
       "areas": [{"pad": true, "points": [[60, 230], [120, 230], [120, 280], [60, 280]], "holes": [[[80, 250], [90, 250], [90, 260]]]},
                 {"protect": true, "points": [[20, 40], [30, 40], [30, 50]]}]})");
    succeed("conform in.tif roads.json drawn.tif --config config.json --centerlines drawn.json");
    succeed("conform in.tif drawn.json first.tif --centerlines first.geojson");
    // The second trip is in an engine's axes.
    succeed("conform in.tif first.geojson second.tif --config config.json --centerlines frozen.json" + axes);
    succeed("conform in.tif frozen.json third.tif" + axes);

    for (const auto& [before, after] :
         {std::pair("drawn.tif", "first.tif"), std::pair("second.tif", "third.tif")}) {
        CAPTURE(before, axes);
        const std::vector<Footprint> again = open_maps(after, {}).require_footprints();
        for (const Footprint& footprint : open_maps(before, {}).require_footprints())
            for (const auto& [a, b, c] : footprint.triangles) {
                const Vec3 middle =
                    (footprint.vertices[a] + footprint.vertices[b] + footprint.vertices[c]) * (1.0 / 3);
                double nearest = infinity;
                for (const double height : surfaces_over(again, plan(middle)))
                    nearest = std::min(nearest, std::abs(height - middle.z));
                if (nearest > 0.02)
                    FAIL_CHECK(footprint.name << " at " << middle.x << ", " << middle.y << " is off by "
                                              << nearest);
            }
        const Raster first = read_raster(before), second = read_raster(after);
        // Where a bridge meets the ground, a millimetre can decide which corner of a cell is lowered.
        size_t moved = 0;
        for (size_t i = 0; i < first.samples.values.size(); ++i)
            moved += std::abs(first.samples.values[i] - second.samples.values[i]) > 0.02 ? 1 : 0;
        CHECK(moved < 5);
    }
}

TEST_CASE("classes turn on OpenStreetMap's rivers and railways, which are else skipped", "[level]") {
    const Scratch scratch;
    write_raster("in.tif", raster_of(100, 100, hills));
    write_file("map.osm", R"(<osm version="0.6">
        <node id="1" lon="5" lat="10"/><node id="2" lon="80" lat="10"/><node id="3" lon="5" lat="40"/>
        <node id="4" lon="80" lat="40"/><node id="5" lon="5" lat="70"/><node id="6" lon="80" lat="70"/>
        <way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way>
        <way id="2"><nd ref="3"/><nd ref="4"/><tag k="railway" v="rail"/></way>
        <way id="3"><nd ref="5"/><nd ref="6"/><tag k="waterway" v="River"/></way></osm>)");
    CHECK(report_of("in.tif map.osm a.tif --masks a.png")["roads"] == 1);
    CHECK_FALSE(std::filesystem::exists("a.water.png"));
    write_file(
        "config.json",
        R"({"classes": {"railway=rail": "rail", "Waterway = river": {"tier": "river", "width": 12}}})");
    CHECK(report_of("in.tif map.osm b.tif --config config.json --masks masks.tif")["roads"] == 3);
    CHECK(sample_at(read_raster("masks.tif", 3), {40, 40}) == 255);
    CHECK(sample_at(read_raster("masks.tif", 4), {40, 75}) == 255);
}

}  // namespace pathground::test
