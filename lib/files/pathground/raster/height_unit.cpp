#include "pathground/raster/height_unit.h"

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"

namespace pathground {

namespace {

struct NamedUnit {
    double metres;
    std::vector<std::string_view>
        names;  // In lower case and singular, with spaces, hyphens and dots left out.
};

const std::vector<NamedUnit>& named_units() {
    static const std::vector<NamedUnit> units{
        {1, {"m", "metre", "meter", "masl", "mamsl"}},
        {0.3048, {"ft", "foot", "feet", "internationalfoot", "internationalfeet", "footinternational"}},
        {1200.0 / 3937,
         {"usft", "ftus", "ussurveyfoot", "ussurveyfeet", "surveyfoot", "surveyfeet", "footus", "feetus",
          "usfoot", "usfeet"}},
        {0.1, {"dm", "decimetre", "decimeter"}},
        {0.01, {"cm", "centimetre", "centimeter"}},
        {0.001, {"mm", "millimetre", "millimeter"}},
        {1000, {"km", "kilometre", "kilometer"}},
        {0.0254, {"in", "inch", "inche"}},
        {0.9144, {"yd", "yard"}},
        {1.8288, {"fathom"}}};
    return units;
}

std::optional<double> metres_in_unit(std::string name) {
    std::erase_if(
        name, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.' || c == '(' || c == ')'; });
    for (const NamedUnit& unit : named_units())
        for (const std::string_view known_name : unit.names)
            if (name == known_name || (known_name.size() > 2 && name == std::string(known_name) + 's'))
                return unit.metres;
    return std::nullopt;
}

}  // namespace

double height_unit_of(const FileFacts& file) {
    const std::string name = folded(file.unit);
    const auto crs_units = [&] { return units_of(file.placement ? file.placement->crs : ""); };
    if (name.empty() || name == "unknown" || name == "unspecified") {
        if (crs_units().level.value_or(1) != 1)
            fail(
                "its grid is not in metres, and it names no unit for its heights; pass --height-unit m, ft "
                "or us-ft");
        return 1;
    }

    const auto metres = metres_in_unit(name);
    if (!metres) {
        if (const auto height = crs_units().height;
            height && file.unit == height_unit_of(file.placement.value().crs))
            return *height;
        fail("the unit {} of its heights is not known; pass --height-unit m, ft or us-ft",
             in_quotes(file.unit));
    }
    // These are the names that GDAL takes from a vertical CRS. gdalwarp turns such heights into metres as it
    // drops that CRS, and keeps the name.
    if ((file.unit == "US survey foot" || file.unit == "foot") && file.placement &&
        !file.placement->crs.empty())
        if (const CrsUnits units = crs_units(); units.height.value_or(units.level.value_or(1)) == 1)
            fail(
                "its heights are labelled {}, but its CRS has no feet, as when gdalwarp has made them metres "
                "and "
                "kept the label; pass --height-unit m, ft or us-ft",
                in_quotes(file.unit));
    return *metres;
}

std::string name_of_height_unit(double metres) {
    for (const NamedUnit& unit : named_units())
        if (unit.metres == metres) return std::string(unit.names[0]);
    return {};
}

}  // namespace pathground
