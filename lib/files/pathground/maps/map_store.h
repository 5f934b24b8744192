#pragma once

#include "pathground/ground/tiled_ground.h"
#include "pathground/maps/map_file.h"
#include "pathground/raster/block_reader.h"

namespace pathground {

/// A ground on disk: one heightmap, or a folder of them.
class MapStore : public BlockStore {
public:
    /// `path` is what the user named.
    MapStore(Path path, Frame frame, std::vector<MapFile> maps, std::shared_ptr<BlockReader> reader);

    const std::vector<MapFile>& maps() const { return maps_; }
    bool is_folder() const { return is_folder_; }
    const std::shared_ptr<BlockReader>& reader() const { return reader_; }

    Samples read(BlockId id) const override;
    uint64_t stored_hash(BlockId id) const override;
    /// The diff is the sign: it belongs to the map's bake if taking it off the map leaves the base.
    bool shows_another_bake(BlockId id) const override;

    /// The block still compressed, if it is valid as it is in a file of the form `target`. Else empty.
    Bytes stored_for(BlockId id, const FileFacts& target) const;
    /// The diff's block as it is stored. Empty where it is all zero, and nothing if it is missing or damaged.
    std::optional<Bytes> stored_diff(BlockId id) const;

    /// The history of the first map that has one. Null if none has.
    const History* first_history() const;
    /// The same, but it fails if none has.
    const History& require_bake() const;
    /// Fails if a file was saved again while it was read.
    void require_all_unchanged() const;

    /// The maps and their restore files.
    std::vector<Path> files() const;
    /// "FILE: SECTION" for each damaged section of a restore file.
    std::vector<std::string> damaged() const;
    /// Those of every restore file. It fails if any are damaged.
    std::vector<Footprint> require_footprints() const;

private:
    Path path_;
    bool is_folder_;
    std::vector<MapFile> maps_;
    std::shared_ptr<BlockReader> reader_;
};

/// The caller has recovered `path`, or holds a transaction on it. Where the base is needed, it fails for a
/// restore file in a shared folder that nothing ties to its map.
MapStore open_maps(const Path& path, const OpenOptions& options, const Purpose& purpose = {});

}  // namespace pathground
