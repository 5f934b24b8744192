#pragma once

#include "pathground/core/warning.h"
#include "pathground/raster/options.h"
#include "pathground/core/samples.h"
#include "pathground/roads/network.h"
#include "pathground/roads/options.h"

namespace pathground {

/// What a restore file says about its bake. It holds no path and no time.
struct Manifest {
    std::string bake;  ///< The id that a baked GeoTIFF repeats in its metadata.
    /// Equal for two bakes whose blocks may stand in for one another, given the same base and the same
    /// footprints.
    uint64_t recipe = 0;
    bool in_place = false;  ///< The restore file is the only copy of the base heights.

    Frame frame;    ///< Of the whole ground, which the footprints are in.
    Window window;  ///< The map's texels in it.
    Storage storage;
    Storage original;  ///< As the map was before its samples were made finer.
    bool original_is_half = false;
    MapOptions map_options;

    RoadOptions road_options;
    Settings settings;
    std::vector<PartDigest> parts;  ///< Those that reach this map.
    std::vector<Warning> warnings;  ///< Those on this map.
};

std::string manifest_text(const Manifest& manifest);
Manifest parse_manifest(std::string_view text);

}  // namespace pathground
