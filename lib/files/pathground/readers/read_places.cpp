#include "pathground/readers/read_places.h"

#include <utility>

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

std::vector<std::string> columns_of(std::string_view line) {
    // A comment's # has a space after it, where a spreadsheet's #N/A does not.
    line = trimmed(line.substr(0, line.find("# ")));
    // Spreadsheets that write a decimal comma split their columns with semicolons or tabs.
    const size_t first = line.find_first_of(";\t");
    const char separator = first != std::string_view::npos            ? line[first]
                           : line.find(',') != std::string_view::npos ? ','
                                                                      : ' ';
    std::vector<std::string> columns;
    for (size_t start = 0, end = 0; start < line.size(); start = end + 1) {
        end = std::min(line.find(separator, start), line.size());
        std::string column(trimmed(line.substr(start, end - start)));
        std::erase(column, '"');
        std::replace(column.begin(), column.end(), ',', '.');
        if (!column.empty() || separator != ' ') columns.push_back(std::move(column));
    }
    return columns;
}

}  // namespace

std::vector<Vec2> read_places(const Path& path) {
    const std::string text = read_text(path);
    std::vector<Vec2> places;
    std::array<size_t, 2> at{0, 1};
    bool is_first = true;
    for (const std::string_view line : split(text, "\r\n")) {
        const std::vector<std::string> columns = columns_of(line);
        if (std::all_of(columns.begin(), columns.end(),
                        [](const std::string& column) { return column.empty(); }))
            continue;
        const auto is_number = [](const std::string& column) { return parse_number(column).has_value(); };
        if (std::exchange(is_first, false) && std::none_of(columns.begin(), columns.end(), is_number) &&
            folded(columns[0]) != "nan") {
            const auto column = [&](const char* name) {
                return static_cast<size_t>(std::find_if(columns.begin(), columns.end(),
                                                        [&](const auto& c) { return folded(c) == name; }) -
                                           columns.begin());
            };
            if (std::max(column("x"), column("y")) < columns.size()) at = {column("x"), column("y")};
            continue;
        }
        const auto number = [&](size_t i) {
            return i < columns.size() ? parse_number(columns[i]) : std::nullopt;
        };
        const auto x = number(at[0]), y = number(at[1]);
        if (!x || !y)
            fail("{}: point {} is {}; give x and y as numbers", path.string(), places.size() + 1,
                 in_quotes(line));
        places.push_back({*x, *y});
    }
    return places;
}

}  // namespace pathground
