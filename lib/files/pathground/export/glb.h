#pragma once

#include <span>

#include "pathground/core/frame.h"
#include "pathground/options.h"
#include "pathground/roads/settings.h"
#include "pathground/system/posix.h"

namespace pathground {

/// The ground that a mesh is to lie on.
struct MeshSite {
    const Frame& frame;
    std::optional<Engine> engine;  ///< That imports it. With none, north is -Z.
    double steepest = 0;           ///< Its largest slope under a road.
};

/// Writes the surfaces as binary glTF: metres, Y up, one node for each road, with normals, materials, and UVs
/// that run 0 to 1 across a road and on along it at the same scale. `asset.extras.origin` is the origin's
/// place in the map's coordinates.
///
/// Rounding to Float32 moves vertices sideways over ground as steep as the site's, so all are raised by what
/// that could cost: under 1 mm on a map of 4 km.
void write_glb(const Path& path, std::span<const Footprint> footprints, const MeshSite& site,
               const Settings& settings);

/// Whether a file is a mesh that `write_glb` wrote.
bool is_our_glb(const Path& path);

}  // namespace pathground
