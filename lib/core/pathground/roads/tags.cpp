#include "pathground/roads/tags.h"

#include "pathground/core/json.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

constexpr double foot = 0.3048;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

std::optional<double> metres_in(std::string_view unit) {
    if (is_one_of(unit, {"", "m", "meter", "meters", "metre", "metres"})) return 1;
    if (is_one_of(unit, {"ft", "feet", "foot", "'"})) return foot;
    if (is_one_of(unit, {"in", "\"", "''"})) return foot / 12;
    if (unit == "cm") return 0.01;
    if (unit == "km") return 1000;
    return std::nullopt;
}

std::optional<double> number_with_unit(std::string_view text) {
    if (const auto plain = parse_number(text)) return plain;
    const size_t end = std::min(text.find_first_not_of("0123456789.+- "), text.size());
    const auto number = parse_number(text.substr(0, end)), unit = metres_in(trimmed(text.substr(end)));
    return number && unit ? std::optional(*number * *unit) : std::nullopt;
}

}  // namespace

std::optional<double> parse_length(std::string_view text) {
    std::string value = folded(text.substr(0, text.find(';')));
    // "1,250" is a decimal in one country and a thousand in the next.
    if (const size_t comma = value.find(',');
        comma < value.size() && !value.starts_with("0,") &&
        std::min(value.find_first_not_of("0123456789", comma + 1), value.size()) == comma + 4)
        return std::nullopt;
    std::replace(value.begin(), value.end(), ',', '.');
    if (value.ends_with('+')) value.pop_back();
    if (value.starts_with('~')) value.erase(0, 1);
    if (const auto length = number_with_unit(value)) return std::isfinite(*length) ? length : std::nullopt;
    const size_t mark = value.find('\'');
    if (mark == std::string::npos) return std::nullopt;
    const std::string_view rest = std::string_view(value).substr(mark + 1);
    const auto feet = parse_number(value.substr(0, mark));
    const auto inches = parse_number(rest.substr(0, rest.find_first_of("\"'")));
    return feet && inches ? std::optional(*feet * foot + *inches * foot / 12) : std::nullopt;
}

std::optional<double> parse_first_number(std::string_view text) {
    return parse_number(text.substr(0, text.find(';')));
}

std::vector<std::pair<std::string, std::string>> parse_other_tags(std::string_view text) {
    std::vector<std::string> words;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '"') continue;
        std::string& word = words.emplace_back();
        for (++i; i < text.size() && text[i] != '"'; ++i) {
            if (text[i] == '\\' && i + 1 < text.size()) ++i;
            word += text[i];
        }
    }
    std::vector<std::pair<std::string, std::string>> tags;
    for (size_t i = 0; i + 1 < words.size(); i += 2) tags.emplace_back(words[i], words[i + 1]);
    return tags;
}

std::optional<bool> is_bridge(std::string_view value) {
    const std::string kind = folded(value.substr(0, value.find(';')));
    if (is_one_of(kind, {"viaduct", "aqueduct", "boardwalk", "cantilever", "covered", "low_water_crossing",
                         "movable", "trestle", "simple_brunnel", "suspension", "swing", "lift", "bascule",
                         "pontoon", "arch", "truss", "beam", "bridge"}))
        return true;
    return kind == "culvert" ? false : as_flag(kind);
}

std::optional<bool> is_tunnel(std::string_view value) {
    const std::string kind = folded(value.substr(0, value.find(';')));
    if (is_one_of(kind,
                  {"avalanche_protector", "flooded", "passage", "underpass", "covered", "cave", "tunnel"}))
        return true;
    // A passage through a building is at street level, and a culvert is the stream's tunnel, not the road's.
    return is_one_of(kind, {"building_passage", "culvert"}) ? false : as_flag(kind);
}

std::optional<std::string> material_from_surface(std::string_view surface) {
    const std::string kind = folded(surface.substr(0, surface.find_first_of(":;")));
    if (is_one_of(kind, {"asphalt", "paved", "concrete", "chipseal", "paving_stones", "sett", "cobblestone",
                         "unhewn_cobblestone", "bricks"}))
        return "asphalt";
    if (is_one_of(kind, {"unpaved", "dirt", "earth", "ground", "gravel", "fine_gravel", "compacted", "sand",
                         "grass", "mud", "pebblestone", "rock", "woodchips"}))
        return "dirt";
    return std::nullopt;
}

}  // namespace pathground
