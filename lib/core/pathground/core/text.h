#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pathground {

std::string_view trimmed(std::string_view text);
std::string_view without_bom(std::string_view text);

/// A name as it is compared: trimmed, with ASCII letters in lower case.
std::string folded(std::string_view name);

/// The pieces between any of `separators`, trimmed, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The finite number that the whole text spells, if it does.
std::optional<double> parse_number(std::string_view text);

/// Text that is safe on one line of a terminal or a file: control characters and broken UTF-8 become '?'.
std::string printable(std::string_view text);

/// A user's name for use in a message: printable, shortened and in quotes.
std::string in_quotes(std::string_view name);

/// The one of `names` that `name` looks like a slip for, if any.
std::optional<std::string> near_name(std::string_view name, const std::vector<std::string>& names);

/// Advice for a name that is not among `names`: one that is near it, and the choices.
std::string suggestion(std::string_view name, const std::vector<std::string>& names);

}  // namespace pathground
