#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pathground/core/footprint.h"

/// OpenStreetMap's tag values, as mappers really write them.
namespace pathground {

/// Metres, from "3.5", "3,5", "3.5 m", "350cm", "12'6\"", "12 ft" or "4.6+". Nothing for "narrow".
std::optional<double> parse_length(std::string_view text);

/// The first number of a list such as "2;3".
std::optional<double> parse_first_number(std::string_view text);

/// Unpacks GDAL's `other_tags`: "key"=>"value" pairs, with quotes escaped by backslashes.
std::vector<std::pair<std::string, std::string>> parse_other_tags(std::string_view text);

/// Whether a value of `bridge`, or of `tunnel`, takes a way off the ground. Nothing for one that is not
/// known.
std::optional<bool> is_bridge(std::string_view value);
std::optional<bool> is_tunnel(std::string_view value);

/// "asphalt" or "dirt" for a `surface` that is plainly paved or unpaved.
std::optional<std::string> material_from_surface(std::string_view surface);

}  // namespace pathground
