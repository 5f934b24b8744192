#pragma once

#include "pathground/ground/audit.h"
#include "pathground/ground/ground.h"
#include "pathground/ground/store.h"

namespace pathground {

/// A terrain's history as it stands between two edits.
class MemoryHistory : public History {
public:
    std::vector<std::shared_ptr<const Imprint>> imprints;    ///< By block. Null where nothing changed.
    std::shared_ptr<const std::vector<Footprint>> surfaces;  ///< Of the whole ground.

    std::shared_ptr<const Imprint> imprint(size_t block) const override { return imprints[block]; }
    std::optional<std::vector<Footprint>> footprints() const override { return *surfaces; }
};

/// Blocks of the arrays that an editor holds, rounded to the terrains' storage as they are read.
class MemoryStore : public BlockStore {
public:
    MemoryStore(Frame frame, std::vector<Terrain> terrains, std::vector<SampleArray> arrays, int side)
        : BlockStore(std::move(frame), std::move(terrains), side), arrays_(std::move(arrays)) {}

    Samples read(BlockId id) const override;
    uint64_t stored_hash(BlockId id) const override;

    /// Stores the samples of `fresh` that differ from `was`. The other texels keep their bits.
    void write(BlockId id, const Samples& was, const Samples& fresh) const;
    /// The heights as they are now: bilinear, and clamped at the border.
    std::vector<double> sample(std::span<const Vec2> places) const;

    const std::vector<SampleArray>& arrays() const { return arrays_; }
    void rebind(size_t terrain, void* samples) { arrays_[terrain].samples = samples; }

    /// The same samples and histories in blocks of another size.
    MemoryStore with_block_side(int side) const { return {frame(), terrains(), arrays_, side}; }

private:
    std::byte* address(size_t terrain, int col, int row) const;

    std::vector<SampleArray> arrays_;
};

/// A terrain's entries and imprints in the blocks of `to`, which holds the same samples as `audit`'s store.
/// Blocks that were edited stay so, and the caches are left behind.
MemoryHistory in_blocks_of(const BlockStore& to, size_t terrain, const Audit& audit);

}  // namespace pathground
