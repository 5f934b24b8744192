#include "pathground/bake/inherited.h"

#include "pathground/core/json.h"
#include "pathground/roads/config.h"

namespace pathground {
namespace {

void add_map_flags(const Interpretation& how, Json& flags) {
    const auto add = [&](const char* key, const auto& value) {
        if (value) flags[key] = *value;
    };
    add("size", how.size);
    add("cell", how.cell);
    add("height-range", how.height_range);
    add("flip-y", how.flip_y);
    add("z-scale", how.z_scale);
    add("abutting", how.abutting);
    add("crs", how.crs);
    if (how.big_endian.value_or(false)) flags["byte-order"] = "big";
    if (how.center) flags["center"] = {how.center->x, how.center->y};
    if (how.engine) flags["engine"] = name_of(*how.engine);
    const Axes axes = how.axes.value_or(Axes::map);
    if (axes != Axes::map)
        flags["axes"] = axes == Axes::unity ? "unity" : axes == Axes::godot ? "godot" : "unreal";
    if (how.origin) {
        const Vec3 p = *how.origin * user_units(axes);
        flags["origin"] = {p.x, is_y_up(axes) ? p.z : p.y, is_y_up(axes) ? p.y : p.z};
    }
    if (how.height_unit)
        flags["height-unit"] = *how.height_unit == 1 ? "m" : *how.height_unit == 0.3048 ? "ft" : "us-ft";
}

}  // namespace

std::string inherited_flags(const BakeRequest& request, const MapStore& input, const Recipe& recipe) {
    Json flags = Json::object();
    if (input.first_history() == nullptr) return to_text(flags);
    add_map_flags(input.maps()[0].info.how, flags);
    each_road_flag([&](const char* flag, auto member) {
        if (recipe.road_options.*member != RoadOptions{}.*member)
            flags[flag + 2] = recipe.road_options.*member;
    });
    if (recipe.keep_type) flags["keep-type"] = true;
    const std::string settings = config_text(recipe.settings);
    if (!request.overrides.settings && !recipe.remembered.empty() &&
        settings != config_text(default_settings()))
        flags["config"] = parse_json(settings);
    return to_text(flags);
}

}  // namespace pathground
