#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pathground/core/json.h"
#include "pathground/roads/settings.h"

/// A tier's settings, by their keys. Each may also be given on a class, or on one road.
namespace pathground {

struct TierKey {
    enum class Kind : uint8_t {
        length,  ///< Metres, which text may give in another unit.
        number,
        other  ///< It holds for a whole road, and cannot vary from point to point.
    };
    std::string name;
    Kind kind;
};

const std::vector<TierKey>& tier_settings();
std::vector<std::string> tier_keys();

/// Sets each of a tier's settings for which `value_of(key)` gives one.
void override_tier(Tier& tier, const std::function<std::optional<Json>(const std::string&)>& value_of);
/// The same from the members of an object.
void override_tier(Tier& tier, const Json& values);

/// Every setting, as `override_tier` reads it. One that is not set is null.
nlohmann::ordered_json settings_of(const Tier& tier);

/// The numbers of `a` and `b` mixed, and the other settings of `a`.
Tier mix_tiers(const Tier& a, const Tier& b, double t);

/// With left and right exchanged.
Tier mirrored(Tier tier);

inline const Verge& verge_of(const Tier& tier, bool is_left) {
    const std::optional<Verge>& own = is_left ? tier.verge_left : tier.verge_right;
    return own ? *own : tier.verge;
}

/// That of the wider side.
double verge_width(const Tier& tier);

/// Fails unless each of a tier's numbers is within its limits.
void require_sound(const Tier& tier);

/// Materials name masks, and so files. It fails for a name that cannot.
std::string material_name(std::string_view text);

}  // namespace pathground
