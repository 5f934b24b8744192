#pragma once

#include "pathground/ground/memory_store.h"

namespace pathground {

/// All that a Ground keeps from one call to the next.
struct Session {
    std::shared_ptr<MemoryStore> store;
    std::vector<std::shared_ptr<MemoryHistory>> histories;  ///< The store's, by terrain.
    /// Of the restore file that each terrain was opened with, or last saved to.
    std::vector<Manifest> saved;

    Settings settings;
    std::shared_ptr<std::vector<Footprint>> footprints = std::make_shared<std::vector<Footprint>>();
    std::vector<PartDigest> parts;
    std::vector<Warning> warnings;  ///< Those that do not follow from the blocks' measures.
    /// Whether the roads are still those of the restore files, whose caches do not fit this store's blocks.
    bool is_as_opened = false;
};

/// Checks what a caller gives a Ground, and opens the histories.
Session open_session(std::vector<SampleArray> arrays, const GroundOptions& options,
                     const std::vector<Bytes>& histories);

/// A session that shares nothing that can change with `session`, but for the arrays.
Session copy_of(const Session& session);

/// Forgets any bake, and takes the ground as it stands for its base.
void start_histories(Session& session);

std::vector<Warning> all_warnings(const Session& session);

/// A terrain's restore file. The session remembers it, so that a later one can tell this bake's map.
Bytes save_history(Session& session, size_t terrain);

}  // namespace pathground
