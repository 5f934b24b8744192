#include "pathground/bake/audit.h"

#include "pathground/core/error.h"
#include "pathground/core/parallel.h"
#include "pathground/history/edits.h"

namespace pathground {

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

void require_sculpting(const Terrain& audited, BlockReader& reader) {
    const Record& record = *audited.record;
    const auto counts = parallel_map(record.blocks.size(), [&](size_t block) -> uint64_t {
        if (audited.intact[block] != 0 || record.blocks[block].edits_size == 0) return 0;
        return undo_edits(read_edits(record, block), reader.read(audited.path, audited.info.file, block),
                          audited.info.storage)
            .sculpted;
    });
    uint64_t sculpted = 0, recorded = 0;
    bool shows_the_bake = !audited.info.file.bake.empty();
    for (size_t block = 0; block < counts.size(); ++block) {
        sculpted += counts[block];
        recorded += record.blocks[block].measures.changed_texels;
        shows_the_bake =
            shows_the_bake || (audited.intact[block] != 0 && record.blocks[block].edits_size > 0);
    }
    if (recorded > 0 && !shows_the_bake && record.manifest.in_place &&
        record.path != record_path(audited.path, {}) && !has_own_diff(audited.path))
        fail(
            "{}: nothing shows that {} is its own, and not another map's of the same name; give each map its "
            "own --history, or "
            "pass --as-sculpt if it is its own, or --as-base",
            audited.path.string(), record.path.string());
    if (2 * sculpted > recorded)
        fail(
            "{}: {} of the {} texels that its bake changed are now at other heights; pass --as-base if this "
            "is new ground "
            "or another map, or --as-sculpt if the baked ground was sculpted",
            audited.path.string(), sculpted, recorded);
}

}  // namespace pathground
