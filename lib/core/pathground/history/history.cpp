#include "pathground/history/history.h"

#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/roads/config.h"

namespace pathground {

namespace {

template <class Options, class Visit>
void each_road_option(Options& options, Visit&& visit) {
    visit("tier", options.tier);
    visit("tier_field", options.tier_field);
    visit("width_field", options.width_field);
    visit("crs", options.crs);
    visit("groups", options.groups);
    visit("layers", options.layers);
    visit("drape", options.drape);
    visit("z_no_data", options.z_no_data);
}

}  // namespace

Settings settings_of(const Manifest& manifest) {
    try {
        return settings_from_json(parse_json(manifest.settings));
    } catch (const Error& error) {
        fail(ErrorCode::unreadable_settings,
             "the settings of its last bake cannot be read ({}); give them anew", error.what());
    }
}

RoadOptions road_options_of(const Manifest& manifest) {
    RoadOptions options;
    if (manifest.road_options.empty()) return options;
    try {
        const Json json = parse_json(manifest.road_options);
        each_road_option(options, [&](const char* key, auto& value) { value = json.value(key, value); });
    } catch (const Json::exception&) {
        fail(ErrorCode::unreadable_settings,
             "the options that its last bake read roads with cannot be read; give them anew");
    }
    return options;
}

std::string road_options_text(const RoadOptions& options) {
    Json json;
    each_road_option(options, [&](const char* key, const auto& value) { json[key] = value; });
    return to_text(json);
}

Measures total_measures(std::span<const BlockEntry> blocks) {
    Measures measures;
    for (const BlockEntry& entry : blocks) measures.add(entry.measures);
    return measures;
}

}  // namespace pathground
