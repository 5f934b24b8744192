#pragma once

#include "pathground/core/grid.h"
#include "pathground/core/storage.h"
#include "pathground/system/posix.h"

namespace pathground {

/// Fails unless the file holds a number for each texel of `size`. GDAL reads a word that is no number as 0,
/// and takes a last number that is cut short as it stands. `type` is what GDAL reads the heights as.
void require_whole_ascii_grid(const Path& path, const Window& size, SampleType type);

}  // namespace pathground
