#pragma once

#include <span>
#include <string>

#include "pathground/core/frame.h"
#include "pathground/system/posix.h"

class OGRSpatialReference;

/// Coordinate systems are passed as text (WKT, or a name such as "EPSG:3763"), with x east and y north.
namespace pathground {

inline constexpr const char* longitude_latitude = "OGC:CRS84";

/// Empty for no CRS.
std::string to_wkt(const OGRSpatialReference* crs);

/// Reads a name or WKT. A URL or a file name is never followed.
void parse_crs(const std::string& text, OGRSpatialReference& crs);

/// The CRS in the .prj beside a file, as WKT; empty if there is none. GDAL passes over one that it cannot
/// read, such as one with a byte order mark, so this is for when it found none. It fails for one that is no
/// CRS.
std::string crs_beside(const Path& path);

/// The name of the unit that a compound CRS gives heights. Else empty.
std::string height_unit_of(const std::string& wkt);

/// What a CRS says of units, in metres. Each is missing if it has no such axis.
struct CrsUnits {
    std::optional<double> level;  ///< Of x and y, unless those are angles.
    std::optional<double> height;
};
CrsUnits units_of(const std::string& crs);

/// The name that GeoJSON knows a CRS by, or its WKT if it has no code.
std::string crs_name(const std::string& wkt);

/// A name or WKT, as WKT without any vertical part.
std::string level_crs(const std::string& name);

/// As a .prj holds it.
std::string esri_wkt(const std::string& crs);

/// A transverse Mercator projection that is true to scale at a longitude and latitude, and puts it at
/// `place`.
std::string local_projection(Vec2 degrees, Vec2 place);

/// Where a longitude and latitude lie in a CRS. It fails if that is not known.
Vec2 place_in(const std::string& crs, Vec2 degrees);

bool same_crs(const std::string& a, const std::string& b);

/// Reprojects in place. A point that has no image becomes unknown. Returns false if PROJ knows no shift
/// between the two datums, so that the places are a guess, and may be hundreds of metres off.
[[nodiscard]] bool reproject(const std::string& from, const std::string& to, std::span<Vec2> points);

[[noreturn]] void fail_unknown_datum(const std::string& from, const std::string& to);

/// The frame of a grid, with cells measured in true metres at its centre. A projection that is within 1%
/// of true scale there is taken at its word.
Frame make_frame(int cols, int rows, const Affine& texel_to_map, const std::string& crs);

}  // namespace pathground
