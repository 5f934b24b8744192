#pragma once

#include <span>

#include "pathground/core/footprint.h"
#include "pathground/core/frame.h"
#include "pathground/system/posix.h"

namespace pathground {

/// Writes the surfaces' very triangles in the user's coordinates, at full precision, facing up. Each is a
/// group named `road_`, `bridge_`, `tunnel_` or `river_` and then its id.
void write_obj(const Path& path, std::span<const Footprint> footprints, const Frame& frame);

/// The name of a surface in a mesh. It is one printable word.
std::string group_name(const Footprint& footprint);

/// The material that a mesh to texture gives a triangle, by whether that is in the footprint's `patch`.
std::string mesh_material(const Footprint& footprint, bool is_patch);

}  // namespace pathground
