#include "pathground/readers/osm_driver.h"

#include <set>

#include "pathground/core/text.h"

namespace pathground {
namespace {

const char* config_file() {
    static constexpr const char* name = "/vsimem/pathground-osmconf.ini";
    static std::string text = "closed_ways_are_polygons=none\n[lines]\nosm_id=yes\nattributes=name,highway\n";
    [[maybe_unused]] static const int made =
        VSIFCloseL(VSIFileFromMemBuffer(name, reinterpret_cast<GByte*>(text.data()), text.size(), FALSE));
    return name;
}

/// The driver joins up the nodes that a way has left, and says so only in "OSM: For way 7, got only 2 nodes".
std::set<std::string, std::less<>> incomplete_ways(const GdalScope& gdal) {
    std::set<std::string, std::less<>> ids;
    for (const std::string& message : gdal.debug_messages())
        if (const auto words = split(message, " ,");
            words.size() > 5 && words[2] == "way" && words[5] == "only")
            ids.emplace(words[3]);
    return ids;
}

}  // namespace

// Editors save nodes unsorted and with negative ids, which the driver's own index cannot take.
OsmSettings::OsmSettings()
    : config_("OSM_CONFIG_FILE", config_file(), false), indexing_("OSM_USE_CUSTOM_INDEXING", "NO", false) {}

void finish_osm_ways(const GdalScope& gdal, FeatureFile& file) {
    const auto incomplete = incomplete_ways(gdal);
    for (Feature& way : file.features) {
        way.is_incomplete = incomplete.contains(way.text("osm_id"));
        const auto is_set = [&](const char* key) { return as_flag(way.text(key)).value_or(false); };
        const bool is_closed = !way.parts.empty() && plan(way.parts[0].front()) == plan(way.parts[0].back());
        if (is_closed && (is_set("pad") || is_set("protect"))) way.shape = Feature::Shape::polygon;
    }
}

}  // namespace pathground
