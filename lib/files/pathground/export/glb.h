#pragma once

#include <span>

#include "pathground/core/frame.h"
#include "pathground/options.h"
#include "pathground/roads/settings.h"
#include "pathground/structure/faces.h"
#include "pathground/system/posix.h"

namespace pathground {

/// The ground that a mesh is to lie on.
struct MeshSite {
    const Frame& frame;
    std::optional<Engine> engine;  ///< That imports it. With none, north is -Z.
    double steepest = 0;           ///< Its largest slope under a road.
};

/// The ground, for a scene that shows it too.
struct TerrainMesh {
    Footprint surface;
    std::vector<Vec3> colors;  ///< For each vertex, from 0 to 255.
};

/// What goes into a scene.
struct Level {
    std::span<const Footprint> footprints;
    std::span<const Faces> structures;                       ///< For each footprint.
    Box area{{-infinity, -infinity}, {infinity, infinity}};  ///< Faces that lie outside it are left out.
    const TerrainMesh* terrain = nullptr;
};

/// Writes binary glTF: metres, Y up, with normals, materials, and UVs that run 0 to 1 across a road and on
/// along it at the same scale. Each road is a node, or several if it is long, and so is its structure.
/// `asset.extras.origin` is the origin's place in the map's coordinates.
///
/// Rounding to Float32 moves vertices sideways over ground as steep as the site's, so all are raised by what
/// that could cost: under 1 mm on a map of 4 km.
void write_glb(const Path& path, const Level& level, const MeshSite& site, const Settings& settings);

}  // namespace pathground
