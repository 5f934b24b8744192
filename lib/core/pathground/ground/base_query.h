#pragma once

#include "pathground/ground/memory_store.h"
#include "pathground/ground/tiled_ground.h"

namespace pathground {

/// Answers an editor's questions about the base, between which it may sculpt. The ground is examined again
/// only when a block that is asked about has changed.
class BaseQuery {
public:
    /// The store's histories must not change while this lives.
    explicit BaseQuery(const MemoryStore& store) : store_(store) {}

    /// Places off every terrain are unknown, unless `clamp`.
    std::vector<double> heights(std::span<const Vec2> places, bool clamp);

private:
    void refresh(const std::vector<BlockId>& scope);

    const MemoryStore& store_;
    std::unique_ptr<TiledGround> ground_;
    std::map<BlockId, uint64_t> edited_;  // The hashes that `ground_` saw, where they are not the history's.
};

}  // namespace pathground
