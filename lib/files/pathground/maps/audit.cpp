#include "pathground/maps/audit.h"

#include "pathground/core/error.h"
#include "pathground/core/parallel.h"
#include "pathground/history/imprint.h"

namespace pathground {
namespace {

Undone undo_block(const Terrain& terrain, size_t block, BlockReader& reader) {
    return undo_edits(read_edits(*terrain.record, block), reader.read(terrain.path, terrain.info.file, block),
                      terrain.info.storage);
}

}  // namespace

void audit(Terrain& terrain, BlockReader& reader) {
    terrain.intact = parallel_map(terrain.blocks().count(), [&](size_t block) -> uint8_t {
        const BlockEntry& entry = terrain.record->blocks[block];
        const FileFacts& file = terrain.info.file;
        const bool is_intact =
            (entry.encoded_hash != 0 &&
             hash_bytes(reader.read_encoded(terrain.path, file, block)) == entry.encoded_hash) ||
            (entry.samples_hash != 0 &&
             hash_bytes(reader.read(terrain.path, file, block).bytes) == entry.samples_hash);
        return is_intact ? 1 : 0;
    });
}

bool is_as_baked(const Terrain& audited, size_t block, BlockReader& reader) {
    if (audited.intact[block] != 0) return true;
    const BlockEntry& entry = audited.record->blocks[block];
    if (entry.edits_size == 0 || audited.record->manifest.storage.engine_slack == 0) return false;
    const Undone undone = undo_block(audited, block, reader);
    return undone.moved == 0 && hash_bytes(undone.base.bytes) == entry.base_hash;
}

void require_undoable(const Terrain& audited, Edits edits, BlockReader& reader) {
    const Record& record = *audited.record;
    const bool has_new_range = is_rescaled(audited.info.storage, record.manifest.storage);
    if (edits != Edits::ask && !has_new_range) return;

    const auto counts = parallel_map(record.blocks.size(), [&](size_t block) -> uint64_t {
        if (audited.intact[block] != 0 || record.blocks[block].edits_size == 0) return 0;
        return undo_block(audited, block, reader).sculpted;
    });
    uint64_t sculpted = 0, recorded = 0;
    bool shows_the_bake = !audited.info.file.bake.empty();
    for (size_t block = 0; block < counts.size(); ++block) {
        sculpted += counts[block];
        recorded += record.blocks[block].measures.changed_texels;
        shows_the_bake =
            shows_the_bake || (audited.intact[block] != 0 && record.blocks[block].edits_size > 0);
    }
    const bool is_mostly_sculpted = 2 * sculpted > recorded;
    if (is_mostly_sculpted && has_new_range)
        fail(
            "{}: its samples and its height range have both changed since its bake, which can no longer be "
            "taken out; export it with the range that it had, or pass --as-base",
            audited.path.string());
    if (edits != Edits::ask) return;
    if (recorded > 0 && !shows_the_bake && record.manifest.in_place &&
        record.path != record_path(audited.path, {}) && !has_own_diff(audited.path))
        fail(
            "{}: nothing shows that {} is its own, and not another map's of the same name; give each map its "
            "own --history, or pass --as-sculpt if it is its own, or --as-base",
            audited.path.string(), record.path.string());
    if (is_mostly_sculpted)
        fail(
            "{}: {} of the {} texels that its bake changed are now at other heights; pass --as-base if this "
            "is new ground or another map, or --as-sculpt if the baked ground was sculpted",
            audited.path.string(), sculpted, recorded);
}

}  // namespace pathground
