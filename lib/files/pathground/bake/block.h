#pragma once

#include "pathground/bake/destination.h"
#include "pathground/conform/conform.h"

namespace pathground {

/// All that a bake's blocks have in common.
struct Job {
    const BakeRequest& request;
    const World& world;
    const Scene& scene;
    std::vector<Window> terrains;
};

/// One block's share of each output, ready to write.
struct BakedBlock {
    Bytes map, diff, edits;
    BlockEntry entry;
    std::set<ChangedTile> changed;
};

/// Without `with_rasters`, a kept block comes with only what the restore file needs.
BakedBlock bake_block(const Job& job, const Destination& destination, size_t block, bool with_rasters);

/// A window's base heights, and those conformed. Both reach a little past the window.
struct ConformedWindow {
    Heights base;
    Conformed ground;
};

ConformedWindow conform_window(const Job& job, const Window& window);

}  // namespace pathground
