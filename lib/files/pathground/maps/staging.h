#pragma once

#include "pathground/maps/map_file.h"
#include "pathground/raster/writer.h"
#include "pathground/system/transaction.h"

/// Putting maps, and what lies beside them, into a transaction.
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
void keep_foreign_restore_file(Transaction& transaction, const Path& map, const Path& history);

/// The name of a tile's output in a folder: its own, or .tif in place of a format that is only read.
Path output_name(const MapFile& tile);

}  // namespace pathground
