#pragma once

#include "pathground/core/parallel.h"
#include "pathground/maps/terrain.h"

namespace pathground {

struct RestoreRequest {
    Path baked;   ///< A map, or a folder of tiles.
    Path output;  ///< Empty: in place, and the diff and restore files go.
    OpenOptions open;
    bool overwrite = false;
    Progress progress;
};

struct RestoreResult {
    size_t maps = 0;
    uint64_t texels = 0;
    bool kept_edits = false;   ///< The map was edited after its bake, and those edits are still in it.
    bool stays_finer = false;  ///< The edits do not fit the map's original sample type.
};

/// Gives back every height that a bake changed, and keeps what was sculpted since.
RestoreResult restore(const RestoreRequest& request);

/// The maps in `folder` that have a restore file, by name.
std::vector<Path> find_bakes(const Path& folder, const Path& history);

}  // namespace pathground
