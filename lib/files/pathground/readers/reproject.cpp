#include "pathground/readers/reproject.h"

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/roads/place.h"

namespace pathground {

namespace {

bool touches_map(const FeatureFile& file, std::vector<Vec2> places, const Frame& frame) {
    size_t first = 0;
    for (const Feature& feature : file.features)
        for (const auto& part : feature.parts) {
            const std::span line = std::span(places).subspan(first, part.size());
            wrap_longitudes(frame, line);
            for (size_t i = 0; i < line.size(); ++i) {
                const Vec2 a = frame.to_plan(line[i == 0 ? 0 : i - 1]), b = frame.to_plan(line[i]);
                if (known(a.x + b.x) && clip(a, b, map_area(frame))) return true;
            }
            first += part.size();
        }
    return false;
}

/// GeoJSON with no CRS is in longitudes and latitudes if that puts it on the map, and else in the map's own.
void try_as_degrees(const FeatureFile& file, const Frame& frame, std::vector<Vec2>& places) {
    const auto could_be_degrees = [](Vec2 p) { return std::abs(p.x) <= 360 && std::abs(p.y) <= 90; };
    if (!std::all_of(places.begin(), places.end(), could_be_degrees)) return;
    std::vector<Vec2> projected = places;
    bool is_known = false;
    try {
        is_known = reproject(longitude_latitude, frame.crs, projected);
    } catch (const Error&) {
        return;  // The map is of another planet.
    }
    if (!touches_map(file, projected, frame)) return;
    if (!is_known) fail_unknown_datum(longitude_latitude, frame.crs);
    places = std::move(projected);
}

void set_aside_unplaced(Feature& feature) {
    size_t placed = 0, total = 0;
    for (const auto& part : feature.parts)
        for (const Vec3& position : part) {
            ++total;
            placed += known(position.x) ? 1 : 0;
        }
    if (placed == total) return;
    if (placed > 0)
        fail("road {}: a point of it has no place in the map's CRS; correct it, or check --roads-crs",
             in_quotes(feature.id));
    feature.shape = Feature::Shape::empty;
    feature.parts.clear();
}

/// Heights are in the unit that their CRS gives them, and else in the map's.
std::optional<double> height_unit_for(const FeatureFile& file, const std::string& crs, const Frame& frame,
                                      const RoadOptions& options) {
    bool has_heights = false;
    for (const Feature& feature : file.features)
        has_heights |= feature.property("height") != nullptr && feature.property("pad") != nullptr;
    each_position(file, [&](const Feature& feature, const Vec3& p) {
        has_heights |= known(p.z) && p.z != 0 && !as_flag(feature.text("drape")).value_or(false);
    });
    if (!has_heights || options.drape || crs.empty() || same_crs(crs, frame.crs)) return std::nullopt;

    const CrsUnits units = units_of(crs);
    const double level = units.level.value_or(1);
    // The two kinds of foot differ by two parts in a million.
    if (!units.height && level != 1 && std::abs(level / frame.height_unit - 1) > 1e-5)
        fail(
            "its grid is not in metres, and it names no unit for its heights, which need not be the map's "
            "(--height-unit); "
            "give its vertical CRS too, as in --roads-crs EPSG:2227+6360 for feet or +5703 for metres, or "
            "pass --drape");
    return units.height;
}

}  // namespace

void reproject_features(FeatureFile& file, const Frame& frame, const RoadOptions& options) {
    if (file.is_plain) return;
    if (file.has_nameless_crs && options.crs.empty())
        fail("its \"crs\" gives no name, and a link is never followed; name the CRS with --roads-crs");
    const std::string& crs = options.crs.empty() ? file.crs : options.crs;
    if (!file.height_unit) file.height_unit = height_unit_for(file, crs, frame, options);

    std::vector<Vec2> places;
    each_position(file, [&](const Feature&, Vec3 position) { places.push_back(plan(position)); });
    if (frame.crs.empty() || places.empty()) return;
    if (crs.empty())
        try_as_degrees(file, frame, places);
    else if (!reproject(crs, frame.crs, places))
        fail_unknown_datum(crs, frame.crs);
    if (std::none_of(places.begin(), places.end(), [](Vec2 p) { return known(p.x); }))
        fail("none of its points has a place in the map's CRS; name the roads' true CRS with --roads-crs");

    size_t next = 0;
    each_position(file, [&](const Feature&, Vec3& p) { p = at_height(places[next++], p.z); });
    for (Feature& feature : file.features) set_aside_unplaced(feature);
}

}  // namespace pathground
