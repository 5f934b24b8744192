#include "pathground/roads/config.h"

#include <charconv>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

const Json& require_object(const Json& value) {
    if (!value.is_object()) fail("{} is not an object; write {{\"key\": value}}", in_quotes(as_text(value)));
    return value;
}

Color parse_color(const Json& value) {
    const std::string text = folded(as_text(value));
    unsigned rgb = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], &text[7], rgb, 16).ptr != &text[7])
        fail("the color {} is not of the form \"#rrggbb\"", in_quotes(text));
    return {static_cast<uint8_t>(rgb >> 16U), static_cast<uint8_t>(rgb >> 8U), static_cast<uint8_t>(rgb)};
}

std::string color_text(Color color) {
    return fmt::format("#{:02x}{:02x}{:02x}", color[0], color[1], color[2]);
}

/// Calls `read(name, value)` for each member of the object under `key`.
void each_entry(const Json& config, const char* key,
                const std::function<void(const std::string&, const Json&)>& read) {
    const Json* entries = member(config, key);
    if (entries == nullptr) return;
    within(key, [&] {
        for (const auto& entry : require_object(*entries).items()) {
            const std::string name = folded(entry.key());
            const Json* value = member(*entries, name);
            within(in_quotes(name), [&] { read(name, value != nullptr ? *value : Json()); });
        }
    });
}

/// That of the narrowest tier of roads that is as wide.
double priority_for_width(double width) {
    for (const char* name : {"trail", "rugged", "road"})
        if (width <= usual_tier(name).width) return usual_tier(name).priority;
    return usual_tier("highway").priority;
}

/// A tier as it is before its own settings are read.
Tier starting_tier(const Settings& settings, const std::string& name) {
    Tier tier = usual_tier(name);
    if (!tier.river) tier.headroom = settings.headroom;
    tier.sea_level = settings.sea_level;
    return tier;
}

void read_tier(Settings& settings, const std::string& name, const Json& values) {
    if (values.is_null()) return;
    require_known_keys(require_object(values), tier_keys());
    const auto [entry, is_new] = settings.tiers.try_emplace(name, starting_tier(settings, name));
    Tier& tier = entry->second;
    const auto before = settings_of(tier);
    override_tier(tier, values);
    if (is_new && member(values, "priority") == nullptr) tier.priority = priority_for_width(tier.width);
    // What the user changes in a tier holds for all its roads, and not just those that no default class
    // covers.
    const auto after = settings_of(tier);
    for (const std::string& key : tier_keys())
        for (auto& road_class : settings.classes)
            if (road_class.second.tier == name && after[key] != before[key])
                road_class.second.settings.erase(key);
}

RoadClass read_class(const Settings& settings, RoadClass result, const Json& value) {
    if (!value.is_object()) {
        result = {value.is_null() || value == false ? "skip" : folded(as_text(value))};
    } else if (const Json* tier = member(value, "tier");
               tier != nullptr && folded(as_text(*tier)) != result.tier) {
        result = {folded(as_text(*tier)), result.width};
    }
    if (result.tier == "skip") return {};
    Tier given = find_tier(settings, result.tier);
    if (!value.is_object()) return result;

    std::vector<std::string> keys = tier_keys();
    keys.emplace_back("tier");
    require_known_keys(value, keys);
    override_tier(given, value);
    const auto values = settings_of(given);
    for (const std::string& key : tier_keys())
        if (key != "width" && member(value, key) != nullptr) result.settings[key] = values[key].dump();
    if (const Json* width = member(value, "width"))
        result.width = require_number(*width, "width", 0, limits::width);
    return result;
}

/// A tag's class is found whatever spaces stand round its "=".
std::string class_name(const std::string& name) {
    const std::vector<std::string_view> words = split(name, "=");
    return words.size() == 2 ? fmt::format("{}={}", words[0], words[1]) : name;
}

