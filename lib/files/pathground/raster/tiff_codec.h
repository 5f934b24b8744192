#pragma once

#include "pathground/raster/map_info.h"

/// Compresses and decompresses single tiles and strips, on any thread.
namespace pathground {

/// The nearest layout that pathground writes: in blocks if tiled, and DEFLATE in place of any codec that can
/// lose bits.
TiffLayout writable(TiffLayout layout, SampleType type);

Bytes encode_tiff(const FileFacts& file, Samples samples);

/// Whether `decode_tiff` takes the layout. GDAL reads the rest.
bool decodes_directly(const TiffLayout& layout);

/// `samples` has the size of a whole tile or strip. One at the foot of the map may hold only `needed` bytes.
void decode_tiff(const TiffLayout& layout, ByteView encoded, size_t needed, Samples& samples);

}  // namespace pathground
