#pragma once

#include "pathground/bake/bake.h"
#include "pathground/raster/map_info.h"

/// What each engine's importer takes, and must be told.
namespace pathground {

/// Fails, with the nearest sizes that fit, for one that the engine would pad or crop.
void require_level_size(Engine engine, int cols, int rows);

ImportSettings import_settings(const Frame& frame, const MapInfo& map);

}  // namespace pathground
