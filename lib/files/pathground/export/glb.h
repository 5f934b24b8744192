#pragma once

#include <span>

#include "pathground/core/frame.h"
#include "pathground/system/posix.h"
#include "pathground/roads/settings.h"

namespace pathground {

/// Writes the surfaces as binary glTF: metres, Y up, one node for each road, with normals, materials, and UVs
/// that run 0 to 1 across a road and on along it at the same scale. `asset.extras.origin` is the origin's
/// place in the map's coordinates.
///
/// Rounding to Float32 moves vertices sideways over ground as steep as `steepest`, so all are raised by what
/// that could cost: under 1 mm on a map of 4 km.
void write_glb(const Path& path, std::span<const Footprint> footprints, const Frame& frame,
               const Settings& settings, double steepest);

}  // namespace pathground
