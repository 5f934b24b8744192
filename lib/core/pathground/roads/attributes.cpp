#include "pathground/roads/attributes.h"

#include "pathground/core/error.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/roads/config.h"
#include "pathground/roads/tags.h"

namespace pathground {
namespace {

constexpr double lane_width = 3.5;

std::optional<double> lenient_number(const Json& value) {
    return value.is_string() ? parse_length(value.get_ref<const std::string&>()) : as_number(value);
}

bool is_other_map_feature(const Attributes& a) {
    const auto has = [&](const char* key) { return a.feature.property(key) != nullptr; };
    if (has("highway")) return as_flag(a.feature.text("area")).value_or(false);
    const auto others = {"waterway", "railway",  "barrier",  "aerialway",
                         "power",    "building", "boundary", "natural"};
    return a.file.is_osm || std::any_of(others.begin(), others.end(), has);
}

/// The class that the feature names, if any.
std::optional<RoadClass> class_of(const Attributes& a) {
    if (const std::string tier = a.feature.text("tier"); !tier.empty() && a.options.tier_field.empty())
        return RoadClass{folded(tier)};
    const auto& classes = a.settings.classes;
    if (const std::string name = folded(a.feature.text(folded(a.options.tier_field))); !name.empty()) {
        if (a.settings.tiers.contains(name)) return RoadClass{name};
        if (classes.contains(name)) return classes.at(name);
        fail("its {} is {}, which is neither a tier nor a class; add it to \"classes\" in a --config file",
             printable(a.options.tier_field), in_quotes(name));
    }
    if (const std::string tier = a.feature.text("tier"); !tier.empty()) return RoadClass{folded(tier)};
    if (a.feature.shape == Feature::Shape::lines && is_other_map_feature(a)) return RoadClass{};
    const auto found = classes.find(folded(a.feature.text("highway")));
    return found != classes.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<double> implied_width(const Feature& feature, const RoadClass& road_class, const Tier& tier) {
    const auto is_usable = [](std::optional<double> width) { return width > 0 && width <= limits::width; };
    for (const char* key : {"width:carriageway", "est_width"})
        if (const auto width = parse_length(feature.text(key)); is_usable(width)) return width;
    // A cycleway's lanes are not a car's.
    const auto lanes = parse_first_number(feature.text("lanes"));
    if (lanes && is_usable(*lanes * lane_width)) return *lanes * std::min(lane_width, tier.width);
    return road_class.width > 0 ? std::optional(road_class.width) : std::nullopt;
}

std::optional<Json> override_for(const Attributes& a, const std::string& key) {
    const Json* value = a.feature.property(key);
    if (value == nullptr || key == "width") return std::nullopt;
    if (key == "material") {
        // OpenStreetMap's `material` is what a bridge or a flight of steps is made of.
        const bool is_ours = a.feature.property("highway") == nullptr ||
                             a.settings.materials.contains(folded(as_text(*value)));
        return is_ours ? std::optional(*value) : std::nullopt;
    }
    if (const auto number = lenient_number(*value)) return Json(*number);
    return a.file.is_plain ? std::optional(*value) : std::nullopt;
}

}  // namespace

bool Attributes::flag(std::string_view key) const {
    const Json* value = feature.property(key);
    const auto result = value != nullptr ? as_flag(*value) : false;
    if (!result && file.is_plain) fail("{} is {}; give true or false", key, in_quotes(feature.text(key)));
    return result.value_or(false);
}

std::vector<double> Attributes::numbers(std::string_view key, size_t count) const {
    const Json* value = feature.property(key);
    if (value == nullptr) return {};
    if (!value->is_array()) {
        if (const auto number = lenient_number(*value)) return std::vector(count, *number);
        if (!file.is_plain) return {};
        fail("{} is {}; give a number", key, in_quotes(as_text(*value)));
    }
    if (value->size() != count)
        fail("{} has {} values for {} points; give one for each point, or a single number", key,
             value->size(), count);
    std::vector<double> result;
    for (const Json& element : *value) {
        result.push_back(lenient_number(element).value_or(unknown));
        if (!known(result.back()) && !element.is_null())
            fail("{} holds {}; give numbers", key, in_quotes(as_text(element)));
    }
    return result;
}

std::vector<double> Attributes::sizes(std::string_view key, size_t count) const {
    // Unreal's editor gives centimetres, but settings are metres. No road is under 50 cm or over 50 m wide.
    constexpr double least_in_small_units = 50;
    std::vector<double> result = numbers(key, count);
    for (double& size : result) {
        if (size >= least_in_small_units) size *= file.length_unit;
        if (size < 0 || size > limits::width)
            fail("its {} is {:g} m; give one from 0 to {:g} m", printable(key), size, limits::width);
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
    const int rank = rank_of(attributes.settings, tier);
    const auto width = implied_width(feature, road_class, tier);
    tier.width = width.value_or(tier.width);
    tier.material = material_from_surface(feature.text("surface")).value_or(tier.material);
    override_tier(tier, [&](const std::string& key) { return override_for(attributes, key); });
    return Classification{{feature.id, attributes.file.name, road_class.tier, tier}, rank, !named, !width};
}

}  // namespace pathground
