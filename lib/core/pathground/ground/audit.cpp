#include "pathground/ground/audit.h"

#include "pathground/core/parallel.h"
#include "pathground/evidence/remains.h"

namespace pathground {

bool Audit::is_intact(BlockId id) const {
    const BlockEntry* entry = store_.entry(id);
    return entry != nullptr && intact_.get(id, [&] {
        return (entry->stored_hash != 0 && store_.stored_hash(id) == entry->stored_hash) ||
               (entry->samples_hash != 0 && content_hash(store_.read(id)) == entry->samples_hash);
    });
}

bool Audit::is_as_baked(BlockId id) const {
    if (is_intact(id)) return true;
    const Terrain& terrain = store_.terrains()[id.terrain];
    if (!store_.has_imprint(id) || terrain.history->manifest.storage.engine_slack == 0) return false;
    const Unbaked unbaked =
        take_out(*store_.imprint(id), store_.read(id), store_.window_of(id), terrain.storage, {});
    return unbaked.moved == 0 && content_hash(unbaked.base) == store_.entry(id)->base_hash;
}

std::vector<BlockId> Audit::edited_among(const std::vector<BlockId>& ids) const {
    return parallel_concat(ids.size(), [&](size_t i) {
        return store_.entry(ids[i]) != nullptr && !is_intact(ids[i]) ? std::vector{ids[i]}
                                                                     : std::vector<BlockId>{};
    });
}

}  // namespace pathground
