#pragma once

#include <memory>

#include "pathground/raster/map_info.h"

namespace pathground {

/// Reads a heightmap's samples. Any number of threads may call it at once.
class Reader {
public:
    virtual ~Reader() = default;

    /// The pieces that the file is best read in: blocks, bands of rows, or all of it.
    virtual Tiling chunks() const = 0;
    virtual Samples read(const Window& chunk) const = 0;
};

std::shared_ptr<const Reader> open_reader(const Path& path, const FileFacts& file);

/// Fails if a piece that must be decoded at once is past limits::decoded_texels.
void require_decodable(int cols, int rows);

/// Groups a file's own tiles or strips into pieces that are worth a read.
Tiling chunks_for(const FileFacts& file, int tile_width, int tile_height);

}  // namespace pathground
