#pragma once

#include "pathground/maps/map_file.h"

/// Several maps that make one ground.
namespace pathground {

/// The heightmaps in a folder, by name. Diffs and hidden files are none. If any are named NAME_x0_y0, only
/// those are.
std::vector<Path> list_tiles(const Path& folder);

/// Gives each map its window, by its georeferencing or else by its name, and returns where the whole
/// lies.
Placement arrange(std::vector<MapFile>& maps);

}  // namespace pathground
