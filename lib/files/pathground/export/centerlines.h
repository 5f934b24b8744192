#pragma once

#include "pathground/core/frame.h"
#include "pathground/core/json.h"
#include "pathground/design/design.h"

namespace pathground {

/// How such a file starts, by which it is known again.
inline constexpr std::string_view centerlines_start =
    R"({"type":"FeatureCollection","generator":"pathground",)";

/// One feature of GeoJSON, and a file of those, in the map's CRS.
std::string line_feature(const Json& properties, std::span<const Vec3> line, const Frame& frame);
std::string geojson_of(std::span<const std::string> features, const Frame& frame);

/// 3D GeoJSON in the map's CRS, which reads back as roads. `width` and `bank` are one number where they do
/// not change, and else one for each point.
std::string centerlines_geojson(std::span<const Centerline> lines, const Frame& frame);

}  // namespace pathground
