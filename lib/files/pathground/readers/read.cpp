#include "pathground/readers/read.h"

#include <set>

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/roads/interpret.h"
#include "pathground/readers/place.h"
#include "pathground/roads/read_json.h"
#include "pathground/readers/read_obj.h"
#include "pathground/readers/read_ogr.h"

namespace pathground {
namespace {

std::vector<FeatureFile> read_features(const Path& path, const RoadOptions& options) {
    require_file(path);
    if (is_ogr_format(path)) return within(path.string(), [&] { return read_ogr_roads(path); });
    const std::string text = read_text(path);
    if (!extension_of(path).ends_with("json") && !trimmed(text).starts_with('{'))
        fail("{}: this is not a format of roads; use .geojson, .json, .gpkg, .shp, .osm, .pbf, .gpx or .obj",
             path.string());
    std::vector<FeatureFile> files;
    files.push_back(within(path.string(), [&] { return parse_json_roads(text, options); }));
    return files;
}

void read_mesh(const RoadFile& file, const Frame& frame, const Settings& settings, const RoadOptions& options,
               Network& network) {
    const Tier& tier = find_tier(settings, options.tier);
    const Footprint style{"mesh",       folded(options.tier), tier.material,
                          Role::ground, tier.earthworks,      tier.width};
    const Path& path = file.path;
    for (Footprint& surface :
         within(path.string(), [&] { return parse_obj(file.mesh, frame, style, options.groups); }))
        network.meshes.push_back({std::move(surface), path.string()});
}

/// A misspelt field would otherwise give every road the default, silently.
void require_field(const std::string& field, const char* flag, const std::set<std::string>& fields) {
    if (!field.empty() && !fields.contains(folded(field)))
        fail("no road has the field {} that {} names; {}", in_quotes(field), flag,
             suggestion(folded(field), {fields.begin(), fields.end()}));
}

}  // namespace

std::vector<RoadFile> load_roads(const std::vector<Path>& paths, const RoadOptions& options) {
    return parallel_map(paths.size(), [&](size_t i) {
        const Path& path = paths[i];
        return extension_of(path) == ".obj" ? RoadFile{path, {}, read_text(path)}
                                            : RoadFile{path, read_features(path, options)};
    });
}

Network read_roads(std::vector<RoadFile> files, const Frame& frame, const Settings& settings,
                   const RoadOptions& options) {
    within("--tier", [&] { find_tier(settings, options.tier); });
    Network network;
    std::set<std::string> fields;
    std::string names;
    for (RoadFile& loaded : files) {
        const Path& path = loaded.path;
        names += (names.empty() ? "" : ", ") + path.string();
        if (!loaded.mesh.empty()) read_mesh(loaded, frame, settings, options, network);
        for (FeatureFile& file : loaded.layers)
            within(path.string(), [&] {
                file.name = path.string();
                place_features(file, frame, options);
                interpret(file, frame, settings, options, network);
                if (options.tier_field.empty() && options.width_field.empty()) return;
                for (const Feature& feature : file.features)
                    for (const auto& property : feature.properties) fields.insert(property.first);
            });
    }
    within(names, [&] {
        uint64_t points = 0;
        for (const Road& road : network.roads) points += road.points.size();
        if (points > limits::points)
            fail("there are more than the limit of {} points; simplify the roads", limits::points);
        if (!network.roads.empty()) {
            require_field(options.tier_field, "--tier-field", fields);
            require_field(options.width_field, "--width-field", fields);
        }
        require_on_map(network, frame);
    });
    return network;
}

}  // namespace pathground
