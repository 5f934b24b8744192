#pragma once

#include "pathground/system/posix.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// Whether the extension is one of GeoPackage, Shapefile, OSM or GPX.
bool is_ogr_format(const Path& path);

/// One FeatureFile for each layer, since each has its own CRS.
std::vector<FeatureFile> read_ogr_roads(const Path& path);

}  // namespace pathground
