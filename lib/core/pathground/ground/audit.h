#pragma once

#include <atomic>

#include "pathground/ground/store.h"

namespace pathground {

/// A yes or no for each block of a store, worked out when it is first asked for. Threads may share it.
class BlockAnswers {
public:
    explicit BlockAnswers(const BlockStore& store) {
        for (size_t terrain = 0; terrain < store.terrains().size(); ++terrain)
            answers_.emplace_back(store.blocks(terrain).count());
    }

    template <class Find>
    bool get(BlockId id, Find&& find) const {
        std::atomic<Answer>& answer = answers_[id.terrain][id.block];
        if (answer == Answer::none) answer = find() ? Answer::yes : Answer::no;
        return answer == Answer::yes;
    }

private:
    enum class Answer : uint8_t { none, no, yes };

    mutable std::vector<std::vector<std::atomic<Answer>>> answers_;
};

/// Tells which blocks of a store are still as their last bake left them. The store must outlive it,
/// unchanged.
class Audit {
public:
    explicit Audit(const BlockStore& store) : store_(store), intact_(store) {}

    const BlockStore& store() const { return store_; }

    /// False in a terrain with no history.
    bool is_intact(BlockId id) const;
    /// Whether a block is intact, or differs only by the re-rounding that its bake allowed for.
    bool is_as_baked(BlockId id) const;
    /// Those of `ids` that have a history and are not intact.
    std::vector<BlockId> edited_among(const std::vector<BlockId>& ids) const;
    std::vector<BlockId> edited() const {
        return edited_among(store_.blocks_in(store_.frame().grid.window()));
    }

private:
    const BlockStore& store_;
    BlockAnswers intact_;
};

}  // namespace pathground
