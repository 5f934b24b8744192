#include "pathground/raster/interpretation.h"

#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/core/limits.h"
#include "pathground/history/bytes.h"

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Affine, origin, x_axis, y_axis)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, texel_to_map, crs, corner)
// NOLINTEND(readability-identifier-naming)

namespace {

/// Calls `visit(key, asked, applied)` for the members of each flag that applies just as it is given.
template <class Visit>
void each_plain_flag(Visit&& visit) {
    visit("size", &MapFlags::size, &Interpretation::size);
    visit("cell", &MapFlags::cell, &Interpretation::cell);
    visit("height_range", &MapFlags::height_range, &Interpretation::height_range);
    visit("big_endian", &MapFlags::big_endian, &Interpretation::big_endian);
    visit("flip_y", &MapFlags::flip_y, &Interpretation::flip_y);
    visit("engine", &MapFlags::engine, &Interpretation::engine);
    visit("z_scale", &MapFlags::z_scale, &Interpretation::z_scale);
    visit("axes", &MapFlags::axes, &Interpretation::axes);
    visit("height_unit", &MapFlags::height_unit, &Interpretation::height_unit);
    visit("abutting", &MapFlags::abutting, &Interpretation::abutting);
    visit("encoding", &MapFlags::encoding, &Interpretation::encoding);
    visit("center", &MapFlags::center, &Interpretation::center);
    visit("crs", &MapFlags::crs, &Interpretation::crs);
}

template <class How, class Visit>
void each_remembered(How& how, Visit&& visit) {
    each_plain_flag([&](const char* key, auto, auto member) { visit(key, how.*member); });
    visit("origin", how.origin);
    visit("placement", how.placement);
    visit("is_in_metres", how.is_in_metres);
}

/// Two numbers are the two level axes, whatever the engine calls them.
Vec3 origin_from(const std::vector<double>& numbers, Axes axes) {
    if (numbers.size() < 2 || numbers.size() > 3) fail("--origin: give two or three numbers");
    Vec3 origin{numbers[0], numbers[1], numbers.size() > 2 ? numbers[2] : 0};
    if (numbers.size() == 2 && is_y_up(axes)) std::swap(origin.y, origin.z);
    if (length(origin) > limits::coordinate)
        fail("--origin: give a place within {:g} of 0", limits::coordinate);
    return user_to_map(axes, origin);
}

}  // namespace

Interpretation interpret_flags(const MapFlags& given, Interpretation remembered) {
    Interpretation how = std::move(remembered);
    if (given.cell || !given.origin.empty() || given.flip_y || given.center || given.crs)
        how.placement.reset();
    if (given.height_range) how.z_scale.reset();
    each_plain_flag([&](const char*, auto asked, auto applied) {
        if (given.*asked) how.*applied = given.*asked;
    });
    if (!given.origin.empty()) how.origin = origin_from(given.origin, how.axes.value_or(Axes::map));
    return how;
}

Interpretation without_flags(const Interpretation& remembered, bool keeps_range) {
    Interpretation how{.size = remembered.size, .is_in_metres = remembered.is_in_metres};
    if (keeps_range) how.height_range = remembered.height_range;
    if (remembered.is_in_metres) how.height_unit = remembered.height_unit;
    if (remembered.placement && remembered.placement->is_georeferenced())
        how.placement = remembered.placement;
    return how;
}

std::string interpretation_text(const Interpretation& how) {
    Json json = Json::object();
    each_remembered(how, [&](const char* key, const auto& value) {
        if (value) json[key] = value;
    });
    return to_text(json);
}

Interpretation parse_interpretation(std::string_view text) {
    Interpretation how;
    try {
        const Json json = parse_json(text);
        each_remembered(how, [&](const char* key, auto& value) { json.value(key, Json()).get_to(value); });
    } catch (const Json::exception&) {
        fail_damaged();
    }
    if (how.engine > Engine::terrain3d || how.axes > Axes::unreal || how.encoding > Encoding::terrarium)
        fail_damaged();
    return how;
}

std::optional<Engine> engine_of(const Interpretation& how) {
    switch (how.axes.value_or(Axes::map)) {
        case Axes::unity: return Engine::unity;
        case Axes::godot: return Engine::terrain3d;
        case Axes::unreal: return Engine::unreal;
        default: return how.engine;
    }
}

}  // namespace pathground
