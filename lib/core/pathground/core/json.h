#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

/// JSON as people save it: keys in any case, numbers as text, null for "not given".
namespace pathground {

using Json = nlohmann::json;

/// Parses text within limits::json_depth, with any comments. The bare NaN and Infinity that Python writes
/// become text, so that whoever reads the value can say which road it is in.
Json parse_json(std::string_view text);

/// Fails if an object gives one key twice, since parsing would keep the last and drop the first.
void require_no_repeated_keys(std::string_view text);

/// The member whose folded name is `key`, unless it is missing, null or blank.
const Json* member(const Json& object, std::string_view key);

/// Fails unless every key of `object` is among `keys`.
void require_known_keys(const Json& object, const std::vector<std::string>& keys);

std::optional<double> as_number(const Json& value);
std::optional<bool> as_flag(const Json& value);
/// Text as it is, and any other value as JSON.
std::string as_text(const Json& value);

/// A number from `low` to `high`; anything else is an error that names `key`.
double require_number(const Json& value, std::string_view key, double low, double high);

/// JSON text. Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& value, int indent = -1);

}  // namespace pathground
