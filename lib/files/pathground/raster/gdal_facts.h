#pragma once

#include "pathground/raster/map_info.h"

namespace pathground {

/// The metadata item by which a GeoTIFF says that it is baked.
inline constexpr const char* bake_key = "PATHGROUND_BAKE";

/// Of a GeoTIFF, PNG, ASCII grid, SRTM tile, ENVI or EHdr file. It fails for what a bake would lose.
FileFacts gdal_facts(const Path& path);

/// GDAL's six numbers, which place a texel's corner.
std::array<double, 6> geotransform_of(const Placement& placement);

}  // namespace pathground
