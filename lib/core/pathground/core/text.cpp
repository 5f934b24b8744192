#include "pathground/core/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

namespace pathground {
namespace {

constexpr size_t longest_quoted = 80;

/// Edits between two names, where swapping neighbours counts as one.
size_t edit_distance(std::string_view a, std::string_view b) {
    a = a.substr(0, longest_quoted);
    std::vector<size_t> older(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
    std::iota(last.begin(), last.end(), size_t{0});
    for (size_t i = 1; i <= a.size(); ++i) {
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
        older = last;
        last = row;
    }
    return last.back();
}

/// The length of the printable UTF-8 character that `text` starts with, or 0.
size_t printable_length(std::string_view text) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
    const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return size < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC || breaks_or_reorders
               ? 0
               : static_cast<size_t>(size);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const size_t first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string_view without_bom(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string folded(std::string_view name) {
    std::string result(trimmed(name));
    for (char& c : result)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return result;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find_first_of(separators, start), text.size());
        if (const auto piece = trimmed(text.substr(start, end - start)); !piece.empty())
            pieces.push_back(piece);
        start = end + 1;
    }
    return pieces;
}

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const size_t size = printable_length(text);
        result += size > 0 ? text.substr(0, size) : "?";
        text.remove_prefix(std::max<size_t>(size, 1));
    }
    return result;
}

std::string in_quotes(std::string_view name) {
    return fmt::format("\"{}{}\"", printable(name.substr(0, longest_quoted)),
                       name.size() > longest_quoted ? "..." : "");
}

std::optional<std::string> near_name(std::string_view name, const std::vector<std::string>& names) {
    // A slip of the hand, or a name that was cut short or run on.
    const auto slips = [&](std::string_view other) {
        const size_t shorter = std::min(name.size(), other.size()),
                     most = std::max<size_t>(1, std::min<size_t>(3, std::max(name.size(), other.size()) / 3));
        const size_t edits = edit_distance(name, other);
        const bool is_part =
            shorter >= 4 && (name.starts_with(other) || other.starts_with(name) || other.ends_with(name));
        return edits <= most && edits < shorter ? edits : is_part ? most + edits : SIZE_MAX;
    };
    const auto nearest = std::min_element(names.begin(), names.end(),
                                          [&](const auto& a, const auto& b) { return slips(a) < slips(b); });
    return nearest != names.end() && slips(*nearest) != SIZE_MAX ? std::optional(*nearest) : std::nullopt;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& names) {
    if (names.empty()) return "there are none to choose from";
    const std::optional<std::string> near = near_name(name, names);
    return printable(fmt::format("{} choices are {}",
                                 near ? fmt::format("did you mean \"{}\"? The", *near) : "the",
                                 fmt::join(names, ", ")));
}

}  // namespace pathground
