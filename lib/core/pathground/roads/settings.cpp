#include "pathground/roads/settings.h"

#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/core/text.h"

namespace pathground {

Settings default_settings() {
    Settings settings;
    settings.tiers = {{"highway", {12, {3, 16, 64}, 0.8, 0.07, 20, 4, 5, "asphalt", 100, {}, 4}},
                      {"road", {7, {1.5, 10, 40}, 0.5, 0.12, 8, 3, 5, "asphalt", 50, {}, 3}},
                      {"rugged", {4, {1, 6, 24}, 0.25, 0.20, 4, 0, 5, "dirt", 25, {}, 2}},
                      {"trail", {1.5, {0.5, 3, 12}, 0.05, 0.45, 1.5, 0, 5, "dirt", 0, {}, 1}},
                      {"rail", {4.5, {1.5, 12, 48}, 0.85, 0.025, 20, 4, 5, "ballast", 120, 20, 5}},
                      {"river", {8, {0, 6, 24}, 0.5, 1, 20, 0, 0.5, "water", 0, {}, 0}}};
    settings.tiers["river"].river = true;

    using Numbers = std::map<std::string, double>;
    const auto add = [&](const char* tier, double width, std::initializer_list<const char*> names,
                         const Numbers& numbers = {}) {
        RoadClass road_class{tier, width};
        for (const auto& [key, number] : numbers) road_class.settings[key] = Json(number).dump();
        for (const char* name : names) settings.classes[name] = road_class;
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
    // A ramp has to reach the street at its foot, so the two are designed together.
    add("highway", 5, {"motorway_link", "trunk_link"},
        {{"speed", 50}, {"smoothing", 0.5}, {"max_grade", 0.1}, {"priority", 3}});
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
    settings.materials = {{"asphalt", {62, 62, 66}},
                          {"dirt", {150, 116, 78}},
                          {"ballast", {122, 112, 104}},
                          {"water", {58, 112, 150}},
                          {"structure", {168, 166, 160}}};
    return settings;
}

const Tier& find_tier(const Settings& settings, std::string_view name) {
    const auto found = settings.tiers.find(folded(name));
    if (found != settings.tiers.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& entry : settings.tiers) names.push_back(entry.first);
    fail("there is no tier {}; {}", in_quotes(name), suggestion(folded(name), names));
}

const Tier& usual_tier(const std::string& name) {
    static const std::map<std::string, Tier> tiers = default_settings().tiers;
    const auto found = tiers.find(name);
    return found != tiers.end() ? found->second : tiers.at("road");
}

}  // namespace pathground