std::vector<PaletteStop> read_palette(const Json& stops) {
    if (!stops.is_array()) fail(R"(give a list such as [{{"height": 0, "color": "#4a7a3c"}}])");
    std::vector<PaletteStop> palette;
    for (const Json& stop : stops) {
        require_known_keys(require_object(stop), {"height", "color"});
        const Json *height = member(stop, "height"), *color = member(stop, "color");
        if (height == nullptr || color == nullptr) fail("each entry needs a height and a color");
        palette.push_back({require_number(*height, "height", -1e9, 1e9), parse_color(*color)});
    }
    std::stable_sort(palette.begin(), palette.end(), [](auto a, auto b) { return a.height < b.height; });
    return palette;
}

}  // namespace

Settings settings_from_json(const Json& config) {
    require_known_keys(require_object(config), {"bed", "headroom", "sea_level", "tiers", "classes",
                                                "materials", "palette", "palette_band"});
    Settings settings = default_settings();
    const auto read_number = [&](const char* key, double& number, double highest) {
        if (const Json* value = member(config, key)) number = require_number(*value, key, 0, highest);
    };
    read_number("bed", settings.bed, limits::bed);
    read_number("headroom", settings.headroom, 1000);
    if (member(config, "palette_band") != nullptr)
        read_number("palette_band", settings.palette_band.emplace(), 1e6);
    if (const Json* level = member(config, "sea_level")) {
        Tier any;
        override_tier(any, Json{{"sea_level", *level}});
        settings.sea_level = any.sea_level;
    }
    for (auto& entry : settings.tiers) entry.second = starting_tier(settings, entry.first);
    each_entry(config, "tiers",
               [&](const auto& name, const Json& value) { read_tier(settings, name, value); });
    each_entry(config, "classes", [&](const auto& name, const Json& value) {
        RoadClass& entry = settings.classes[class_name(name)];
        if (entry.tier.empty()) entry.tier = "road";
        entry = read_class(settings, entry, value);
    });
    each_entry(config, "materials", [&](const auto& name, const Json& value) {
        if (!value.is_null()) settings.materials[material_name(name)] = parse_color(value);
    });
    if (const Json* palette = member(config, "palette"))
        settings.palette = within("palette", [&] { return read_palette(*palette); });
    return settings;
}

Settings parse_settings(std::string_view json) {
    require_no_repeated_keys(json);
    return settings_from_json(parse_json(json));
}

std::string config_text(const Settings& settings) {
    using Ordered = nlohmann::ordered_json;
    const auto or_null = [](std::optional<double> number) { return number ? Ordered(*number) : Ordered(); };
    Ordered config{
        {"bed", settings.bed}, {"headroom", settings.headroom}, {"sea_level", or_null(settings.sea_level)}};
    for (const auto& [name, tier] : settings.tiers) {
        Ordered& values = config["tiers"][name] = settings_of(tier);
        // These are left out where they follow the top level, so that changing that still changes them.
        if (tier.headroom == settings.headroom && !usual_tier(name).river) values.erase("headroom");
        if (tier.sea_level == settings.sea_level) values.erase("sea_level");
    }
    for (const auto& [name, value] : settings.classes) {
        Ordered& entry = config["classes"][name];
        entry = value.tier.empty() ? Ordered("skip") : Ordered{{"tier", value.tier}, {"width", value.width}};
        for (const auto& [key, text] : value.settings) entry[key] = Ordered::parse(text);
        // An object would keep the settings of the default class.
        if (entry.size() == 2 && value.width == 0) entry = value.tier;
    }
    for (const auto& [name, color] : settings.materials) config["materials"][name] = color_text(color);
    config["palette"] = Ordered::array();
    for (const PaletteStop& stop : settings.palette)
        config["palette"].push_back({{"height", stop.height}, {"color", color_text(stop.color)}});
    config["palette_band"] = or_null(settings.palette_band);
    return config.dump(2) + "\n";
}

}  // namespace pathground
