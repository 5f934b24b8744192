#include "pathground/gis/crs.h"

#include <ogr_spatialref.h>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/gdal.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

/// Datums on these two ellipsoids all lie within a metre or two of WGS 84.
bool is_earth_centred(const OGRSpatialReference& crs) {
    return std::abs(crs.GetSemiMajor() - SRS_WGS84_SEMIMAJOR) < 1e-3 &&
           std::abs(crs.GetInvFlattening() - SRS_WGS84_INVFLATTENING) < 1e-5;
}

std::unique_ptr<OGRCoordinateTransformation> transformation_for(const OGRSpatialReference& from,
                                                                const OGRSpatialReference& to,
                                                                bool may_guess) {
    // With PROJ_NETWORK=ON, which conda sets, PROJ downloads the grids of a datum shift. There is only this
    // one switch for the whole process.
    OSRSetPROJEnableNetwork(FALSE);
    OGRCoordinateTransformationOptions options;
    options.SetBallparkAllowed(may_guess);
    return std::unique_ptr<OGRCoordinateTransformation>(
        OGRCreateCoordinateTransformation(&from, &to, options));
}

bool transform(const OGRSpatialReference& from, const OGRSpatialReference& to, std::span<Vec2> points) {
    const GdalScope gdal;
    const bool needs_shift = !is_earth_centred(from) || !is_earth_centred(to);
    auto transformation = transformation_for(from, to, !needs_shift);
    const bool is_known = transformation != nullptr;
    if (!is_known) transformation = transformation_for(from, to, true);
    if (!transformation)
        fail("there is no way from the CRS {} to {} ({}); name the right one with --roads-crs",
             in_quotes(from.GetName()), in_quotes(to.GetName()), gdal.reason());
    std::vector<double> x, y;
    for (const Vec2 p : points) {
        x.push_back(p.x);
        y.push_back(p.y);
    }
    std::vector<int> placed(points.size());
    transformation->Transform(static_cast<int>(points.size()), x.data(), y.data(), nullptr, placed.data());
    for (size_t i = 0; i < points.size(); ++i)
        points[i] = placed[i] != 0 && std::isfinite(x[i] + y[i]) ? Vec2{x[i], y[i]} : Vec2{unknown, unknown};
    return is_known;
}

/// Metres east and north in one angular unit, from the ellipsoid's radii of curvature.
Vec2 metres_per_angle(const OGRSpatialReference& crs, double latitude) {
    const double unit = crs.GetAngularUnits(), e2 = crs.GetSquaredEccentricity();
    const double w2 = 1 - e2 * std::pow(std::sin(latitude * unit), 2);
    const double across = crs.GetSemiMajor() / std::sqrt(w2);
    return Vec2{across * std::cos(latitude * unit), across * (1 - e2) / w2} * unit;
}

/// One step along a row and one along a column, as metres on the ground at `centre`.
std::array<Vec2, 2> steps_on_ground(const OGRSpatialReference& crs, const Affine& grid, Vec2 centre) {
    const auto scaled = [](Vec2 step, Vec2 scale) { return Vec2{step.x * scale.x, step.y * scale.y}; };
    if (crs.IsGeographic() != 0) {
        if (std::abs(centre.y * crs.GetAngularUnits()) >= pi / 2)
            fail(
                "its CRS is in degrees, but its centre is at latitude {}; correct it with gdal_edit.py "
                "-a_srs",
                centre.y);
        const Vec2 scale = metres_per_angle(crs, centre.y);
        return {scaled(grid.x_axis, scale), scaled(grid.y_axis, scale)};
    }
    const std::array nominal{grid.x_axis * crs.GetLinearUnits(), grid.y_axis * crs.GetLinearUnits()};
    const char* method = crs.GetAttrValue("PROJECTION");
    // Transverse Mercator is true to scale wherever it is meant to be used, and asking PROJ takes time.
    if (crs.IsProjected() == 0 || (method != nullptr && EQUAL(method, SRS_PT_TRANSVERSE_MERCATOR)))
        return nominal;
    OGRSpatialReference globe;
    globe.CopyGeogCSFrom(&crs);
    globe.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    std::array points{centre, centre + grid.x_axis, centre + grid.y_axis};
    transform(crs, globe, points);
    const Vec2 scale = metres_per_angle(globe, points[0].y);
    const std::array measured{scaled(points[1] - points[0], scale), scaled(points[2] - points[0], scale)};
    const auto error = [&](size_t i) { return std::abs(length(measured[i]) / length(nominal[i]) - 1); };
    // Longitude is no guide beside a pole or across the date line.
    const bool sound =
        std::abs(points[0].y * globe.GetAngularUnits()) < radians(86) && error(0) < 1 && error(1) < 1;
    return sound && std::max(error(0), error(1)) > 0.01 ? measured : nominal;
}

}  // namespace

std::string to_wkt(const OGRSpatialReference* crs) {
    if (crs == nullptr || crs->IsEmpty()) return {};
    char* text = nullptr;
    const char* options[] = {"FORMAT=WKT2_2019", nullptr};
    crs->exportToWkt(&text, options);
    std::string wkt = text != nullptr ? text : "";
    CPLFree(text);
    return wkt;
}

void parse_crs(const std::string& text, OGRSpatialReference& crs) {
    const GdalScope gdal;
    if (crs.SetFromUserInput(std::string(trimmed(text)).c_str(),
                             OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS) != OGRERR_NONE)
        fail("the CRS {} is not known; name one such as EPSG:32633 with --roads-crs", in_quotes(text));
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
}

