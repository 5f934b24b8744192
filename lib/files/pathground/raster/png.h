#pragma once

#include "pathground/raster/writer.h"

namespace pathground {

/// Grey or RGB, of 8 or 16 bits. It goes through libpng and not GDAL, which would need the whole picture at
/// once.
std::unique_ptr<Writer> open_png_writer(const Path& path, const FileFacts& file);

}  // namespace pathground
