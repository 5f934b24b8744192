#pragma once

#include "pathground/maps/map_store.h"

/// The rules for writing over files.
namespace pathground {

/// A bake that lies where a map is to be written.
struct LastBake {
    explicit LastBake(MapStore opened) : maps(std::move(opened)), audit(maps) {}

    MapStore maps;
    Audit audit;
};

/// Returns the bake that lies at `output`, if any. Without `overwrite`, it fails if replacing what is there
/// would lose anything: only an unedited bake that was not made in place can be made again.
std::shared_ptr<const LastBake> inspect_output(const Path& output, const Path& history, bool overwrite,
                                               const std::shared_ptr<BlockReader>& reader);

/// Fails, without `overwrite`, if the name of a map's diff is taken by a file that is no diff, or by that of
/// another map which is still there.
void require_free_diff(const Path& map, bool overwrite);

/// Fails if a picture, mesh or report would replace a bake or a read-only file, or, without `overwrite`, any
/// file that pathground did not write as one of those.
void require_replaceable(const Path& output, const Path& history, bool overwrite);

/// Where Unreal's JSON file must be written beside a RAW, if it is wanted and is not there already.
std::optional<Path> size_file_for(const MapFile& source, const Path& output, const MapInfo& info,
                                  bool overwrite);

/// Fails if an output is one of the inputs, by any name.
void require_apart(const std::vector<Path>& inputs, const std::vector<Path>& outputs);

/// Fails unless the output's extension is one of those that `flag` writes.
void require_extension(const Path& output, const char* flag, const std::vector<std::string>& extensions);

}  // namespace pathground
