#pragma once

#include "pathground/gis/gdal.h"
#include "pathground/raster/mask.h"
#include "pathground/raster/reader.h"

namespace pathground {

/// With only the drivers that the name calls for, and only the sidecars that place it.
GDALDatasetUniquePtr open_raster(const Path& path, const GdalScope& gdal);

std::shared_ptr<const Reader> open_gdal_reader(const Path& path, const FileFacts& file);

bool is_palette_png(GDALDataset& dataset);

GDALDataType gdal_type(SampleType type);

}  // namespace pathground
