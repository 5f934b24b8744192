#include "pathground/roads/config.h"

#include <charconv>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

/// Calls `visit(key, value, lowest, highest)` for each number in a tier.
template <class SomeTier, class Visit>
void each_number(SomeTier& tier, Visit&& visit) {
    visit("width", tier.width, 0, limits::width);
    visit("shoulder", tier.earthworks.shoulder, 0, limits::width);
    visit("falloff", tier.earthworks.falloff, 0, limits::width);
    visit("max_falloff", tier.earthworks.max_falloff, 0, 4 * limits::width);
    visit("cut_slope", tier.earthworks.cut_slope, 0.001, 1000);
    visit("fill_slope", tier.earthworks.fill_slope, 0.001, 1000);
    visit("smoothing", tier.smoothing, 0, 1);
    visit("max_grade", tier.max_grade, 0, 1000);
    visit("max_depth", tier.max_depth, 0, 100'000);
    visit("max_bank", tier.max_bank, 0, limits::bank);
    visit("headroom", tier.headroom, 0, 1000);
    visit("speed", tier.speed, 0, 1000);
    visit("max_offset", tier.max_offset, 0, limits::width);
}

const Json& require_object(const Json& value) {
    if (!value.is_object()) fail("{} is not an object; write {{\"key\": value}}", in_quotes(as_text(value)));
    return value;
}

/// Materials name masks, and so files.
std::string material_name(std::string_view text) {
    std::string name = folded(text);
    const bool is_plain =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    if (!is_plain || name.empty() || name.size() > 40 || name == "shoulder" || name == "cut" ||
        name == "fill")
        fail(
            "the material {} cannot name a mask; use up to 40 letters, digits, - and _, and not shoulder, "
            "cut or fill",
            in_quotes(text));
    return name;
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

void override_from(const Json& values, Tier& tier) {
    override_tier(tier, [&](const std::string& key) -> std::optional<Json> {
        const Json* value = member(values, key);
        return value != nullptr ? std::optional(*value) : std::nullopt;
    });
}

std::map<std::string, double> numbers_of(const Tier& tier) {
    std::map<std::string, double> numbers;
    each_number(tier, [&](const char* key, double value, double, double) { numbers[key] = value; });
    return numbers;
}

void read_tier(Settings& settings, const std::string& name, const Json& values) {
    if (values.is_null()) return;
    require_known_keys(require_object(values), tier_keys());
    Tier fresh;
    fresh.headroom = settings.headroom;
    Tier& tier = settings.tiers.try_emplace(name, fresh).first->second;
    const std::map<std::string, double> before = numbers_of(tier);
    override_from(values, tier);
    // What the user changes in a tier holds for all its roads, and not just those that no default class
    // covers.
    for (const auto& [key, value] : numbers_of(tier))
        for (auto& entry : settings.classes)
            if (entry.second.tier == name && known(value) && value != before.at(key))
                entry.second.numbers.erase(key);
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
    override_from(value, given);
    for (const auto& [key, number] : numbers_of(given))
        if (key != "width" && member(value, key) != nullptr) result.numbers[key] = number;
    if (const Json* width = member(value, "width"))
        result.width = require_number(*width, "width", 0, limits::width);
    if (member(value, "material") != nullptr) result.material = given.material;
    return result;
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

std::vector<std::string> tier_keys() {
    std::vector<std::string> keys;
    const Tier tier;
    each_number(tier, [&](const char* key, double, double, double) { keys.emplace_back(key); });
    keys.emplace_back("material");
    return keys;
}

void override_tier(Tier& tier, const std::function<std::optional<Json>(const std::string&)>& value_of) {
    const Tier before = tier;
    each_number(tier, [&](const char* key, double& number, double lowest, double highest) {
        if (const auto value = value_of(key)) number = require_number(*value, key, lowest, highest);
    });
    if (tier.width == 0) tier.width = before.width;
    if (!value_of("max_falloff") && before.earthworks.max_falloff == 4 * before.earthworks.falloff)
        tier.earthworks.max_falloff = 4 * tier.earthworks.falloff;
    if (const auto material = value_of("material")) tier.material = material_name(as_text(*material));
}

void require_known_keys(const Json& object, const std::vector<std::string>& keys) {
    for (const auto& entry : object.items()) {
        const std::string key = folded(entry.key());
        if (key != "$schema" && std::find(keys.begin(), keys.end(), key) == keys.end())
            fail("there is no key {}; {}", in_quotes(entry.key()), suggestion(key, keys));
    }
}

Settings settings_from_json(const Json& config) {
    require_known_keys(require_object(config),
                       {"bed", "headroom", "tiers", "classes", "materials", "palette", "palette_band"});
    Settings settings = default_settings();
    const auto read_number = [&](const char* key, double& number, double highest) {
        if (const Json* value = member(config, key)) number = require_number(*value, key, 0, highest);
    };
    read_number("bed", settings.bed, limits::bed);
    read_number("headroom", settings.headroom, 1000);
    if (member(config, "palette_band") != nullptr)
        read_number("palette_band", settings.palette_band.emplace(), 1e6);
    for (auto& entry : settings.tiers) entry.second.headroom = settings.headroom;
    each_entry(config, "tiers",
               [&](const auto& name, const Json& value) { read_tier(settings, name, value); });
    each_entry(config, "classes", [&](const auto& name, const Json& value) {
        RoadClass& entry = settings.classes[name];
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

void require_sound(const Tier& tier) {
    each_number(tier, [](const char* key, double value, double lowest, double highest) {
        if ((!known(value) && std::string_view(key) != "max_offset") || value < lowest || value > highest)
            fail("its {} is {}; give a number from {} to {}", key, value, lowest, highest);
    });
}

std::string config_text(const Settings& settings) {
    using Ordered = nlohmann::ordered_json;
    Ordered config{{"bed", settings.bed}, {"headroom", settings.headroom}};
    for (const auto& entry : settings.tiers) {
        Ordered& tier = config["tiers"][entry.first];
        each_number(entry.second, [&](const char* key, double value, double, double) { tier[key] = value; });
        if (entry.second.headroom == settings.headroom) tier.erase("headroom");
        tier["material"] = entry.second.material;
    }
    for (const auto& [name, value] : settings.classes) {
        Ordered& entry = config["classes"][name];
        entry = value.tier.empty() ? Ordered("skip") : Ordered{{"tier", value.tier}, {"width", value.width}};
        for (const auto& [key, number] : value.numbers) entry[key] = number;
        if (!value.material.empty()) entry["material"] = value.material;
        // An object would keep the settings of the default class.
        if (entry.size() == 2 && value.width == 0) entry = value.tier;
    }
    for (const auto& [name, color] : settings.materials) config["materials"][name] = color_text(color);
    config["palette"] = Ordered::array();
    for (const PaletteStop& stop : settings.palette)
        config["palette"].push_back({{"height", stop.height}, {"color", color_text(stop.color)}});
    config["palette_band"] = settings.palette_band ? Ordered(*settings.palette_band) : Ordered();
    return config.dump(2) + "\n";
}

}  // namespace pathground
