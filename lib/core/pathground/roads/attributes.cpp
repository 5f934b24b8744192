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

using Class = Classes::Entry;

/// A frozen design gives every setting, and so needs no tier of its name.
bool gives_every_setting(const Attributes& a) {
    static const auto settings = settings_of(Tier{});
    return a.file.is_plain &&
           std::all_of(tier_settings().begin(), tier_settings().end(), [&](const TierKey& key) {
               return key.name == "width" || settings[key.name].is_null() ||
                      a.feature.property(key.name) != nullptr;
           });
}

Class class_of_tier(const Attributes& a, const std::string& name) {
    const bool stands_alone = !a.settings.tiers.contains(name) && gives_every_setting(a);
    return {name, 0, stands_alone ? Tier{} : find_tier(a.settings, name)};
}

/// The class that the feature names, if any.
std::optional<Class> class_of(const Attributes& a) {
    const Feature& feature = a.feature;
    const auto& classes = a.classes.by_name;
    if (const std::string name = folded(feature.text(folded(a.options.tier_field))); !name.empty()) {
        if (a.settings.tiers.contains(name)) return class_of_tier(a, name);
        if (classes.contains(name)) return classes.at(name);
        fail("its {} is {}, which is neither a tier nor a class; add it to \"classes\" in the settings",
             printable(a.options.tier_field), in_quotes(name));
    }
    if (const std::string tier = feature.text("tier"); !tier.empty()) return class_of_tier(a, folded(tier));
    for (const std::string& tag : a.classes.tags)
        if (const auto found = classes.find(tag + "=" + folded(feature.text(tag))); found != classes.end())
            return found->second;

    const bool is_line = feature.shape == Feature::Shape::lines;
    if (is_line && is_no_ground_road(feature)) return Class{};
    const std::string highway = highway_of(feature);
    if (const auto found = classes.find(highway); found != classes.end()) return found->second;
    if (a.file.is_plain && !highway.empty()) a.reject("highway", "one of the settings' \"classes\"");
    const bool is_other_feature = is_from_osm(feature) || (a.has_osm_classes && !highway.empty());
    return is_other_feature && feature.shape != Feature::Shape::polygon ? std::optional(Class{})
                                                                        : std::nullopt;
}

std::optional<double> implied_width(const Attributes& a, const Class& road_class) {
    const Tier& tier = road_class.tier;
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

bool is_setting(const std::string& key, const Json& value) {
    try {
        Tier any;
        override_tier(any, Json{{key, value}});
        return true;
    } catch (const Error&) {
        return false;
    }
}

bool is_by_point(const Attributes& a, const Json& value) {
    const bool is_road =
        a.feature.shape == Feature::Shape::lines || a.feature.shape == Feature::Shape::sections;
    return is_road && value.is_array() && value.size() == a.feature.count_of_points();
}

/// A setting's value on a feature, or at one of its points if it is a list. Widths are read with the points.
std::optional<Json> override_for(const Attributes& a, const std::string& key, std::optional<size_t> point) {
    const Json* value = a.feature.property(key);
    if (value == nullptr || key == "width") return std::nullopt;
    if (key == "material") {
        // OpenStreetMap's `material` is what a bridge or a flight of steps is made of.
        const bool is_ours = a.file.is_plain || a.feature.property("highway") == nullptr ||
                             a.settings.materials.contains(folded(as_text(*value)));
        return is_ours ? std::optional(*value) : std::nullopt;
    }
    const auto is_key = [&](const TierKey& setting) { return setting.name == key; };
    const TierKey::Kind kind = std::find_if(tier_settings().begin(), tier_settings().end(), is_key)->kind;
    if (kind == TierKey::Kind::other) {
        if (a.file.is_plain || is_setting(key, *value)) return *value;
        a.unread.emplace(key);
        return std::nullopt;
    }

    if (is_by_point(a, *value)) {
        if (!point || is_empty_cell(as_text((*value)[*point]))) return std::nullopt;
        value = &(*value)[*point];
    }
    if (const auto number =
            number_in(a, *value, kind == TierKey::Kind::length ? std::optional(1.0) : std::nullopt))
        return Json(*number);
    a.reject(key, "a number, or on a road one for each point");
    return std::nullopt;
}

/// Whether any setting is given for each point.
bool has_settings_by_point(const Attributes& a) {
    return std::any_of(tier_settings().begin(), tier_settings().end(), [&](const TierKey& key) {
        const Json* value = a.feature.property(key.name);
        return value != nullptr && key.kind != TierKey::Kind::other && key.name != "width" &&
               is_by_point(a, *value);
    });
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

std::vector<Role> Attributes::roles(size_t count) const {
    std::vector<Role> result{Role::ground};
    for (const auto& [key, role, read] :
         {std::tuple("bridge", Role::bridge, &is_bridge), std::tuple("tunnel", Role::tunnel, &is_tunnel)}) {
        const Json* value = feature.property(key);
        if (value == nullptr) continue;
        // The last point starts no stretch, so a list may leave it out.
        if (value->is_array() && value->size() + 1 != count && value->size() != count) {
            reject(key, fmt::format("true or false, or one of those for each of its {} points", count));
            continue;
        }
        if (value->is_array()) result.resize(count, result[0]);
        for (size_t i = 0; i < result.size(); ++i) {
            const std::string text = !value->is_array()  ? feature.text(key)
                                     : i < value->size() ? as_text((*value)[i])
                                                         : "";
            const std::optional<bool> is_set = is_empty_cell(text) ? false : read(text);
            if (!is_set) reject(key, "true or false, or one of those for each point");
            if (!is_set.value_or(false)) continue;
            if (result[i] == Role::ground)
                result[i] = role;
            else
                reject(key, "either a bridge or a tunnel");
        }
    }
    return result;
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

Classes::Classes(const Settings& settings) {
    for (const auto& [name, road_class] : settings.classes) {
        Entry& entry = by_name[name] = {road_class.tier, road_class.width};
        if (const size_t sign = name.find('='); sign != std::string::npos) tags.insert(name.substr(0, sign));
        if (road_class.tier.empty()) continue;
        entry.tier = find_tier(settings, road_class.tier);
        Json values = Json::object();
        for (const auto& [key, text] : road_class.settings) values[key] = parse_json(text);
        override_tier(entry.tier, values);
    }
}

std::optional<Classification> classify(const Attributes& attributes) {
    const Feature& feature = attributes.feature;
    const std::optional<Class> named = class_of(attributes);
    const Class road_class = named ? *named : class_of_tier(attributes, folded(attributes.options.tier));
    if (road_class.tier_name.empty()) return std::nullopt;

    Tier tier = road_class.tier;
    if (is_roundabout(feature)) tier.max_bank = 0;
    const auto width = implied_width(attributes, road_class);
    tier.width = width.value_or(tier.width);
    const auto material = material_from_surface(feature.text("surface"));
    if (!material && feature.property("surface") != nullptr)
        attributes.reject("surface", "one such as asphalt or gravel, or a material");
    tier.material = material.value_or(tier.material);

    const auto tier_at = [&](std::optional<size_t> point) {
        Tier own = tier;
        override_tier(own, [&](const std::string& key) { return override_for(attributes, key, point); });
        return own;
    };
    Classification result{
        {feature.id, attributes.file.name, road_class.tier_name, tier_at({})}, {}, !named, !width};
    if (has_settings_by_point(attributes))
        for (size_t i = 0; i < feature.count_of_points(); ++i) result.tiers.push_back(tier_at(i));
    return result;
}

}  // namespace pathground
