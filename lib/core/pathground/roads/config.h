#pragma once

#include <functional>

#include "pathground/core/json.h"
#include "pathground/roads/settings.h"

/// Settings as JSON.
namespace pathground {

/// The defaults, with whatever `config` gives in their place. An unknown key is an error.
Settings settings_from_json(const Json& config);

/// Every setting, as text that `parse_settings` reads back.
std::string config_text(const Settings& settings);

/// The keys of a tier. Each may also be given on one road.
std::vector<std::string> tier_keys();

/// Sets each of a tier's settings for which `value_of(key)` gives one.
void override_tier(Tier& tier, const std::function<std::optional<Json>(const std::string&)>& value_of);

/// Fails unless each of a tier's numbers is within its limits.
void require_sound(const Tier& tier);

/// Fails unless every key of `object` is among `keys`.
void require_known_keys(const Json& object, const std::vector<std::string>& keys);

}  // namespace pathground
