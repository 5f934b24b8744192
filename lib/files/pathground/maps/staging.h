#pragma once

#include "pathground/system/transaction.h"
#include "pathground/raster/writer.h"
#include "pathground/maps/terrain.h"

/// The rules for writing over files.
namespace pathground {

/// Stages a raster with the sidecars that it needs, and removes those that would serve stale heights or
/// places. `source` is the map that it is made from, and `model` a file whose permissions it takes if it is
/// new.
std::unique_ptr<Writer> stage_raster(Transaction& transaction, const Path& path, const FileFacts& file,
                                     const Path& source = {}, const Path& model = {});

/// Removes a map's diff and restore file, wherever they are kept.
void stage_removal_of_bake(Transaction& transaction, const Path& map, const Path& history);

/// A folder of restore files may serve several maps of one name. So one there that is about to go, without
/// having been matched to its map, is kept as NAME.restore.replaced-HASH.
void keep_foreign_record(Transaction& transaction, const Path& map, const Path& history);

/// Returns the bake that lies at `output`, if any, audited. Without `overwrite`, it fails if replacing what
/// is there would lose anything: only an unedited bake that was not made in place can be made again.
std::optional<Terrain> inspect_output(const Path& output, const Path& history, bool overwrite,
                                      BlockReader& reader);

/// Fails if an output is one of the inputs, by any name.
void require_apart(const std::vector<Path>& inputs, const std::vector<Path>& outputs);

/// Fails if a report or picture would be written over a baked map or a restore file.
void require_no_bake(const Path& output, const Path& history);

/// The name of a tile's output in a folder: its own, or .tif in place of a format that is only read.
Path output_name(const Terrain& tile);

}  // namespace pathground
