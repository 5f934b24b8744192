#pragma once

#include "pathground/raster/reader.h"
#include "pathground/raster/writer.h"

/// OpenEXR, which Debian's GDAL cannot read. The height is the channel Y, else R, else the only one besides
/// alpha.
namespace pathground {

FileFacts exr_facts(const Path& path);
std::shared_ptr<const Reader> open_exr_reader(const Path& path, const FileFacts& file);

/// Keeps the header and the other channels of `source`, if that is an EXR; else writes RGB, as Terrain3D
/// asks. With `file.is_half`, the heights are stored as halves if that loses nothing.
std::unique_ptr<Writer> open_exr_writer(const Path& path, const FileFacts& file, const Path& source);

}  // namespace pathground
