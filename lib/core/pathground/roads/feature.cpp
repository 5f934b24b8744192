#include "pathground/roads/feature.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/roads/tags.h"

namespace pathground {

size_t Feature::count_of_points() const {
    size_t count = 0;
    for (const auto& part : parts) count += part.size();
    return shape == Shape::sections ? count / 2 : count;
}

const Json* Feature::property(std::string_view key) const {
    const auto found = properties.find(key);
    return found != properties.end() ? &found->second : nullptr;
}

std::string Feature::text(std::string_view key) const {
    const Json* value = property(key);
    if (value == nullptr) return {};
    // A table that has a gap in a column of whole numbers saves them all as 1.0, 2.0.
    if (value->is_number_float()) return fmt::format("{}", value->get<double>());
    return std::string(trimmed(as_text(*value)));
}

void Feature::set(std::string_view key, Json value) {
    const std::string name = folded(key);
    if (value.is_null()) return;
    if (value.is_string()) {
        const auto& content = value.get_ref<const std::string&>();
        if (trimmed(content).empty() || (is_empty_cell(content) && name != "id" && name != "name")) return;
        if (name == "other_tags") {
            for (auto& [tag, tag_value] : parse_other_tags(content))
                if (!is_empty_cell(tag_value)) properties.try_emplace(folded(tag), tag_value);
            return;
        }
    }
    properties.insert_or_assign(name, std::move(value));
}

void Feature::choose_id(size_t index) {
    for (const char* key : {"id", "osm_id", "name"})
        if (property(key) != nullptr && (id.empty() || std::string_view(key) == "id")) id = text(key);
    if (id.empty()) id = fmt::format("#{}", index + 1);
}

bool is_empty_cell(std::string_view text) {
    constexpr std::array<std::string_view, 9> words{"",   "nan", "none", "null", "<null>",
                                                    "na", "n/a", "#n/a", "-"};
    return trimmed(text).size() < 7 && std::find(words.begin(), words.end(), folded(text)) != words.end();
}

Vec3 checked_position(Vec3 position) {
    const auto is_sound = [](double value) { return std::abs(value) <= limits::coordinate; };
    if (!is_sound(position.x) || !is_sound(position.y))
        fail("the point ({}, {}) is not a finite place within {:g} of the origin; correct or remove it",
             position.x, position.y, limits::coordinate);
    return position;
}

}  // namespace pathground
