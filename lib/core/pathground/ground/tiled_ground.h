#pragma once

#include "pathground/core/cache.h"
#include "pathground/evidence/remains.h"
#include "pathground/ground/audit.h"
#include "pathground/ground/edits.h"

namespace pathground {

enum class Layer : uint8_t { base, now };

/// A block's samples, in the ground's storage.
struct Block {
    Samples now;
    std::optional<Samples> unbaked;  ///< The base, if a bake changed anything here.

    const Samples& operator[](Layer layer) const { return layer == Layer::base && unbaked ? *unbaked : now; }
};

struct ReadingOptions {
    /// How to find the base under edits. Without it, the base is right only in blocks that are intact.
    std::optional<Edits> edits;
    std::optional<Storage> storage;  ///< What blocks are converted to. Else the first terrain's.
    bool drops_masks = false;        ///< Masked texels become no-data samples, for a format that has no mask.
    /// The blocks that will be read. If none of them is edited, no other is looked at. Else all of them.
    std::optional<std::vector<BlockId>> scope;
};

/// A ground and its base, as they are now. The commands read one over files, and `Ground` one over memory.
///
/// It holds a bounded number of blocks decoded, and any number of threads may read it at once. The store must
/// outlive it, unchanged.
class TiledGround {
public:
    /// It fails if the edits since the last bake leave the base in doubt.
    explicit TiledGround(const BlockStore& store, const ReadingOptions& options = {});

    const BlockStore& store() const { return audit_.store(); }
    const Audit& audit() const { return audit_; }
    const Grid& grid() const { return store().frame().grid; }
    const Storage& storage() const { return storage_; }

    /// Whether edits were found in the scope, so that the whole ground was examined.
    bool was_examined() const { return remains_.has_value(); }
    /// Whether a block's base is just what its last bake started from.
    bool has_its_last_base(BlockId id) const;

    std::shared_ptr<const Block> block(BlockId id) const;
    /// Unknown outside the terrains. With `needs`, only the blocks that touch one of those windows are read.
    Heights heights(const Window& window, Layer layer, std::span<const Window> needs = {}) const;
    /// Bilinear, and clamped at the border.
    std::vector<double> sample(std::span<const Vec2> places, Layer layer) const;

    /// Fails, with the place, where a terrain shares texels with another and their base heights differ.
    void require_borders_agree(size_t terrain) const;

private:
    Audit audit_;
    Storage storage_;
    bool drops_masks_;
    std::optional<Remains> remains_;
    mutable Cache<BlockId, Block> blocks_;
};

}  // namespace pathground
