#pragma once

#include <functional>

#include "pathground/core/json.h"
#include "pathground/roads/settings.h"
#include "pathground/roads/tier.h"

/// Settings as JSON.
namespace pathground {

/// The defaults, with whatever `config` gives in their place. An unknown key is an error.
Settings settings_from_json(const Json& config);

/// Every setting, as text that `parse_settings` reads back.
std::string config_text(const Settings& settings);

}  // namespace pathground
