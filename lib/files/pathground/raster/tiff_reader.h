#pragma once

#include "pathground/raster/reader.h"

/// Direct access to a TIFF's tiles and strips, which GDAL does not give.
namespace pathground {

TiffLayout tiff_layout(const Path& path, SampleType type);

/// Whether all of the map is one compressed strip.
bool is_one_strip(const Path& path);

/// Where a TIFF's tiles or strips lie in the file. Any number of threads may read at once.
class TiffPieces {
public:
    explicit TiffPieces(const Path& path);

    /// Of the pieces. Those at the right and the foot may reach past the map.
    const Tiling& tiling() const { return tiling_; }
    /// The piece as it is stored. Empty if it is left out of a sparse file.
    Bytes read(size_t piece) const;

private:
    File file_;
    Tiling tiling_;
    std::vector<std::array<uint64_t, 2>> extents_;  // Offset and size.
};

/// Null unless the file is plain enough to be decoded directly, which is twice as fast as through GDAL.
std::shared_ptr<const Reader> open_tiff_reader(const Path& path, const FileFacts& file);

}  // namespace pathground
