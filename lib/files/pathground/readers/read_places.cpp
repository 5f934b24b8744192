#include "pathground/readers/read_places.h"

#include <atomic>

#include <cpl_csv.h>
#include <cpl_string.h>
#include <fmt/ranges.h>

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

using Row = std::vector<std::string>;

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

std::vector<Row> rows_of(std::string text, char separator) {
    static std::atomic<uint64_t> count = 0;
    const std::string name = fmt::format("/vsimem/pathground-{}.csv", count++);
    const std::unique_ptr<VSILFILE, int (*)(VSILFILE*)> file(
        VSIFileFromMemBuffer(name.c_str(), reinterpret_cast<GByte*>(text.data()), text.size(), FALSE),
        VSIFCloseL);
    VSIUnlink(name.c_str());

    std::vector<Row> rows;
    while (char** fields = CSVReadParseLine2L(file.get(), separator)) {
        const CPLStringList owned(fields);
        Row row;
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

struct Columns {
    size_t x = 0, y = 1;
    bool are_degrees = false;
};

std::optional<Columns> columns_named_in(const Row& header, Axes axes) {
    const auto find = [&](std::initializer_list<std::string_view> names) {
        const auto is_named = [&](const std::string& field) {
            // "x (m)", "x_m" and "POINT_X" are all x.
            const std::string name = folded(field);
            const std::vector<std::string_view> words = split(name, " _-.([#");
            return std::find_first_of(words.begin(), words.end(), names.begin(), names.end()) != words.end();
        };
        if (std::count_if(header.begin(), header.end(), is_named) > 1)
            fail("several of its columns could be {}; keep one", *names.begin());
        return static_cast<size_t>(std::find_if(header.begin(), header.end(), is_named) - header.begin());
    };
    const auto both = [&](Columns columns) {
        return std::max(columns.x, columns.y) < header.size() && columns.x != columns.y;
    };
    if (is_y_up(axes))
        if (const Columns columns{find({"x"}), find({"z"})}; both(columns)) return columns;
    if (const Columns columns{find({"x"}), find({"y"})}; both(columns)) return columns;
    if (const Columns columns{find({"easting", "eastings", "east", "e"}),
                              find({"northing", "northings", "north", "n"})};
        both(columns))
        return columns;
    if (const Columns columns{find({"longitude", "lon", "long", "lng"}), find({"latitude", "lat"}), true};
        both(columns))
        return columns;
    return std::nullopt;
}

void from_degrees(std::vector<Vec2>& places, const Frame& frame) {
    if (frame.crs.empty()) fail("it gives longitudes and latitudes, and the map has no CRS; give x and y");
    if (!frame.in_degrees && !reproject(longitude_latitude, frame.crs, places))
        fail_unknown_datum(longitude_latitude, frame.crs);
    for (Vec2& place : places) place = place * user_units(frame.axes);
}

std::vector<Vec2> places_in(const std::string& text, const Frame& frame) {
    const char separator = separator_of(text);
    const std::vector<Row> rows = rows_of(text, separator);
    const auto is_data = [&](const Row& row) {
        return std::count_if(row.begin(), row.end(), [&](const std::string& field) {
                   return number_in_field(field, ';').has_value();
               }) >= 2;
    };
    // A title may stand above the header.
    auto row = rows.begin();
    std::optional<Columns> named;
    while (row != rows.end() && !is_data(*row) && !named) named = columns_named_in(*row++, frame.axes);
    if (!named && row != rows.begin())
        fail(
            "its header {} names no places; call two columns x and y, easting and northing, or longitude and "
            "latitude",
            in_quotes(fmt::to_string(fmt::join(row == rows.end() ? rows.front() : *(row - 1), ","))));

    const Columns columns = named.value_or(Columns{});
    std::vector<Vec2> places;
    for (; row != rows.end(); ++row) {
        const std::string line = fmt::to_string(fmt::join(*row, std::string_view(&separator, 1)));
        const auto number = [&](size_t i) {
            return i < row->size() ? number_in_field((*row)[i], separator) : std::nullopt;
        };
        const auto x = number(columns.x), y = number(columns.y);
        if (!x || !y)
            fail("point {} is {}; give x and y as numbers, with no separator of thousands", places.size() + 1,
                 in_quotes(line));
        if (!named && number(2))
            fail(
                "point {} is {}, and nothing says which two numbers are its place; add a header such as "
                "x,y,z",
                places.size() + 1, in_quotes(line));
        places.push_back({*x, *y});
    }
    if (columns.are_degrees) from_degrees(places, frame);
    return places;
}

}  // namespace

std::vector<Vec2> read_places(const Path& path, const Frame& frame) {
    const std::string text = read_text(path);
    return within(path.string(), [&] { return places_in(text, frame); });
}

}  // namespace pathground
