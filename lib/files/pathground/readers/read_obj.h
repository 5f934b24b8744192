#pragma once

#include "pathground/core/footprint.h"
#include "pathground/core/frame.h"

namespace pathground {

/// Reads an OBJ in the user's coordinates as footprints in plan, one for each group, each a copy of `style`.
/// Vertices are welded, faces steeper than 80 degrees are left out, and groups named `bridge...` or
/// `tunnel...` take that role. `groups` holds patterns split by commas; empty takes every group.
std::vector<Footprint> parse_obj(std::string_view text, const Frame& frame, const Footprint& style,
                                 std::string_view groups);

}  // namespace pathground
