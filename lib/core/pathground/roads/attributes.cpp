#include "pathground/roads/attributes.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/roads/config.h"
#include "pathground/roads/osm.h"
#include "pathground/roads/tags.h"

namespace pathground {

namespace {

constexpr double lane_width = 3.5;
/// One lane of two, and room to pass a stopped car.
constexpr double one_way_share = 0.7;

/// Mappers write lists and guesses, such as "2;3" and "~4", which plain JSON may not.
bool is_vague(const Attributes& a, std::string_view text) {
    return a.file.is_plain &&
           (text.find_first_of(";~") != std::string_view::npos || trimmed(text).ends_with('+'));
}

std::optional<double> number_in(const Attributes& a, const Json& value, std::optional<double> unit) {
    if (!value.is_string())
        return value.is_number() ? std::optional(value.get<double>() * unit.value_or(1)) : std::nullopt;
    const auto& text = value.get_ref<const std::string&>();
    const bool names_unit =
        !parse_number(text) && text.find_first_not_of("0123456789.,+-~; ") != std::string::npos;
    const auto number = is_vague(a, text) || (names_unit && !unit) ? std::nullopt : parse_length(text);
    return number && !names_unit ? std::optional(*number * unit.value_or(1)) : number;
}

std::optional<double> first_number(const Attributes& a, const char* key) {
    if (a.feature.property(key) == nullptr) return std::nullopt;
    const std::string text = a.feature.text(key);
    const auto number = is_vague(a, text) ? std::nullopt : parse_first_number(text);
    if (!number) a.reject(key, "a number");
    return number;
}

/// The class that the feature names, if any.
std::optional<RoadClass> class_of(const Attributes& a) {
    const Feature& feature = a.feature;
    const auto& classes = a.settings.classes;
    if (const std::string name = folded(feature.text(folded(a.options.tier_field))); !name.empty()) {
        if (a.settings.tiers.contains(name)) return RoadClass{name};
        if (classes.contains(name)) return classes.at(name);
        fail("its {} is {}, which is neither a tier nor a class; add it to \"classes\" in the settings",
             printable(a.options.tier_field), in_quotes(name));
    }
    if (const std::string tier = feature.text("tier"); !tier.empty()) return RoadClass{folded(tier)};

    const bool is_line = feature.shape == Feature::Shape::lines;
    if (is_line && is_no_ground_road(feature)) return RoadClass{};
    const std::string highway = highway_of(feature);
    if (const auto found = classes.find(highway); found != classes.end()) return found->second;
    if (a.file.is_plain && !highway.empty()) a.reject("highway", "one of the settings' \"classes\"");
    const bool is_other_feature = is_from_osm(feature) || (a.has_osm_classes && !highway.empty());
    return is_other_feature && feature.shape != Feature::Shape::polygon ? std::optional(RoadClass{})
                                                                        : std::nullopt;
}

std::optional<double> implied_width(const Attributes& a, const RoadClass& road_class, const Tier& tier) {
    const auto is_usable = [](std::optional<double> width) { return width > 0 && width <= limits::width; };
    for (const char* key : {"width:carriageway", "est_width"}) {
        if (a.feature.property(key) == nullptr) continue;
        if (const auto width = parse_length(a.feature.text(key)); is_usable(width)) return width;
        a.reject(key, "a width");
    }
    if (const auto lanes = first_number(a, "lanes")) {
        // A cycleway's lanes are not a car's.
        if (is_usable(*lanes * lane_width)) return *lanes * std::min(lane_width, tier.width);
        a.reject("lanes", "a count of lanes");
    }
    const std::string highway = highway_of(a.feature);
    // These classes' widths are already those of one carriageway.
    if (is_one_way(a.feature) && highway != "motorway" && !highway.ends_with("_link")) {
        const double two_way = road_class.width > 0 ? road_class.width : tier.width;
        return std::max(std::min(two_way, lane_width), one_way_share * two_way);
    }
    return road_class.width > 0 ? std::optional(road_class.width) : std::nullopt;
}

std::optional<Json> override_for(const Attributes& a, const std::string& key) {
    const Json* value = a.feature.property(key);
    if (value == nullptr || key == "width") return std::nullopt;
    if (key == "material") {
        // OpenStreetMap's `material` is what a bridge or a flight of steps is made of.
        const bool is_ours = a.file.is_plain || a.feature.property("highway") == nullptr ||
                             a.settings.materials.contains(folded(as_text(*value)));
        return is_ours ? std::optional(*value) : std::nullopt;
    }
    const bool is_length = key == "shoulder" || key.ends_with("falloff") || key == "max_depth" ||
                           key == "headroom" || key == "max_offset";
    if (const auto number = number_in(a, *value, is_length ? std::optional(1.0) : std::nullopt))
        return Json(*number);
    a.reject(key, "a number");
    return std::nullopt;
}

}  // namespace

void Attributes::reject(std::string_view key, std::string_view wanted) const {
    if (file.is_plain) fail("{} is {}; give {}", printable(key), in_quotes(feature.text(key)), wanted);
    unread.emplace(key);
}

bool Attributes::flag(std::string_view key) const {
    const Json* value = feature.property(key);
    const auto result = value != nullptr ? as_flag(*value) : false;
    if (!result) reject(key, "true or false");
    return result.value_or(false);
}

Role Attributes::role() const {
    const auto is_set = [&](const char* key, std::optional<bool> (*read)(std::string_view)) {
        const auto result = feature.property(key) != nullptr ? read(feature.text(key)) : false;
        if (!result) reject(key, "true or false, for the whole road");
        return result.value_or(false);
    };
    const bool bridge = is_set("bridge", is_bridge), tunnel = is_set("tunnel", is_tunnel);
    if (bridge && tunnel) reject("tunnel", "either a bridge or a tunnel");
    if (bridge) return Role::bridge;
    return tunnel ? Role::tunnel : Role::ground;
}

std::optional<int> Attributes::layer() const {
    const auto number = first_number(*this, "layer");
    if (number && *number != floor_int(*number) && file.is_plain) reject("layer", "a whole number");
    return number ? std::optional(floor_int(*number)) : std::nullopt;
}

std::vector<double> Attributes::numbers(std::string_view key, size_t count,
                                        std::optional<double> unit) const {
    const Json* value = feature.property(key);
    if (value == nullptr) return {};
    if (!value->is_array()) {
        if (const auto number = number_in(*this, *value, unit)) return std::vector(count, *number);
        reject(key, "a number");
        return {};
    }
    if (value->size() != count)
        fail("{} has {} values for {} points; give one for each point, or a single number", key,
             value->size(), count);
    std::vector<double> result;
    for (const Json& element : *value) {
        result.push_back(number_in(*this, element, unit).value_or(unknown));
        if (!known(result.back()) && !is_empty_cell(as_text(element)))
            fail("{} holds {}; give numbers", key, in_quotes(as_text(element)));
    }
    return result;
}

std::vector<double> Attributes::sizes(std::string_view key, size_t count) const {
    std::vector<double> result = numbers(key, count, file.length_unit);
    for (const double size : result) {
        if (size < 0 || size > limits::width)
            fail("its {} is {:g} m; give one from 0 to {:g} m", printable(key), size, limits::width);
        if (file.length_unit < 1 && size > 0 && size < limits::narrowest_in_centimetres)
            fail("its {} is {:g} cm, since in Unreal's axes these are centimetres; give at least {:g} cm",
                 printable(key), size * 100, limits::narrowest_in_centimetres * 100);
    }
    return result;
}

std::string Attributes::width_key() const {
    const std::string field = folded(options.width_field);
    return !field.empty() && feature.property(field) != nullptr ? field : "width";
}

std::optional<Classification> classify(const Attributes& attributes) {
    const Feature& feature = attributes.feature;
    const std::optional<RoadClass> named = class_of(attributes);
    const RoadClass road_class = named.value_or(RoadClass{folded(attributes.options.tier)});
    if (road_class.tier.empty()) return std::nullopt;

    Tier tier = find_tier(attributes.settings, road_class.tier);
    int rank = rank_of(attributes.settings, tier);
    // A ramp has to reach the street at its foot, so the two are designed together.
    if (const auto street = attributes.settings.tiers.find("road");
        street != attributes.settings.tiers.end() && highway_of(feature).ends_with("_link"))
        rank = std::max(rank, rank_of(attributes.settings, street->second));
    override_tier(tier, [&](const std::string& key) {
        const auto found = road_class.numbers.find(key);
        return found != road_class.numbers.end() ? std::optional<Json>(found->second) : std::nullopt;
    });
    if (!road_class.material.empty()) tier.material = road_class.material;
    if (is_roundabout(feature)) tier.max_bank = 0;
    const auto width = implied_width(attributes, road_class, tier);
    tier.width = width.value_or(tier.width);
    const auto material = material_from_surface(feature.text("surface"));
    if (!material && feature.property("surface") != nullptr)
        attributes.reject("surface", "one such as asphalt or gravel, or a material");
    tier.material = material.value_or(tier.material);
    override_tier(tier, [&](const std::string& key) { return override_for(attributes, key); });
    return Classification{{feature.id, attributes.file.name, road_class.tier, tier}, rank, !named, !width};
}

}  // namespace pathground
