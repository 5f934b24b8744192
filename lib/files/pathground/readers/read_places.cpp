#include "pathground/readers/read_places.h"

#include "pathground/core/fail.h"
#include "pathground/gis/crs.h"
#include "pathground/readers/csv.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

void from_degrees(std::vector<Vec2>& places, const Frame& frame) {
    if (frame.crs.empty()) fail("it gives longitudes and latitudes, and the map has no CRS; give x and y");
    if (!frame.in_degrees && !reproject(longitude_latitude, frame.crs, places))
        fail_unknown_datum(longitude_latitude, frame.crs);
    for (Vec2& place : places) place = place * user_units(frame.axes);
}

std::vector<Vec2> places_in(const std::string& text, const Frame& frame) {
    const PlaceTable table = parse_place_table(text, frame.axes);
    std::vector<Vec2> places;
    for (size_t row = 0; row < table.rows.size(); ++row) {
        places.push_back(table.place(row));
        if (table.header.empty() && table.number(table.rows[row], 2))
            fail(
                "point {} is {}, and nothing says which two numbers are its place; add a header such as "
                "x,y,z",
                row + 1, table.quoted(table.rows[row]));
    }
    if (table.columns.are_degrees) from_degrees(places, frame);
    return places;
}

}  // namespace

std::vector<Vec2> read_places(const Path& path, const Frame& frame) {
    const std::string text = read_text(path);
    return within(path.string(), [&] { return places_in(text, frame); });
}

}  // namespace pathground
