#pragma once

#include <vector>

#include "pathground/core/system.h"
#include "pathground/raster/options.h"
#include "pathground/raster/samples.h"

namespace pathground {

enum class Format : uint8_t { geotiff, raw, png, exr, read_only };

/// How a TIFF's samples are packed.
struct TiffLayout {
    uint16_t compression = 8;  ///< libtiff's number; 8 is DEFLATE.
    uint16_t predictor = 1;
    bool tiled = true, big = false;
    /// The file's tiles are whole blocks in this machine's byte order, so they can be copied still
    /// compressed.
    bool in_blocks = true;
    bool favours_speed = false;  ///< Over size, when it is written.
};

/// What a file says about itself, and what must be written again with it.
struct FileFacts {
    Format format = Format::geotiff;
    int cols = 0, rows = 0;
    SampleType type = SampleType::float32;
    bool is_half = false;  ///< An EXR of 16-bit floats, which are read as Float32.
    bool big_endian = false;
    double scale = 1, offset = 0;
    std::optional<double> no_data;
    std::string unit;
    std::optional<Placement> placement;
    TiffLayout tiff;
    std::vector<std::string> metadata, band_metadata;  ///< KEY=VALUE
    std::vector<std::string> bands{""};                ///< Their descriptions. Heightmaps have one.
    std::string bake;                                  ///< The id of the bake that wrote it, if it says.

    Tiling blocks() const { return {{0, 0, cols, rows}, block_side, block_side}; }
    size_t texel_size() const { return sample_size(type) * bands.size(); }
};

/// A heightmap: a file's facts, read with the user's options.
struct MapInfo {
    FileFacts file;
    MapOptions options;  ///< Those that apply to it, to be remembered.
    Storage storage;     ///< From its samples to metres.
    double height_unit = 1;
    Placement placement;
};

/// The format that a name stands for; nothing if it is no heightmap's.
std::optional<Format> format_of(const Path& path);

/// Where the cell size, origin and flip put a grid of so many rows.
Placement placement_from(const MapOptions& options, int rows);

MapInfo describe_map(const Path& path, const MapOptions& options);

/// What a bake of `source` becomes when written to `path`. Coarse whole numbers become Float32 and 8-bit PNGs
/// 16-bit, unless `keep_type`. `given` is what the user passed.
MapInfo describe_output(const MapInfo& source, const Path& path, const MapOptions& given, bool keep_type);

/// The same map with other samples, which mean what `storage` says.
MapInfo with_storage(MapInfo info, const Storage& storage);

/// A tiled, compressed GeoTIFF or a PNG on a grid, for outputs that are no heightmaps.
FileFacts describe_picture(Format format, const Window& size, SampleType type, std::vector<std::string> bands,
                           const std::optional<Placement>& placement);

}  // namespace pathground
