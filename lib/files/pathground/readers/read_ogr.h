#pragma once

#include "pathground/roads/feature.h"
#include "pathground/system/posix.h"

namespace pathground {

/// Whether the extension is that of a format which GDAL reads for pathground.
bool is_ogr_format(const Path& path);

/// One FeatureFile for each layer, since each has its own CRS. Of a file with several, `layers` picks some by
/// patterns.
std::vector<FeatureFile> read_ogr_roads(const Path& path, std::string_view layers);

}  // namespace pathground
