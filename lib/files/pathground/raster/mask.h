#pragma once

#include "pathground/raster/reader.h"

/// A GeoTIFF's alpha band or mask.
namespace pathground {

/// The `.msk` file beside a map. Empty if there is none.
Path mask_beside(const Path& map);

/// Reads a byte for each texel, which is 0 where there is no data.
std::shared_ptr<const Reader> open_mask_reader(const Path& map, const FileFacts& file);

/// Gives a finished GeoTIFF the alpha band or the mask of `source`. A mask goes inside it.
void copy_mask(const Path& source, const Path& target, const FileFacts& file);

}  // namespace pathground
