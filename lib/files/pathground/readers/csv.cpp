#include "pathground/readers/csv.h"

#include <atomic>

#include <cpl_csv.h>
#include <cpl_string.h>
#include <fmt/ranges.h>

#include "pathground/core/fail.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

/// The separator of the last line that has one, since titles and comments come first.
char separator_of(std::string_view text) {
    std::vector<std::string_view> lines = split(text, "\r\n");
    std::reverse(lines.begin(), lines.end());
    for (const std::string_view line : lines) {
        std::string bare;  // Without what is in quotes.
        bool is_quoted = false;
        for (const char c : line.substr(0, line.find("# "))) {
            is_quoted ^= c == '"';
            if (!is_quoted) bare += c;
        }
        // Spreadsheets that write a decimal comma split their columns with semicolons or tabs.
        for (const char separator : {'\t', ';', '|', ',', ' '})
            if (trimmed(bare).find(separator) != std::string_view::npos) return separator;
    }
    return ',';
}

std::vector<CsvRow> rows_of(std::string text, char separator) {
    static std::atomic<uint64_t> count = 0;
    const std::string name = fmt::format("/vsimem/pathground-{}.csv", count++);
    const std::unique_ptr<VSILFILE, int (*)(VSILFILE*)> file(
        VSIFileFromMemBuffer(name.c_str(), reinterpret_cast<GByte*>(text.data()), text.size(), FALSE),
        VSIFCloseL);
    VSIUnlink(name.c_str());

    std::vector<CsvRow> rows;
    while (char** fields = CSVReadParseLine2L(file.get(), separator)) {
        const CPLStringList owned(fields);
        CsvRow row;
        for (int i = 0; i < owned.size(); ++i) {
            // A comment's # has a space after it, where a spreadsheet's #N/A does not.
            const std::string_view field = trimmed(owned[i]);
            if (field == "#" || (i == 0 && field.starts_with("# "))) break;
            if (!field.empty() || separator != ' ') row.emplace_back(field);
        }
        if (std::any_of(row.begin(), row.end(), [](const std::string& field) { return !field.empty(); }))
            rows.push_back(std::move(row));
    }
    return rows;
}

std::optional<double> number_in_field(std::string_view field, char separator) {
    std::string text(trimmed(field.substr(0, field.find(" # "))));
    // "3,000" is a decimal in one country and a thousand in the next. Only the first splits with semicolons.
    const size_t comma = text.find(',');
    if (comma < text.size() && separator != ';' && text.size() == comma + 4 && comma <= 4)
        return std::nullopt;
    if (comma < text.size()) text[comma] = '.';
    return parse_number(text);
}

std::optional<PlaceColumns> columns_named_in(const CsvRow& header, Axes axes) {
    using Words = std::initializer_list<std::string_view>;
    std::optional<PlaceColumns> found;
    const auto look_for = [&](Words x_words, Words y_words, bool are_degrees) {
        if (found) return;
        const auto x = find_column(header, x_words), y = find_column(header, y_words);
        if (x && y && x != y) found = {*x, *y, are_degrees};
    };
    if (is_y_up(axes)) look_for({"x"}, {"z"}, false);
    look_for({"x"}, {"y"}, false);
    look_for({"easting", "eastings", "east", "e"}, {"northing", "northings", "north", "n"}, false);
    look_for({"longitude", "lon", "long", "lng"}, {"latitude", "lat"}, true);
    return found;
}

/// NumPy writes a header as the last comment above the numbers. Empty if the text starts with no comment.
CsvRow commented_header(std::string_view text, char separator) {
    std::string_view comment;
    for (text = trimmed(text); text.starts_with('#');) {
        comment = text.substr(0, text.find_first_of("\r\n"));
        text = trimmed(text.substr(comment.size()));
    }
    const std::vector<CsvRow> rows =
        rows_of(std::string(trimmed(comment.substr(comment.empty() ? 0 : 1))), separator);
    return rows.empty() ? CsvRow{} : rows[0];
}

}  // namespace

bool has_word(std::string_view heading, std::initializer_list<std::string_view> words) {
    const std::string name = folded(heading);
    const std::vector<std::string_view> own = split(name, " _-.([#])");
    return std::find_first_of(own.begin(), own.end(), words.begin(), words.end()) != own.end();
}

std::optional<size_t> find_column(const CsvRow& header, std::initializer_list<std::string_view> words) {
    std::optional<size_t> found;
    for (size_t i = 0; i < header.size(); ++i) {
        if (!has_word(header[i], words)) continue;
        if (found) fail("several of its columns could be {}; keep one", *words.begin());
        found = i;
    }
    return found;
}

std::optional<double> PlaceTable::number(const CsvRow& row, size_t column) const {
    return column < row.size() ? number_in_field(row[column], separator) : std::nullopt;
}

std::string PlaceTable::quoted(const CsvRow& row) const {
    return in_quotes(fmt::to_string(fmt::join(row, std::string_view(&separator, 1))));
}

Vec2 PlaceTable::place(size_t row) const {
    const auto x = number(rows[row], columns.x), y = number(rows[row], columns.y);
    if (!x || !y)
        fail("point {} is {}; give x and y as numbers, with no separator of thousands", row + 1,
             quoted(rows[row]));
    return {*x, *y};
}

PlaceTable parse_place_table(std::string_view text, Axes axes) {
    PlaceTable table{separator_of(text)};
    std::vector<CsvRow>& rows = table.rows = rows_of(std::string(text), table.separator);
    const auto is_data = [&](const CsvRow& row) {
        return std::count_if(row.begin(), row.end(), [&](const std::string& field) {
                   return number_in_field(field, ';').has_value();
               }) >= 2;
    };
    const auto try_header = [&](const CsvRow& row) {
        const auto named = columns_named_in(row, axes);
        if (!named) return;
        table.header = row;
        table.columns = *named;
    };
    // A title may stand above the header.
    auto row = rows.begin();
    while (row != rows.end() && !is_data(*row) && table.header.empty()) try_header(*row++);
    if (table.header.empty() && row != rows.begin())
        fail(
            "its header {} names no places; call two columns x and y, easting and northing, or longitude and "
            "latitude",
            in_quotes(fmt::to_string(fmt::join(row == rows.end() ? rows.front() : *(row - 1), ","))));
    if (table.header.empty() && !rows.empty())
        if (const CsvRow comment = commented_header(text, table.separator); comment.size() == rows[0].size())
            try_header(comment);
    rows.erase(rows.begin(), row);
    return table;
}

}  // namespace pathground
