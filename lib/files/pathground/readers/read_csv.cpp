#include "pathground/readers/read_csv.h"

#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/readers/csv.h"

namespace pathground {
namespace {

struct RoadColumns {
    std::optional<size_t> height, id, width, left, right;
};

RoadColumns road_columns(const PlaceTable& table, Axes axes) {
    CsvRow rest = table.header;
    rest[table.columns.x] = rest[table.columns.y] = "";
    const auto take = [&](std::initializer_list<std::string_view> words) {
        const auto column = find_column(rest, words);
        if (column) rest[*column] = "";
        return column;
    };
    RoadColumns columns;
    columns.left = take({"left"});
    columns.right = take({"right"});
    if (columns.left.has_value() != columns.right.has_value())
        fail("it has a width for only one side; give both left and right, or one width");
    columns.width = take({"width"});
    columns.height =
        take({"height", "elevation", "elev", "ele", "altitude", "alt", is_y_up(axes) ? "y" : "z"});
    for (std::string& heading : rest)
        if (has_word(heading, {"point", "node", "vertex", "type", "class"})) heading = "";
    columns.id = take({"id"});
    for (size_t i = 0; i < rest.size() && !columns.id; ++i)
        if (folded(rest[i]) == "road" || folded(rest[i]) == "name") columns.id = i;
    return columns;
}

/// Metres in the unit that a heading names, if it does.
std::optional<double> unit_in_heading(std::string_view heading) {
    if (has_word(heading, {"ft", "feet"})) return 0.3048;
    if (has_word(heading, {"cm"})) return 0.01;
    if (has_word(heading, {"mm"})) return 0.001;
    if (has_word(heading, {"m", "metres", "meters"})) return 1;
    return std::nullopt;
}

/// A table has no mark at its end. But a last number that is shorter than all those above it was cut.
void require_whole_last_row(const PlaceTable& table, std::string_view text) {
    if (text.ends_with('\n') || text.ends_with('\r') || table.rows.size() < 2) return;
    const size_t last = table.header.size() - 1;
    const auto decimals = [&](const CsvRow& row) {
        return last < row.size()
                   ? row[last].size() - std::min(row[last].find_first_of(".,"), row[last].size())
                   : 0;
    };
    const size_t usual = decimals(table.rows[0]);
    const bool is_even = std::all_of(table.rows.begin(), table.rows.end() - 1,
                                     [&](const CsvRow& row) { return decimals(row) == usual; });
    if (table.rows.back().size() < table.rows[0].size() || (is_even && decimals(table.rows.back()) < usual))
        fail("its last row {} looks cut short; if it is whole, end it with a line break",
             table.quoted(table.rows.back()));
}

/// The rows at which each road starts, and then their count.
std::vector<size_t> road_starts(const PlaceTable& table, std::optional<size_t> id) {
    std::vector<size_t> starts{0};
    const auto id_of = [&](size_t row) {
        return id && *id < table.rows[row].size() ? folded(table.rows[row][*id]) : std::string();
    };
    std::set<std::string> seen{id_of(0)};
    for (size_t row = 1; row < table.rows.size(); ++row) {
        if (id_of(row) == id_of(starts.back()) || id_of(row).empty()) continue;
        if (!seen.insert(id_of(row)).second)
            fail("the points of road {} are not together; sort the rows by road", in_quotes(id_of(row)));
        starts.push_back(row);
    }
    // An id that is new on every row numbers the points.
    if (starts.size() == table.rows.size()) starts = {0};
    starts.push_back(table.rows.size());
    for (size_t i = 0; i + 1 < starts.size(); ++i)
        if (starts[i + 1] == starts[i] + 1)
            fail("point {} is the only one of road {}; check its id", starts[i] + 1,
                 in_quotes(id_of(starts[i])));
    return starts;
}

/// Unknown if the cell is empty.
double measure_in(const PlaceTable& table, size_t row, std::optional<size_t> column) {
    const CsvRow& cells = table.rows[row];
    if (!column || *column >= cells.size() || is_empty_cell(cells[*column])) return unknown;
    const auto number = table.number(cells, *column);
    if (!number)
        fail("point {} has {} for its {}; give a number, with no separator of thousands", row + 1,
             in_quotes(cells[*column]), in_quotes(table.header[*column]));
    return *number;
}

/// Metres in a step of one along x, and along y. Those along y are negative if the axes are mirrored.
Vec2 metres_per_unit(const PlaceTable& table, const Frame& frame, Vec2 place) {
    constexpr double degree = 111'200;
    if (table.columns.are_degrees || frame.in_degrees) return {degree * std::cos(radians(place.y)), degree};
    const double metres = frame.grid.cell.x / length(frame.texel_to_map.x_axis);
    return {metres, frame.mirrored() == (frame.texel_to_map.determinant() < 0) ? metres : -metres};
}

/// A lap is listed without its first point again, and stops one step short of it.
bool is_open_lap(const std::vector<Vec3>& line) {
    double longest = 0;
    for (size_t i = 1; i < line.size(); ++i)
        longest = std::max(longest, distance(plan(line[i - 1]), plan(line[i])));
    const double gap = distance(plan(line.front()), plan(line.back()));
    return line.size() >= 8 && gap > 0 && gap < 1.5 * longest;
}

/// Moves each point of a line to its left by so many metres.
void shift_sideways(std::vector<Vec3>& line, const std::vector<double>& shifts, Vec2 metres) {
    const std::vector<Vec3> drawn = line;
    const size_t last = line.size() - 1;
    const bool is_closed = last > 1 && plan(drawn[0]) == plan(drawn[last]);
    for (size_t i = 0; i <= last; ++i) {
        const size_t before = i > 0       ? i - 1
                              : is_closed ? last - 1
                                          : 0,
                     after = i < last    ? i + 1
                             : is_closed ? 1
                                         : last;
        const Vec2 run = plan(drawn[after] - drawn[before]);
        if (run == Vec2{}) continue;
        const Vec2 step = left_of(unit(Vec2{run.x * metres.x, run.y * metres.y})) * shifts[i];
        line[i] = line[i] + Vec3{step.x / metres.x, step.y / metres.y, 0};
    }
}

/// The other columns are the road's properties. Those that may change along a road become lists.
void add_other_columns(const PlaceTable& table, const RoadColumns& columns, const std::vector<size_t>& rows,
                       Feature& feature) {
    for (size_t column = 0; column < table.header.size(); ++column) {
        if (column == columns.height || column == columns.width || column == columns.id) continue;
        Json values;
        for (const size_t row : rows)
            values.push_back(column < table.rows[row].size() ? table.rows[row][column] : "");
        const std::string key = folded(table.header[column]);
        const bool varies =
            std::adjacent_find(values.begin(), values.end(), std::not_equal_to{}) != values.end();
        const bool may_vary = key == "bank" || key == "bridge" || key == "tunnel";
        if (key != "id") feature.set(key, varies && may_vary ? values : values[0]);
    }
}

Feature road_in_rows(const PlaceTable& table, const RoadColumns& columns, const Frame& frame, size_t first,
                     size_t end) {
    const double units = user_units(frame.axes);
    const auto width_in = [&](size_t row, std::optional<size_t> column) {
        return measure_in(table, row, column) *
               (column ? unit_in_heading(table.header[*column]).value_or(1 / units) : 1);
    };
    Feature feature{.shape = Feature::Shape::lines};
    std::vector<Vec3>& line = feature.parts.emplace_back();
    std::vector<size_t> rows;
    for (size_t row = first; row < end; ++row) {
        const CsvRow& cells = table.rows[row];
        for (size_t extra = table.header.size(); extra < cells.size(); ++extra)
            if (!cells[extra].empty())
                fail(
                    "point {} is {}, with more cells than the header; give numbers with no separator of "
                    "thousands",
                    row + 1, table.quoted(cells));
        const Vec2 place = table.place(row) * (table.columns.are_degrees ? 1 : 1 / units);
        line.push_back(checked_position(at_height(place, measure_in(table, row, columns.height))));
        rows.push_back(row);
    }
    if (columns.left && is_open_lap(line)) {
        line.push_back(line.front());
        rows.push_back(first);
    }
    Json widths;
    std::vector<double> shifts;
    for (const size_t row : rows) {
        const double left = width_in(row, columns.left), right = width_in(row, columns.right);
        const double width = known(left + right) ? left + right : width_in(row, columns.width);
        widths.push_back(known(width) ? Json(width) : Json());
        shifts.push_back(std::abs(left - right) <= limits::width ? (left - right) / 2 : 0);
    }
    if (columns.left) shift_sideways(line, shifts, metres_per_unit(table, frame, plan(line[0])));
    add_other_columns(table, columns, rows, feature);
    const auto given =
        std::count_if(widths.begin(), widths.end(), [](const Json& w) { return !w.is_null(); });
    if (given > 0) feature.set("width", given == 1 && !widths[0].is_null() ? widths[0] : widths);
    if (columns.id && *columns.id < table.rows[first].size())
        feature.set("id", table.rows[first][*columns.id]);
    return feature;
}

}  // namespace

FeatureFile parse_csv_roads(std::string_view text, const Frame& frame) {
    const PlaceTable table = parse_place_table(text, frame.axes);
    if (table.header.empty())
        fail("it has no header; start it with a line such as x,y or longitude,latitude,height,id,width");
    if (table.rows.size() < 2) fail("it has under two points; if it is cut short, export it again");
    if (table.rows.size() > limits::points)
        fail(ErrorCode::over_limit, "it has more than the limit of {} points", limits::points);
    require_whole_last_row(table, text);
    if (table.columns.are_degrees && frame.crs.empty())
        fail("it gives longitudes and latitudes, and the map has no CRS; place the map with --center");

    const RoadColumns columns = road_columns(table, frame.axes);
    FeatureFile file{.crs = table.columns.are_degrees ? longitude_latitude : frame.crs};
    if (frame.axes != Axes::map) file.height_unit = 1 / user_units(frame.axes);
    if (columns.height)
        if (const auto named = unit_in_heading(table.header[*columns.height])) file.height_unit = named;
    const std::vector<size_t> starts = road_starts(table, columns.id);
    for (size_t i = 0; i + 1 < starts.size(); ++i)
        file.features.emplace_back(road_in_rows(table, columns, frame, starts[i], starts[i + 1]))
            .choose_id(i);
    return file;
}

}  // namespace pathground
