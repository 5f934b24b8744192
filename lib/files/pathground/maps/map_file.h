#pragma once

#include "pathground/history/restore_file.h"
#include "pathground/raster/map_info.h"

namespace pathground {

/// One heightmap file, and its restore file if it is baked.
struct MapFile {
    Path path;
    MapInfo info;
    Window window;  ///< Its texels in the whole ground.
    Path restore_path;
    std::shared_ptr<const RestoreFile> history;
    std::pair<uintmax_t, std::filesystem::file_time_type> stamp;

    std::string name() const { return path.filename().string(); }
};

/// What a command needs of the maps that it opens.
struct Purpose {
    /// Else a baked map may be opened without its restore file.
    bool needs_base = true;
    /// The output cannot do without the range or the engine, so they may not be meant for the input.
    bool range_is_for_output = false;
};

/// Opens maps that are read alike: one, or the tiles of a folder. Each lies at column 0 and row 0.
std::vector<MapFile> open_map_files(const std::vector<Path>& paths, const OpenOptions& options,
                                    const Purpose& purpose);

std::shared_ptr<const RestoreFile> open_restore_file(const Path& path);

/// Fails if the file has been saved again since it was opened.
void require_unchanged(const MapFile& map);

Path restore_path_of(const Path& map, const Path& history);
/// The restore file that a map has: in `history`, or else beside it. Empty if it has none.
Path find_restore_file(const Path& map, const Path& history);

Path diff_path(const Path& map);
/// Whether the diff beside a map is its own. Maps that differ only in their extension have one name for their
/// diffs.
bool has_own_diff(const Path& map);

}  // namespace pathground
