#pragma once

#include "pathground/core/box_index.h"
#include "pathground/maps/terrain.h"

namespace pathground {

struct BlockId {
    size_t terrain = 0, block = 0;
    friend auto operator<=>(const BlockId&, const BlockId&) = default;
};

enum class Layer : uint8_t { base, now };

/// A block's samples, in the world's storage.
struct Block {
    Samples now;
    std::optional<Samples> unbaked;  ///< The base, if a bake changed anything here.

    const Samples& operator[](Layer layer) const { return layer == Layer::base && unbaked ? *unbaked : now; }
};

/// A ground on disk: one heightmap, or a folder of them. It holds a bounded number of blocks decoded, and any
/// number of threads may read it at once.
class World {
public:
    /// The caller has settled `path`, or holds a transaction on it.
    World(const Path& path, const OpenOptions& options);

    bool is_folder = false;
    std::vector<Terrain> terrains;
    Frame frame;
    /// What blocks are converted to as they are read. It may be set before the first is.
    Storage storage;

    BlockReader& reader() const { return *reader_; }
    Window window_of(BlockId id) const { return terrains[id.terrain].blocks()[id.block]; }
    std::vector<BlockId> blocks_in(const Window& window) const;
    /// The first block that holds a texel, if any does.
    std::optional<BlockId> block_at(int col, int row) const;

    std::shared_ptr<const Block> block(BlockId id) const;
    /// Unknown outside the terrains. With `needs`, only the blocks that touch one of those windows are read.
    Heights heights(const Window& window, Layer layer, std::span<const Window> needs = {}) const;

    /// Audits every baked terrain. With `edits`, it requires that each one's bake can be taken out.
    void audit_all(std::optional<Edits> edits);
    /// Fails, with the place, where a terrain shares texels with another and their base heights differ.
    void require_borders_agree(size_t terrain) const;
    /// Fails unless at least one terrain is baked. Returns the manifest of the first.
    const Manifest& require_bake() const;
    /// Fails if a file was saved again while it was read.
    void require_all_unchanged() const;

    /// The maps and their restore files.
    std::vector<Path> files() const;

    /// The footprints of all the restore files, each once, in this world's plan.
    std::vector<Footprint> recorded_footprints() const;
    /// From the plan of a terrain's restore file to this world's. They differ for a tile that is opened
    /// alone.
    Vec2 shift_of(const Terrain& terrain) const;

private:
    Path path_;
    BoxIndex index_;  // Of the terrains, in texels.
    std::unique_ptr<BlockReader> reader_;
    std::unique_ptr<Cache<BlockId, Block>> blocks_;
};

}  // namespace pathground
