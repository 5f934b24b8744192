#pragma once

#include "pathground/history/restore_file.h"
#include "pathground/raster/block_reader.h"

namespace pathground {

/// What to make of a map whose heights are no longer those that its bake wrote.
enum class Edits : uint8_t {
    ask,        ///< A few are sculpting. If most have changed, stop.
    as_sculpt,  ///< All are sculpting. The map must have a restore file.
    as_base     ///< The map is new ground, and any restore file is ignored.
};

struct OpenOptions {
    MapOptions map;
    Path history;  ///< The folder of restore files. Empty: beside each map.
    Edits edits = Edits::ask;
    /// Whether a baked map may be opened without its restore file, by a command that needs no base heights.
    bool record_is_optional = false;
};

/// One heightmap file, and its restore file if it is baked.
struct Terrain {
    Path path;
    MapInfo info;
    Window window;  ///< Its texels in the whole ground.
    std::shared_ptr<const Record> record;
    /// For each block, whether it is still as the bake wrote it. Filled in by `audit`.
    std::vector<uint8_t> intact;
    std::pair<uintmax_t, std::filesystem::file_time_type> stamp;

    std::string name() const { return path.filename().string(); }
    Tiling blocks() const { return {window, block_side, block_side}; }
    bool is_unedited() const { return std::find(intact.begin(), intact.end(), 0) == intact.end(); }
};

Terrain open_terrain(const Path& path, const OpenOptions& options);

/// Fails if the file has been saved again since it was opened.
void require_unchanged(const Terrain& terrain);

Path record_path(const Path& map, const Path& history);
/// The restore file that a map has: in `history`, or else beside it. Empty if it has none.
Path find_record(const Path& map, const Path& history);
Path diff_path(const Path& map);

/// Whether the diff beside a map is its own. Maps that differ only in their extension have one name for their
/// diffs.
bool has_own_diff(const Path& map);

/// The metadata item by which a diff names the extension of its map.
std::string diff_label(const Path& map);

}  // namespace pathground
