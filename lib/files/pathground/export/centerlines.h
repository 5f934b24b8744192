#pragma once

#include "pathground/core/frame.h"
#include "pathground/design/design.h"

namespace pathground {

/// How such a file starts, by which it is known again.
inline constexpr std::string_view centerlines_start =
    R"({"type":"FeatureCollection","generator":"pathground",)";

/// 3D GeoJSON in the map's CRS, which reads back as roads. `width` and `bank` are one number where they do
/// not change, and else one for each point.
std::string centerlines_geojson(std::span<const Centerline> lines, const Frame& frame);

}  // namespace pathground
