#pragma once

#include "pathground/design/design.h"
#include "pathground/ground/baker.h"

namespace pathground {

/// The share of a bake that one terrain's history holds.
struct Description {
    Manifest manifest;
    std::vector<const Footprint*> footprints;  ///< Those that reach the terrain.
};

/// What was baked. The describer refers to all of it.
struct Baking {
    const Settings& settings;
    std::span<const PartDigest> parts;
    std::span<const Footprint> footprints;
    std::span<const Warning> warnings;  ///< Of the design.
};

/// For each of `terrains`, all of a manifest that follows from the ground and the roads. The caller adds how
/// the terrain is stored, and the warnings that only conforming finds.
std::vector<Description> describe_bake(const Frame& frame, const Storage& storage,
                                       std::span<const Window> terrains, const Baking& baking);

}  // namespace pathground
