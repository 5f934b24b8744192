#pragma once

#include "pathground/bake/request.h"
#include "pathground/maps/world.h"

namespace pathground {

/// One terrain's bake: where it goes, and what it can take over from the bake that is there.
struct Destination {
    size_t terrain = 0;
    Path path;
    MapInfo info;
    bool in_place = false;
    /// What lies at `path` now, if it is a bake on the same grid.
    std::optional<Terrain> previous;
    Manifest manifest;
    std::vector<const Footprint*> footprints;  ///< Those that reach it.
    /// For each block: whether the previous bake had the same base there, and whether it can be kept as it
    /// is.
    std::vector<uint8_t> same_base, kept;
};

/// The file that a request's lock is named for, and whether that is a whole folder.
std::pair<Path, bool> subject_of(const BakeRequest& request);

/// Decides where each terrain goes and in what form, and fails if that would lose anything. It sets the
/// world's storage to the output's.
std::vector<Destination> plan_destinations(const BakeRequest& request, World& world);

/// Fails if an input with no restore file is a copy of its output's bake, as after a round trip through an
/// engine. Baking it would take the roads for ground, and replace the only record of what lay under them. It
/// needs `same_base`.
void require_unbaked_input(const BakeRequest& request, const World& world, const Destination& destination);

/// Fails if any file that the request writes is one that it reads.
void require_distinct_files(const BakeRequest& request, const World& world, const Network& network);

}  // namespace pathground
