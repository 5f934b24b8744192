#pragma once

#include "pathground/raster/reader.h"

/// Web tiles that pack a height into a colour's three bytes. They are read as Float32 metres.
namespace pathground {

FileFacts terrain_rgb_facts(const Path& path, Encoding encoding);
std::shared_ptr<const Reader> open_terrain_rgb_reader(const Path& path, const FileFacts& file);

}  // namespace pathground
