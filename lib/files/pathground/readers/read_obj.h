#pragma once

#include "pathground/core/footprint.h"
#include "pathground/core/frame.h"
#include "pathground/readers/obj_statements.h"

namespace pathground {

/// Makes footprints of a mesh, one for each group, each a copy of `style`.
/// Vertices are welded, faces steeper than 80 degrees are left out, and groups named `bridge...` or
/// `tunnel...` take that role. `groups` holds patterns split by commas; empty takes every group.
std::vector<Footprint> mesh_surfaces(const Obj& obj, const Frame& frame, const Footprint& style,
                                     std::string_view groups);

/// The same for an OBJ in the user's coordinates.
std::vector<Footprint> parse_obj(std::string_view text, const Frame& frame, const Footprint& style,
                                 std::string_view groups);

}  // namespace pathground
