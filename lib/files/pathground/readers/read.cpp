#include "pathground/readers/read.h"

#include <set>

#include <fmt/ranges.h>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/gis/gltf_space.h"
#include "pathground/readers/read_csv.h"
#include "pathground/readers/read_gltf.h"
#include "pathground/readers/read_obj.h"
#include "pathground/readers/read_ogr.h"
#include "pathground/readers/read_opendrive.h"
#include "pathground/readers/read_osm.h"
#include "pathground/readers/reproject.h"
#include "pathground/roads/check.h"
#include "pathground/roads/digest.h"
#include "pathground/roads/interpret.h"
#include "pathground/roads/place.h"
#include "pathground/roads/read_json.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

bool is_gltf(const Path& path) { return extension_of(path) == ".glb" || extension_of(path) == ".gltf"; }
bool is_mesh(const Path& path) { return is_gltf(path) || extension_of(path) == ".obj"; }
bool is_table(const Path& path) { return extension_of(path) == ".csv" || extension_of(path) == ".tsv"; }
bool is_opendrive(const Path& path) { return extension_of(path) == ".xodr"; }

RoadFile load_road_file(const Path& path) {
    require_file(path);
    if (is_ogr_format(path) || is_osm_format(path)) return {path};
    if (extension_of(path) == ".glb") return {path, read_bytes(path)};
    if (is_mesh(path) || is_table(path) || is_opendrive(path)) return {path, read_text(path)};
    const std::string text = read_text(path);
    if (!extension_of(path).ends_with("json") && !trimmed(text).starts_with('{'))
        fail(
            "{}: this is not a format of roads; use .geojson, .json, .geojsonl, .gpkg, .shp, .zip, .fgb, "
            ".kml, "
            ".kmz, .gpx, .osm, .pbf, .csv, .xodr, .obj, .gltf or .glb",
            path.string());
    return {path, {}, within(path.string(), [&] { return std::make_shared<Json>(parse_road_text(text)); })};
}

FeatureFile features_of(const RoadFile& file, const Frame& frame, const Settings& settings,
                        const RoadOptions& options) {
    if (is_table(file.path)) return parse_csv_roads(file.contents, frame);
    if (is_opendrive(file.path)) return surfaces_of(parse_opendrive(file.contents), frame);
    if (file.json && !is_overpass(*file.json)) return features_in(*file.json, options);
    return read_osm({file.path, file.json.get()}, frame, settings, options);
}

std::vector<FeatureFile> layers_of(RoadFile& file, const Frame& frame, const Settings& settings,
                                   const RoadOptions& options) {
    if (is_ogr_format(file.path)) return read_ogr_roads(file.path, options.layers);
    std::vector<FeatureFile> layers;
    layers.push_back(features_of(file, frame, settings, options));
    file.json.reset();
    return layers;
}

/// Adds a file's roads to `network`, and the names of its fields to `fields`.
void read_features(RoadFile& file, const Frame& frame, const Settings& settings, const RoadOptions& options,
                   Network& network, std::set<std::string>& fields) {
    std::vector<FeatureFile> layers = layers_of(file, frame, settings, options);
    const auto parts = [&] { return network.roads.size() + network.junctions.size() + network.areas.size(); };
    const size_t parts_before = parts();
    std::set<std::string> road_layers;
    for (FeatureFile& layer : layers) {
        layer.name = file.path.string();
        const size_t roads_before = network.roads.size();
        reproject_features(layer, frame, options);
        place_features(layer, frame, options);
        interpret(layer, frame, settings, options, network);
        if (network.roads.size() > roads_before) road_layers.insert(layer.layer);
        if (options.tier_field.empty() && options.width_field.empty()) continue;
        for (const Feature& feature : layer.features)
            for (const auto& property : feature.properties) fields.insert(property.first);
    }
    if (parts() == parts_before) require_no_features(layers);
    // A GeoPackage holds contours, rivers and borders as readily as roads, and nothing says which are which.
    if (road_layers.size() > 1 && options.layers.empty())
        fail("its layers {} would each give roads; pick those that are roads with --layers",
             printable(fmt::to_string(fmt::join(road_layers, ", "))));
}

void read_mesh(const RoadFile& file, const Frame& frame, const Settings& settings, const RoadOptions& options,
               std::optional<Engine> engine, Network& network) {
    const Tier& tier = find_tier(settings, options.tier);
    const Footprint style = styled_as({"mesh", "", folded(options.tier), tier}, Role::ground, tier.width);
    const Path& path = file.path;
    const auto surfaces = [&] {
        if (!is_gltf(path)) return parse_obj(file.contents, frame, style, options.groups);
        const auto beside = [&](const std::string& name) { return read_bytes(path.parent_path() / name); };
        return mesh_surfaces(parse_gltf(file.contents, frame, gltf_space(frame, engine), beside), frame,
                             style, options.groups);
    };
    for (Footprint& surface : within(path.string(), surfaces))
        network.meshes.push_back({std::move(surface), path.string()});
}

/// A misspelt field would otherwise give every road the default, silently.
void require_field(const std::string& field, const char* flag, const std::set<std::string>& fields) {
    if (!field.empty() && !fields.contains(folded(field)))
        fail("no road has the field {} that {} names, now or in the last bake; {}", in_quotes(field), flag,
             suggestion(folded(field), {fields.begin(), fields.end()}));
}

}  // namespace

std::vector<RoadFile> load_roads(const std::vector<Path>& paths) {
    return parallel_map(paths.size(), [&](size_t i) { return load_road_file(paths[i]); });
}

Network read_roads(std::vector<RoadFile> files, const Frame& frame, const Settings& settings,
                   const RoadOptions& options, std::optional<Engine> engine) {
    within("--tier", [&] { find_tier(settings, options.tier); });
    Network network;
    std::set<std::string> fields;
    std::string names;
    for (RoadFile& loaded : files) {
        const Path& path = loaded.path;
        names += (names.empty() ? "" : ", ") + path.string();
        if (is_mesh(path))
            read_mesh(loaded, frame, settings, options, engine, network);
        else
            within(path.string(), [&] { read_features(loaded, frame, settings, options, network, fields); });
    }
    within(names, [&] {
        if (!network.roads.empty()) {
            require_field(options.tier_field, "--tier-field", fields);
            require_field(options.width_field, "--width-field", fields);
        }
        require_on_map(network, frame);
    });
    return network;
}

}  // namespace pathground
