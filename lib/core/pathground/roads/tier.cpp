#include "pathground/roads/tier.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

using Kind = TierKey::Kind;

/// Metres, across or up.
constexpr double widest_strip = 100;

struct Rule {
    const char* key;
    Kind kind = Kind::other;
    double lowest = 0, highest = 0;
};

/// Calls `visit(rule, value...)` for each setting, with its value in each of the tiers.
template <class Visit, class... Tiers>
void each_setting(const Visit& visit, Tiers&... tier) {
    visit({"width", Kind::length, 0, limits::width}, tier.width...);
    visit({"shoulder", Kind::length, 0, limits::width}, tier.earthworks.shoulder...);
    visit({"falloff", Kind::length, 0, limits::width}, tier.earthworks.falloff...);
    visit({"max_falloff", Kind::length, 0, 4 * limits::width}, tier.earthworks.max_falloff...);
    visit({"cut_slope", Kind::number, 0.001, 1000}, tier.earthworks.cut_slope...);
    visit({"fill_slope", Kind::number, 0.001, 1000}, tier.earthworks.fill_slope...);
    visit({"smoothing", Kind::number, 0, 1}, tier.smoothing...);
    visit({"max_grade", Kind::number, 0, 1000}, tier.max_grade...);
    visit({"max_depth", Kind::length, 0, 100'000}, tier.max_depth...);
    visit({"max_bank", Kind::number, 0, limits::bank}, tier.max_bank...);
    visit({"headroom", Kind::length, 0, 1000}, tier.headroom...);
    visit({"speed", Kind::number, 0, 1000}, tier.speed...);
    visit({"max_offset", Kind::length, 0, limits::width}, tier.max_offset...);
    visit({"priority", Kind::other, -limits::priority, limits::priority}, tier.priority...);
    visit({"auto_spans"}, tier.auto_spans...);
    visit({"sea_level", Kind::length, -100'000, 100'000}, tier.sea_level...);
    visit({"river"}, tier.river...);
    visit({"depth", Kind::length, 0, 1000}, tier.depth...);
    visit({"crown", Kind::number, 0, 0.5}, tier.crown...);
    visit({"verge"}, tier.verge...);
    visit({"verge_left"}, tier.verge_left...);
    visit({"verge_right"}, tier.verge_right...);
    visit({"wall"}, tier.wall...);
    visit({"lod", Kind::other, 0, limits::lod}, tier.lod...);
    visit({"material"}, tier.material...);
}

// How each type of setting is read, written, mixed and checked.

void read_setting(const Rule& rule, const Json& value, double& number) {
    number = require_number(value, rule.key, rule.lowest, rule.highest);
}
void read_setting(const Rule& rule, const Json& value, int& count) {
    const double number = require_number(value, rule.key, rule.lowest, rule.highest);
    count = floor_int(number);
    if (count != number) fail("{} is {:g}; give a whole number", rule.key, number);
}
void read_setting(const Rule& rule, const Json& value, bool& flag) {
    const std::optional<bool> given = as_flag(value);
    if (!given) fail("{} is {}; give true or false", rule.key, in_quotes(as_text(value)));
    flag = *given;
}
void read_setting(const Rule& /*rule*/, const Json& value, std::string& material) {
    material = material_name(as_text(value));
}

void read_setting(const Rule& rule, const Json& value, Walls& walls) {
    const std::string side = folded(as_text(value));
    walls = {side == "left" || side == "both", side == "right" || side == "both"};
    if (walls == Walls{} && side != "none" && as_flag(value).value_or(true))
        fail("{} is {}; give left, right, both or false", rule.key, in_quotes(side));
}

Strip read_strip(const Json& value) {
    if (!value.is_object())
        fail(R"({} is not a strip; write {{"width": 2, "rise": 0, "material": "pavement"}})",
             in_quotes(as_text(value)));
    require_known_keys(value, {"width", "rise", "material"});
    const auto number = [&](const char* key, double lowest) {
        const Json* given = member(value, key);
        return given != nullptr ? require_number(*given, key, lowest, widest_strip) : 0;
    };
    const Json* material = member(value, "material");
    return {number("width", 0), number("rise", -widest_strip),
            material != nullptr ? material_name(as_text(*material)) : ""};
}

void read_setting(const Rule& rule, const Json& value, Verge& verge) {
    within(rule.key, [&] {
        // A table holds a list as text.
        const std::string text = value.is_string() ? as_text(value) : "";
        const Json strips = trimmed(text).starts_with('[') ? parse_json(text) : value;
        if (!strips.is_array() || strips.size() > limits::strips)
            fail("give a list of up to {} strips, in [ ]", limits::strips);
        verge.clear();
        for (const Json& strip : strips) verge.push_back(read_strip(strip));
    });
}

template <class T>
void read_setting(const Rule& rule, const Json& value, std::optional<T>& setting) {
    read_setting(rule, value, setting.emplace());
}

using Written = nlohmann::ordered_json;

template <class T>
Written written(const T& value) {
    return value;
}
Written written(const Walls& walls) {
    if (walls == Walls{}) return false;
    return !walls.right ? "left" : !walls.left ? "right" : "both";
}
Written written(const Verge& verge) {
    Written strips = Written::array();
    for (const Strip& strip : verge) {
        strips.push_back({{"width", strip.width}, {"rise", strip.rise}});
        if (!strip.material.empty()) strips.back()["material"] = strip.material;
    }
    return strips;
}
template <class T>
Written written(const std::optional<T>& setting) {
    return setting ? written(*setting) : nullptr;
}

template <class T>
void mix_into(T& /*value*/, const T& /*other*/, double /*t*/) {}
void mix_into(double& number, const double& other, double t) { number = mix(number, other, t); }
void mix_into(std::optional<double>& number, const std::optional<double>& other, double t) {
    if (number && other) number = mix(*number, *other, t);
}

template <class T>
void check_setting(const Rule& /*rule*/, const T& /*value*/) {}
void check_setting(const Rule& rule, const double& number) {
    if (!known(number) || number < rule.lowest || number > rule.highest)
        fail("its {} is {}; give a number from {} to {}", rule.key, number, rule.lowest, rule.highest);
}
void check_setting(const Rule& rule, const int& count) { check_setting(rule, static_cast<double>(count)); }
void check_setting(const Rule& /*rule*/, const Verge& verge) {
    for (const Strip& strip : verge) {
        check_setting({"strip's width", Kind::length, 0, widest_strip}, strip.width);
        check_setting({"strip's rise", Kind::length, -widest_strip, widest_strip}, strip.rise);
    }
}
template <class T>
void check_setting(const Rule& rule, const std::optional<T>& setting) {
    if (setting) check_setting(rule, *setting);
}

}  // namespace

const std::vector<TierKey>& tier_settings() {
    static const std::vector<TierKey> keys = [] {
        std::vector<TierKey> found;
        const Tier any;
        each_setting([&](const Rule& rule, const auto&) { found.push_back({rule.key, rule.kind}); }, any);
        return found;
    }();
    return keys;
}

std::vector<std::string> tier_keys() {
    std::vector<std::string> keys;
    for (const TierKey& key : tier_settings()) keys.push_back(key.name);
    return keys;
}

void override_tier(Tier& tier, const std::function<std::optional<Json>(const std::string&)>& value_of) {
    const double width = tier.width;
    const Earthworks works = tier.earthworks;
    each_setting(
        [&](const Rule& rule, auto& setting) {
            if (const auto value = value_of(rule.key)) read_setting(rule, *value, setting);
        },
        tier);
    if (tier.width == 0) tier.width = width;
    if (!value_of("max_falloff") && works.max_falloff == 4 * works.falloff)
        tier.earthworks.max_falloff = 4 * tier.earthworks.falloff;
}

void override_tier(Tier& tier, const Json& values) {
    override_tier(tier, [&](const std::string& key) -> std::optional<Json> {
        const Json* value = member(values, key);
        return value != nullptr ? std::optional(*value) : std::nullopt;
    });
}

nlohmann::ordered_json settings_of(const Tier& tier) {
    nlohmann::ordered_json values;
    each_setting([&](const Rule& rule, const auto& setting) { values[rule.key] = written(setting); }, tier);
    return values;
}

Tier mix_tiers(const Tier& a, const Tier& b, double t) {
    Tier mixed = a;
    each_setting([&](const Rule&, auto& setting, const auto& other) { mix_into(setting, other, t); }, mixed,
                 b);
    return mixed;
}

Tier mirrored(Tier tier) {
    std::swap(tier.verge_left, tier.verge_right);
    std::swap(tier.wall.left, tier.wall.right);
    return tier;
}

double verge_width(const Tier& tier) {
    double widest = 0;
    for (const bool is_left : {true, false}) {
        double width = 0;
        for (const Strip& strip : verge_of(tier, is_left)) width += strip.width;
        widest = std::max(widest, width);
    }
    return widest;
}

void require_sound(const Tier& tier) {
    each_setting([](const Rule& rule, const auto& setting) { check_setting(rule, setting); }, tier);
}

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

}  // namespace pathground
