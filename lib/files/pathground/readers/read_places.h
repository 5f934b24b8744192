#pragma once

#include "pathground/core/geometry.h"
#include "pathground/system/posix.h"

namespace pathground {

/// Reads x and y from each line of a text file. They may be split by spaces, commas or semicolons; further
/// columns, "# " comments and a heading are passed over.
std::vector<Vec2> read_places(const Path& path);

}  // namespace pathground
