#pragma once

#include "pathground/raster/writer.h"

namespace pathground {

/// GDAL writes the header, with all that is geographic, and libtiff then takes the compressed pieces as they
/// are.
std::unique_ptr<Writer> open_tiff_writer(const Path& path, const FileFacts& file);

}  // namespace pathground
