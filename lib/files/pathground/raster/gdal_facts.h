#pragma once

#include "pathground/raster/map_info.h"

class GDALDataset;

namespace pathground {

/// Nothing, if the file does not say where it lies.
std::optional<Placement> placement_of(GDALDataset& dataset, const Path& path);

/// The metadata items by which a file says that pathground wrote it, and as what.
inline constexpr std::array<std::pair<const char*, std::string FileFacts::*>, 3> marks{
    {{"PATHGROUND_BAKE", &FileFacts::bake},
     {"PATHGROUND_PICTURE_OF", &FileFacts::picture_of},
     {"PATHGROUND_DIFF_OF", &FileFacts::diff_of}}};

/// Only the marks of a GeoTIFF or PNG of any kind. None, if it cannot be read.
FileFacts read_marks(const Path& path);

/// Of a GeoTIFF, PNG, ASCII grid, SRTM tile, ENVI or EHdr file. It fails for what a bake would lose.
FileFacts gdal_facts(const Path& path);

/// GDAL's six numbers, which place a texel's corner.
std::array<double, 6> geotransform_of(const Placement& placement);

}  // namespace pathground
