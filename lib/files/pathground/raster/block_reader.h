#pragma once

#include "pathground/core/cache.h"
#include "pathground/raster/reader.h"
#include "pathground/raster/tiff_reader.h"

namespace pathground {

/// Reads blocks of any number of maps, and keeps only a few files open and a few bands of rows decoded.
/// Any number of threads may call it at once. Errors name the file.
class BlockReader {
public:
    /// `widest_row` is the most bytes in a row of any of the maps.
    explicit BlockReader(size_t widest_row);

    Samples read(const Path& path, const FileFacts& file, size_t block);

    /// The block still compressed. Empty unless the file is a TIFF in blocks that holds it.
    Bytes read_encoded(const Path& path, const FileFacts& file, size_t block);

private:
    /// A file's heights, or its mask.
    using Source = std::pair<Path, bool>;

    Samples read_window(const Source& source, const FileFacts& file, const Window& window);

    Cache<Source, Reader> readers_;
    Cache<Path, TiffPieces> pieces_;
    Cache<std::pair<Source, size_t>, Samples> chunks_;
};

}  // namespace pathground
