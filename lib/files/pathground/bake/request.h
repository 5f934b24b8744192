#pragma once

#include "pathground/conform/changes.h"
#include "pathground/core/parallel.h"
#include "pathground/maps/terrain.h"

namespace pathground {

/// The files that a bake writes besides the map, its diff and its restore file. Empty: not wanted.
struct Extras {
    Path report, mesh, centerlines, masks, colormap;
};

struct BakeRequest {
    Path input, output;  ///< Both maps, or both folders of tiles. They may be the same.
    std::vector<Path> roads;
    Path config;  ///< Where the settings came from, so that no output replaces it.
    Path only;    ///< The one tile of a folder to bake.
    Settings settings = default_settings();
    RoadOptions road_options;
    OpenOptions open;
    Extras extras;
    bool overwrite = false, keep_type = false;
    int tile = block_side;  ///< The side of the squares that are conformed at once, and reported as changed.
    Progress progress;
};

struct BakeResult {
    Frame frame;
    std::vector<std::string> terrains;  ///< Their names as written.
    size_t roads = 0, junctions = 0;
    size_t default_tiers = 0, default_widths = 0, skipped = 0;
    double length = 0;
    Measures measures;
    std::vector<Warning> warnings;
    /// Since the output's last bake. Found only if a report is asked for.
    std::set<ChangedTile> changed_tiles;
    size_t blocks = 0, blocks_kept = 0;  ///< All, and those taken over from the last bake.
    bool wrote_maps = false, made_finer = false;
};

}  // namespace pathground
