#include "pathground/history/manifest.h"

#include "pathground/core/error.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/history/bytes.h"
#include "pathground/roads/config.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value) {
        value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
    }
};

namespace pathground {

// NOLINTBEGIN(readability-identifier-naming): the macros' own names
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Window, col, row, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Affine, origin, x_axis, y_axis)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grid, cols, rows, cell)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, grid, texel_to_map, crs, in_degrees, height_unit, axes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, texel_to_map, crs, corner)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Storage, type, scale, offset, no_data, engine_slack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoadOptions, tier, tier_field, width_field, crs, groups, drape, z_no_data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartDigest, id, hash, at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warning, code, road, at, message, excess)
// NOLINTEND(readability-identifier-naming)

namespace {

/// Calls `visit(key, member)` for each member that is stored as it is.
template <class SomeManifest, class Visit>
void each_member(SomeManifest& manifest, Visit&& visit) {
    visit("bake", manifest.bake);
    visit("recipe", manifest.recipe);
    visit("in_place", manifest.in_place);
    visit("window", manifest.window);
    visit("frame", manifest.frame);
    visit("storage", manifest.storage);
    visit("original", manifest.original);
    visit("original_is_half", manifest.original_is_half);
    visit("road_options", manifest.road_options);
    visit("parts", manifest.parts);
    visit("warnings", manifest.warnings);
}

bool is_sound(const Manifest& m) {
    const auto is_side = [](int texels) { return texels >= 0 && texels <= limits::map_side; };
    const MapOptions& options = m.map_options;
    return is_side(m.window.col) && is_side(m.window.row) && is_side(m.window.width) &&
           is_side(m.window.height) && is_side(m.frame.grid.cols) && is_side(m.frame.grid.rows) &&
           m.frame.grid.cell.x > 0 && m.frame.grid.cell.y > 0 && m.storage.type <= SampleType::float64 &&
           m.original.type <= SampleType::float64 && m.original.scale > 0 &&
           options.engine <= Engine::terrain3d && options.axes <= Axes::unreal;
}

}  // namespace

std::string manifest_text(const Manifest& manifest) {
    Json json{{"settings", Json::parse(config_text(manifest.settings))}};
    each_member(manifest, [&](const char* key, const auto& value) { json[key] = value; });
    each_map_option(
        [&](const char* key, auto member) { json["map_options"][key] = manifest.map_options.*member; });
    return to_text(json);
}

Manifest parse_manifest(std::string_view text) {
    Manifest manifest;
    try {
        const Json json = parse_json(text);
        manifest.settings = settings_from_json(json.at("settings"));
        each_member(manifest, [&](const char* key, auto& value) { json.at(key).get_to(value); });
        each_map_option([&](const char* key, auto member) {
            json.at("map_options").value(key, Json()).get_to(manifest.map_options.*member);
        });
    } catch (const Json::exception&) {
        fail_damaged();
    }
    if (!is_sound(manifest)) fail_damaged();
    return manifest;
}

}  // namespace pathground
