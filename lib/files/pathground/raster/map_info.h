#pragma once

#include <map>
#include <vector>

#include "pathground/system/posix.h"
#include "pathground/raster/options.h"
#include "pathground/core/samples.h"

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
    double epoch = 0;  ///< The year that the coordinates of a dynamic CRS are for, if it says.
    TiffLayout tiff;
    std::vector<std::string> metadata, band_metadata;                ///< KEY=VALUE
    std::map<std::string, std::vector<std::string>> other_metadata;  ///< By domain.
    std::vector<std::string> bands{""};  ///< Their descriptions. Heightmaps have one.
    std::string bake;                    ///< The id of the bake that wrote it, if it says.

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

/// Applies the options to a file's facts. It fails if they leave its heights open, or contradict it.
MapInfo resolve_map(FileFacts file, MapOptions options);

/// Whether it is the options that say what the file's samples stand for.
bool takes_heights_from(const FileFacts& file, const MapOptions& options);

MapInfo describe_map(const Path& path, const MapOptions& options);

}  // namespace pathground
