#include "pathground/roads/settings.h"

#include "pathground/core/fail.h"
#include "pathground/core/text.h"

namespace pathground {

Settings default_settings() {
    Settings settings;
    settings.tiers = {{"highway", {12, {3, 16, 64}, 0.8, 0.07, 20, 4, 5, "asphalt", 100}},
                      {"road", {7, {1.5, 10, 40}, 0.5, 0.12, 8, 3, 5, "asphalt", 50}},
                      {"rugged", {4, {1, 6, 24}, 0.25, 0.20, 4, 0, 5, "dirt", 25}},
                      {"trail", {1.5, {0.5, 3, 12}, 0.05, 0.45, 1.5, 0, 5, "dirt", 0}}};
    using Numbers = std::map<std::string, double>;
    const auto add = [&](const char* tier, double width, std::initializer_list<const char*> names,
                         const Numbers& numbers = {}) {
        for (const char* name : names) settings.classes[name] = {tier, width, numbers};
    };
    // Houses stand along a street, so it keeps close to the ground, however steep that is.
    const Numbers street{
        {"speed", 30}, {"max_grade", 0.2}, {"max_depth", 2.5}, {"smoothing", 0.3}, {"max_bank", 0}};
    const Numbers lane{
        {"speed", 25}, {"max_grade", 0.25}, {"max_depth", 2}, {"smoothing", 0.25}, {"max_bank", 0}};
    // Steps stand on a wall, and not on a bank.
    const Numbers steps{{"max_grade", 1000}, {"shoulder", 0.25}, {"falloff", 0.5}, {"max_falloff", 0.5}};
    add("highway", 9, {"motorway"});
    add("highway", 9, {"trunk"}, {{"speed", 80}, {"smoothing", 0.65}, {"max_grade", 0.08}});
    add("highway", 5, {"motorway_link", "trunk_link"},
        {{"speed", 50}, {"smoothing", 0.5}, {"max_grade", 0.1}});
    add("road", 10, {"raceway"}, {{"speed", 100}});
    add("road", 7, {"primary", "secondary"});
    add("road", 6.5, {"tertiary"},
        {{"speed", 40}, {"max_grade", 0.15}, {"max_depth", 2.8}, {"smoothing", 0.4}});
    add("road", 5.5, {"residential"}, street);
    add("road", 5.5, {"unclassified", "road"},
        {{"speed", 40}, {"max_grade", 0.15}, {"max_depth", 2.8}, {"smoothing", 0.4}});
    add("road", 4.5, {"primary_link", "secondary_link", "tertiary_link"},
        {{"speed", 40}, {"max_grade", 0.15}});
    add("road", 4.5, {"living_street", "pedestrian"}, lane);
    add("road", 3.5, {"service"}, lane);
    add("road", 3.5, {"busway", "bus_guideway", "escape"});
    add("rugged", 3, {"track"});
    add("trail", 2, {"cycleway", "bridleway"});
    add("trail", 1.5, {"footway", "path"});
    add("trail", 1.5, {"steps"}, steps);
    add("", 0,
        {"proposed",  "planned",  "construction", "razed",      "abandoned", "no",          "elevator",
         "corridor",  "platform", "bus_stop",     "rest_area",  "services",  "via_ferrata", "demolished",
         "destroyed", "removed",  "disused",      "dismantled", "ladder",    "escalator",   "ferry"});
    settings.materials = {{"asphalt", {62, 62, 66}}, {"dirt", {150, 116, 78}}};
    return settings;
}

const Tier& find_tier(const Settings& settings, std::string_view name) {
    const auto found = settings.tiers.find(folded(name));
    if (found != settings.tiers.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& entry : settings.tiers) names.push_back(entry.first);
    fail("there is no tier {}; {}", in_quotes(name), suggestion(folded(name), names));
}

int rank_of(const Settings& settings, const Tier& tier) {
    const auto standing = [](const Tier& t) { return std::pair(-t.width, t.max_grade); };
    return static_cast<int>(
        std::count_if(settings.tiers.begin(), settings.tiers.end(),
                      [&](const auto& other) { return standing(other.second) < standing(tier); }));
}

}  // namespace pathground
