#pragma once

#include <gdal.h>

#include "pathground/raster/reader.h"

/// GeoTIFF, PNG, ASCII grid, SRTM, ENVI and EHdr.
namespace pathground {

/// The metadata item by which a GeoTIFF says that it is baked.
inline constexpr const char* bake_key = "PATHGROUND_BAKE";

FileFacts gdal_facts(const Path& path);
std::shared_ptr<const Reader> open_gdal_reader(const Path& path, const FileFacts& file);

GDALDataType gdal_type(SampleType type);

/// GDAL's six numbers, which place a texel's corner.
std::array<double, 6> geotransform_of(const Placement& placement);

}  // namespace pathground
