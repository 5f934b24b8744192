#include "pathground/ground/tiled_ground.h"

#include "pathground/core/fail.h"
#include "pathground/ground/examine.h"

namespace pathground {

namespace {

/// A map of up to 4097 x 4097 floats is kept whole, and so decoded once for draping and baking both. A larger
/// one needs only the three rows of blocks round the one that is being baked.
size_t cache_bytes(const BlockStore& store) {
    constexpr size_t least = 32U << 20U, most = 68U << 20U;
    if (store.frame().grid.window().size() * sizeof(float) <= most) return most;
    size_t widest_row = 0;
    for (const Terrain& terrain : store.terrains())
        widest_row = std::max(widest_row, static_cast<size_t>(terrain.window.width) *
                                              sample_size(terrain.storage.type) * (terrain.history ? 2 : 1));
    return std::clamp(widest_row * block_side * 7 / 2, least, most);
}

std::optional<Remains> remains_for(const Audit& audit, const ReadingOptions& options) {
    if (!options.edits || (options.scope && audit.edited_among(*options.scope).empty())) return std::nullopt;
    return examine(audit, options.edits != Edits::judge);
}

}  // namespace

TiledGround::TiledGround(const BlockStore& store, const ReadingOptions& options)
    : audit_(store),
      storage_(options.storage.value_or(store.terrains()[0].storage)),
      drops_masks_(options.drops_masks),
      remains_(remains_for(audit_, options)),
      blocks_(cache_bytes(store)) {}

bool TiledGround::has_its_last_base(BlockId id) const {
    return audit_.is_intact(id) && (!remains_ || remains_->is_whole_in(store().window_of(id)));
}

std::shared_ptr<const Block> TiledGround::block(BlockId id) const {
    return blocks_.get(id, [&] {
        const Terrain& terrain = store().terrains()[id.terrain];
        const auto block = std::make_shared<Block>(Block{store().read(id)});
        if (store().has_imprint(id)) {
            static const Remains all_there;
            block->unbaked = take_out(*store().imprint(id), block->now, store().window_of(id),
                                      terrain.storage, remains_ ? *remains_ : all_there)
                                 .base;
        }
        const auto convert = [&](Samples& samples) {
            if (!means_the_same(terrain.storage, storage_))
                samples = converted(samples, terrain.storage, storage_);
            if (drops_masks_) samples = without_mask(std::move(samples), storage_);
        };
        within(terrain.name, [&] {
            convert(block->now);
            if (block->unbaked) convert(*block->unbaked);
        });
        return Cache<BlockId, Block>::Loaded{block, block->now.bytes.size() * (block->unbaked ? 2 : 1)};
    });
}

Heights TiledGround::heights(const Window& window, Layer layer, std::span<const Window> needs) const {
    Heights result(window, unknown);
    std::vector<BlockId> ids = store().blocks_in(window);
    std::erase_if(ids, [&](BlockId id) {
        const auto touches = [&](const Window& need) {
            return !overlap(need, store().window_of(id)).empty();
        };
        return !needs.empty() && std::none_of(needs.begin(), needs.end(), touches);
    });
    // Blocks that another thread is decoding come last, by when it is likely done.
    std::stable_partition(ids.begin(), ids.end(), [&](BlockId id) { return !blocks_.has(id); });
    for (const BlockId id : ids) read_heights((*block(id))[layer], store().window_of(id), storage_, result);
    return result;
}

std::vector<double> TiledGround::sample(std::span<const Vec2> places, Layer layer) const {
    Window window;  // Of the block in hand.
    std::shared_ptr<const Block> in_hand;
    const auto height = [&](int col, int row) {
        if (!window.contains(col, row)) {
            const auto id = store().block_at(col, row);
            if (!id) return unknown;
            window = store().window_of(*id);
            in_hand = block(*id);
        }
        const Samples& samples = (*in_hand)[layer];
        const double value = sample_at(samples, storage_.type, window.index(col, row));
        return is_no_data(value, storage_) || is_masked(samples, window.index(col, row))
                   ? unknown
                   : storage_.height(value);
    };
    std::vector<double> heights;
    heights.reserve(places.size());
    for (const Vec2 place : places) heights.push_back(bilinear(grid(), place, height));
    return heights;
}

void TiledGround::require_borders_agree(size_t terrain) const {
    const Terrain& own = store().terrains()[terrain];
    for (const uint32_t other : store().terrains_in(own.window)) {
        const Tiling shared{overlap(own.window, store().terrains()[other].window), block_side, block_side};
        for (size_t piece = 0; piece < shared.count() && other != terrain; ++piece) {
            const Window window = shared[piece];
            Heights ours(window), theirs(window);
            for (const BlockId id : store().blocks_in(window))
                if (id.terrain == terrain || id.terrain == other)
                    read_heights((*block(id))[Layer::base], store().window_of(id), storage_,
                                 id.terrain == other ? theirs : ours);
            const auto [a, b] =
                std::mismatch(ours.values.begin(), ours.values.end(), theirs.values.begin(), is_same_height);
            if (a == ours.values.end()) continue;
            const std::div_t offset = std::div(static_cast<int>(a - ours.values.begin()), window.width);
            const int col = window.col + offset.rem, row = window.row + offset.quot;
            fail(ErrorCode::borders_disagree,
                 "{} and {} disagree on their shared border at {}, column {} and row {} of the first: {:.3f} "
                 "m "
                 "against {:.3f} m; give both the same heights there",
                 own.name, store().terrains()[other].name,
                 describe_place(store().frame(), grid().place(col, row)), col - own.window.col,
                 row - own.window.row, *a, *b);
        }
    }
}

}  // namespace pathground