std::string crs_beside(const Path& path) {
    const Path prj = sidecar_of(path, ".prj");
    if (prj.empty() || std::filesystem::file_size(prj) == 0) return {};
    const GdalScope gdal;
    OGRSpatialReference crs;
    if (crs.importFromWkt(std::string(trimmed(read_text(prj))).c_str()) != OGRERR_NONE)
        fail("{} holds no CRS that can be read; export it again, or remove it", prj.filename().string());
    return to_wkt(&crs);
}

std::string height_unit_of(const std::string& wkt) {
    if (!wkt.starts_with("COMPOUNDCRS")) return {};
    OGRSpatialReference crs;
    parse_crs(wkt, crs);
    const char* name = nullptr;
    crs.GetTargetLinearUnits("VERT_CS", &name);
    return name != nullptr ? name : "";
}

std::string crs_name(const std::string& wkt) {
    OGRSpatialReference crs;
    parse_crs(wkt, crs);
    const char *authority = crs.GetAuthorityName(nullptr), *code = crs.GetAuthorityCode(nullptr);
    return authority != nullptr && code != nullptr ? fmt::format("urn:ogc:def:crs:{}::{}", authority, code)
                                                   : wkt;
}

std::string level_crs(const std::string& name) {
    const GdalScope gdal;
    OGRSpatialReference crs;
    try {
        parse_crs(name, crs);
    } catch (const Error&) {
        fail("--crs: {} is not known; name one such as EPSG:32633", in_quotes(name));
    }
    crs.StripVertical();
    return to_wkt(&crs);
}

std::string esri_wkt(const std::string& crs) {
    const GdalScope gdal;
    OGRSpatialReference parsed;
    parse_crs(crs, parsed);
    const std::array<const char*, 2> options{"FORMAT=WKT1_ESRI", nullptr};
    char* text = nullptr;
    const OGRErr status = parsed.exportToWkt(&text, options.data());
    const std::unique_ptr<char, void (*)(void*)> owned(text, VSIFree);
    if (status != OGRERR_NONE) fail("a .prj cannot hold its CRS; write a .tif");
    return owned.get();
}

std::string local_projection(Vec2 degrees, Vec2 place) {
    const GdalScope gdal;
    OGRSpatialReference crs;
    crs.SetProjCS("Local transverse Mercator");
    crs.SetWellKnownGeogCS("WGS84");
    crs.SetTM(degrees.y, degrees.x, 1, place.x, place.y);
    return to_wkt(&crs);
}

Vec2 place_in(const std::string& crs, Vec2 degrees) {
    std::array place{degrees};
    if (!reproject(longitude_latitude, crs, place)) fail_unknown_datum(longitude_latitude, crs);
    if (!known(place[0].x)) fail("--center has no place in the CRS that --crs names; check both");
    return place[0];
}

bool same_crs(const std::string& a, const std::string& b) {
    if (a == b || a.empty() || b.empty()) return a == b;
    OGRSpatialReference first, second;
    parse_crs(a, first);
    parse_crs(b, second);
    return first.IsSame(&second) != 0;
}

CrsUnits units_of(const std::string& crs) {
    CrsUnits units;
    if (crs.empty()) return units;
    OGRSpatialReference parsed;
    parse_crs(crs, parsed);
    if (parsed.IsCompound() != 0) {
        units.height = parsed.GetTargetLinearUnits("VERT_CS");
        parsed.StripVertical();
    } else if (parsed.GetAxesCount() == 3) {
        units.height = 1;  // Over the ellipsoid.
    }
    if (parsed.IsGeographic() == 0) units.level = parsed.GetLinearUnits();
    return units;
}

bool reproject(const std::string& from, const std::string& to, std::span<Vec2> points) {
    OGRSpatialReference source, target;
    parse_crs(from, source);
    parse_crs(to, target);
    // Only places are moved, and a shift of heights that PROJ lacks is no reason to doubt them.
    for (OGRSpatialReference* crs : {&source, &target})
        if (crs->IsCompound() != 0) crs->StripVertical();
    return source.IsSame(&target) != 0 || transform(source, target, points);
}

void fail_unknown_datum(const std::string& from, const std::string& to) {
    OGRSpatialReference source, target;
    parse_crs(from, source);
    parse_crs(to, target);
    fail(
        "no datum shift is known from {} to the map's CRS, {}, so places could be hundreds of metres off; "
        "give the "
        "map its full CRS with gdal_edit.py -a_srs, or give places in the map's own",
        in_quotes(source.GetName()), in_quotes(target.GetName()));
}

Frame make_frame(int cols, int rows, const Affine& texel_to_map, const std::string& crs) {
    Frame frame{{cols, rows}, texel_to_map, crs};
    std::array steps{texel_to_map.x_axis, texel_to_map.y_axis};
    if (!crs.empty()) {
        const GdalScope gdal;
        OGRSpatialReference parsed;
        parse_crs(crs, parsed);
        frame.in_degrees = parsed.IsGeographic() != 0;
        if (!frame.in_degrees && parsed.IsProjected() == 0) frame.crs.clear();
        steps = steps_on_ground(parsed, texel_to_map, texel_to_map({(cols - 1) / 2.0, (rows - 1) / 2.0}));
    }
    frame.grid.cell = {length(steps[0]), length(steps[1])};
    for (const double cell : {frame.grid.cell.x, frame.grid.cell.y})
        if (!known(cell) || cell < limits::smallest_cell || cell > limits::largest_cell)
            fail("its cells measure {:g} m, outside the limits of {} to {} m; check its CRS, or --cell", cell,
                 limits::smallest_cell, limits::largest_cell);
    if (std::abs(dot(unit(steps[0]), unit(steps[1]))) > 0.1 || !std::isfinite(length(texel_to_map.origin)))
        fail("its rows and columns are not at right angles on the ground; resample it with gdalwarp");
    return frame;
}

}  // namespace pathground
