#include "pathground/raster/ascii_grid.h"

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

bool is_number(std::string_view word) {
    const auto is_numeral = [](char c) { return (c >= '+' && c <= '9' && c != '/') || c == 'e' || c == 'E'; };
    return std::all_of(word.begin(), word.end(), is_numeral);
}

/// The words for no data that every GDAL reads as such, in a grid of decimals.
bool is_gap(std::string_view word) {
    return word == "nan" || word == "NaN" || word == "null" || word == "inf" || word == "-inf";
}

/// The length from the decimal mark on.
size_t decimals_of(std::string_view word) {
    return static_cast<size_t>(
        word.end() - std::find_if(word.begin(), word.end(), [](char c) { return c == '.' || c == ','; }));
}

/// Each key of the header has one number, and all the other numbers are heights.
struct Tally {
    bool has_decimals = false;
    size_t keys = 0, numbers = 0, most_decimals = 0;

    void add(std::string_view word) {
        if (is_number(word) || (is_gap(word) && (has_decimals || numbers < keys))) {
            if (numbers++ >= keys) most_decimals = std::max(most_decimals, decimals_of(word));
        } else if (keys++ != numbers || is_gap(word) || word.starts_with('-')) {
            fail(
                "{} is among its heights, and is no number that GDAL reads there; write its NODATA_value as "
                "a number, and that in its place",
                in_quotes(word));
        }
    }

    /// Returns the last word without adding it, unless a space follows.
    std::string_view add_words(std::string_view text) {
        for (const auto* next = text.begin();;) {
            const auto* first = std::find_if_not(next, text.end(), is_space);
            next = std::find_if(first, text.end(), is_space);
            if (next == text.end()) return {first, next};
            add({first, next});
        }
    }
};

}  // namespace

void require_whole_ascii_grid(const Path& path, const Window& size, SampleType type) {
    constexpr uint64_t piece = 1U << 20U;
    const File file = File::read(path);
    Tally tally{!is_whole(type)};
    std::string rest;
    for (uint64_t offset = 0, end = file.size(); offset < end && rest.size() < piece; offset += piece) {
        rest += text_of(file.read_at(offset, std::min(end - offset, piece)));
        rest = std::string(tally.add_words(rest));
    }
    const bool may_be_cut = !rest.empty() && decimals_of(rest) < std::max<size_t>(tally.most_decimals, 2);
    if (!rest.empty()) tally.add(rest);
    if (tally.numbers != tally.keys + size.size())
        fail("its heights are not the {} x {} that its header calls for; if it is cut short, export it again",
             size.width, size.height);
    if (may_be_cut)
        fail(
            "it stops in or right after a number, so it may be cut short; if it is whole, end it with a line "
            "break");
}

}  // namespace pathground
