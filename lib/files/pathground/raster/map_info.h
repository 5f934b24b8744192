#pragma once

#include <map>
#include <vector>

#include "pathground/core/samples.h"
#include "pathground/raster/interpretation.h"
#include "pathground/system/posix.h"

namespace pathground {

enum class Format : uint8_t { geotiff, raw, png, exr, ascii_grid, read_only };

/// Whether a format keeps its CRS in a .prj, and can hold no mark of a bake.
inline bool has_prj(Format format) { return format == Format::ascii_grid || format == Format::read_only; }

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

/// Where a GeoTIFF says which of its texels have data, besides by their samples.
enum class Mask : uint8_t { none, alpha_band, mask_band };

/// What a file says about itself, and what must be written again with it.
struct FileFacts {
    Format format = Format::geotiff;
    int cols = 0, rows = 0;
    SampleType type = SampleType::float32;
    bool is_half = false;  ///< An EXR of 16-bit floats, which are read as Float32.
    bool big_endian = false;
    double scale = 1, offset = 0;
    std::optional<double> no_data;
    Mask mask = Mask::none;
    std::string unit;
    std::optional<Placement> placement;
    double epoch = 0;  ///< The year that the coordinates of a dynamic CRS are for, if it says.
    TiffLayout tiff;
    std::vector<std::string> metadata, band_metadata;                ///< KEY=VALUE
    std::map<std::string, std::vector<std::string>> other_metadata;  ///< By domain.
    std::vector<std::string> bands{""};  ///< Their descriptions. Heightmaps have one.
    std::string bake;                    ///< The id of the bake that wrote it, if it says.

    std::string picture_of;  ///< What a picture that pathground makes is: "masks", say.
    std::string diff_of;     ///< For a diff, the extension of its map.

    std::optional<Encoding> encoding;

    Tiling blocks() const { return {{0, 0, cols, rows}, block_side, block_side}; }
    size_t texel_size() const { return sample_size(type) * bands.size(); }
};

/// A heightmap: a file's facts, read with the user's options.
struct MapInfo {
    FileFacts file;
    Interpretation how;      ///< What applies to it, to be remembered.
    Storage storage;         ///< From its samples to metres.
    double height_unit = 1;  ///< Metres in the unit that users give and read its heights in.
    Placement placement;
    bool is_scaled_by_flags = false;  ///< It is they, and not the file, that say what its samples stand for.
};

/// The format that a name stands for; nothing if it is no heightmap's.
std::optional<Format> format_of(const Path& path);

/// Where the cell size, origin and flip put a grid of so many rows.
Placement placement_from(const Interpretation& options, int rows);

/// Fails if the file is of no format that is read, or contradicts the size that is given.
FileFacts read_facts(const Path& path, const Interpretation& how);

/// Whether a file says what its samples stand for, as an elevation model does. A georeferenced map of plain
/// 16-bit samples may be one or an engine's; it is the first if `range_is_for_output`.
bool has_own_heights(const FileFacts& file, bool range_is_for_output);

/// Whether every float of a map could be a share of a range, as terrain tools export them, and not a height.
bool holds_shares(const Path& path, const FileFacts& file);

/// Fails if a file's heights are left open, or are contradicted. `how.height_range` must be meant for its
/// samples.
MapInfo resolve_map(FileFacts file, Interpretation how, bool has_own_heights);

}  // namespace pathground
