#pragma once

#include <map>
#include <memory>
#include <optional>

#include "pathground/core/box_index.h"
#include "pathground/history/history.h"

namespace pathground {

struct BlockId {
    size_t terrain = 0, block = 0;

    friend auto operator<=>(const BlockId&, const BlockId&) = default;
};

/// One heightmap of a ground.
struct Terrain {
    std::string name;  ///< For messages.
    Window window;     ///< Its texels in the whole ground.
    Storage storage;
    std::shared_ptr<const History> history;  ///< Null if it was never baked.
};

/// Where a ground's samples are kept: in memory, or in files. A store knows nothing of roads or of what is
/// base. Any number of threads may read it at once.
class BlockStore {
public:
    virtual ~BlockStore() = default;

    const Frame& frame() const { return frame_; }
    std::vector<Window> windows() const {
        std::vector<Window> all;
        for (const Terrain& terrain : terrains()) all.push_back(terrain.window);
        return all;
    }
    const std::vector<Terrain>& terrains() const { return terrains_; }
    Tiling blocks(size_t terrain) const { return {terrains_[terrain].window, side_, side_}; }
    Window window_of(BlockId id) const { return blocks(id.terrain)[id.block]; }
    std::vector<BlockId> blocks_in(const Window& window) const;
    std::vector<uint32_t> terrains_in(const Window& window) const;
    /// The first block that holds a texel, if any does.
    std::optional<BlockId> block_at(int col, int row) const;

    /// Null if the terrain has no history.
    const BlockEntry* entry(BlockId id) const;
    bool has_imprint(BlockId id) const { return entry(id) != nullptr && entry(id)->imprint_texels > 0; }
    std::shared_ptr<const Imprint> imprint(BlockId id) const;

    /// A block as it is now, in its terrain's storage.
    virtual Samples read(BlockId id) const = 0;
    /// A hash of a block that takes no decoding. 0 if the store has none.
    virtual uint64_t stored_hash(BlockId id) const = 0;
    /// Whether the store has a sign of its own that a block holds another bake than the one in its history.
    virtual bool shows_another_bake(BlockId /*id*/) const { return false; }

protected:
    BlockStore(Frame frame, std::vector<Terrain> terrains, int side);

private:
    Frame frame_;
    std::vector<Terrain> terrains_;
    int side_;
    BoxIndex index_;  // Of the terrains, in texels.
};

/// The places in each block, as indices, by block. Places off every terrain are left out, unless `clamp`.
std::map<BlockId, std::vector<uint32_t>> bin_places(const BlockStore& store, std::span<const Vec2> places,
                                                    bool clamp);

/// From the plan of a terrain's history to the store's. They differ for a tile that is opened alone.
Vec2 from_history(const BlockStore& store, size_t terrain, Vec2 place);

/// The warnings of all the histories, each once, in the store's plan.
std::vector<Warning> recorded_warnings(const BlockStore& store);

/// The footprints of all the histories, each once, in the store's plan. Nothing, if any are damaged.
std::optional<std::vector<Footprint>> recorded_footprints(const BlockStore& store);

}  // namespace pathground
