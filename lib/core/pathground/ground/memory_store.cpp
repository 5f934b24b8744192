#include "pathground/ground/memory_store.h"

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/ground/audit.h"

namespace pathground {

std::byte* MemoryStore::address(size_t terrain, int col, int row) const {
    const SampleArray& array = arrays_[terrain];
    return static_cast<std::byte*>(array.samples) +
           array.window.index(col, row) * sample_size(array.storage.type);
}

Samples MemoryStore::read(BlockId id) const {
    const Storage &held = arrays_[id.terrain].storage, &wanted = terrains()[id.terrain].storage;
    const Window window = window_of(id);
    Samples samples(window, sample_size(held.type));
    for (int row = window.row; row < window.end_row(); ++row)
        std::memcpy(samples.at(window.col, row), address(id.terrain, window.col, row),
                    static_cast<size_t>(window.width) * samples.texel_size);
    if (means_the_same(held, wanted)) return samples;
    return within(terrains()[id.terrain].name, [&] { return converted(samples, held, wanted); });
}

uint64_t MemoryStore::stored_hash(BlockId id) const {
    const Window window = window_of(id);
    const size_t row_size = static_cast<size_t>(window.width) * sample_size(arrays_[id.terrain].storage.type);
    std::vector<uint64_t> rows;
    rows.reserve(static_cast<size_t>(window.height));
    for (int row = window.row; row < window.end_row(); ++row)
        rows.push_back(hash_bytes({address(id.terrain, window.col, row), row_size}));
    return hash_of(rows);
}

void MemoryStore::write(BlockId id, const Samples& was, const Samples& fresh) const {
    const Storage &held = arrays_[id.terrain].storage, &own = terrains()[id.terrain].storage;
    const Imprint changes = imprint_of(was, fresh);
    if (changes.runs.empty()) return;
    const Samples values = means_the_same(held, own) ? fresh : converted(fresh, own, held);
    each_piece(changes, values.window, [&](const Window& piece) {
        std::memcpy(address(id.terrain, piece.col, piece.row), values.at(piece.col, piece.row),
                    piece.size() * values.texel_size);
    });
}

std::vector<double> MemoryStore::sample(std::span<const Vec2> places) const {
    const Rounder rounder(terrains()[0].storage);
    size_t terrain = 0;
    const auto height = [&](int col, int row) {
        if (!arrays_[terrain].window.contains(col, row)) {
            const auto id = block_at(col, row);
            if (!id) return unknown;
            terrain = id->terrain;
        }
        const Storage& held = arrays_[terrain].storage;
        const double value = with_sample_type(held.type, [&](auto zero) {
            return static_cast<double>(load<decltype(zero)>(address(terrain, col, row)));
        });
        return is_no_data(value, held) ? unknown : rounder.height(held.height(value), Rounding::nearest);
    };
    std::vector<double> heights;
    heights.reserve(places.size());
    for (const Vec2 place : places) heights.push_back(bilinear(frame().grid, place, height));
    return heights;
}

MemoryHistory in_blocks_of(const BlockStore& to, size_t terrain, const Audit& audit) {
    const BlockStore& from = audit.store();
    const Tiling old_blocks = from.blocks(terrain), new_blocks = to.blocks(terrain);
    const auto old_imprints = parallel_map(old_blocks.count(), [&](size_t block) {
        return from.has_imprint({terrain, block}) ? from.imprint({terrain, block}) : nullptr;
    });

    MemoryHistory history;

    history.blocks.resize(new_blocks.count());
    history.imprints.resize(new_blocks.count());
    parallel_for(new_blocks.count(), [&](size_t block) {
        // Outside the imprint both sides are the block as it is now.
        Samples before = to.read({terrain, block}), after = before;
        bool is_intact = true;
        for (const size_t old : old_blocks.touching(new_blocks[block])) {
            is_intact = is_intact && audit.is_intact({terrain, old});
            if (!old_imprints[old]) continue;
            overlay(*old_imprints[old], old_imprints[old]->before, old_blocks[old], before);
            overlay(*old_imprints[old], old_imprints[old]->after, old_blocks[old], after);
        }
        const auto imprint = std::make_shared<const Imprint>(imprint_of(before, after));
        BlockEntry& entry = history.blocks[block];
        entry.imprint_texels = imprint->texels();
        if (entry.imprint_texels > 0) history.imprints[block] = imprint;
        if (!is_intact) return;
        entry.stored_hash = to.stored_hash({terrain, block});
        entry.samples_hash = content_hash(after);
        entry.base_hash = content_hash(before);
    });
    return history;
}

}  // namespace pathground
