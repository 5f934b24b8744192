#pragma once

#include "pathground/core/frame.h"
#include "pathground/system/posix.h"

namespace pathground {

/// Reads places, in the user's coordinates, from a CSV file: by its header, or else as two columns of x and
/// y. Commas, semicolons, tabs or spaces may split the columns, and "# " starts a comment.
std::vector<Vec2> read_places(const Path& path, const Frame& frame);

}  // namespace pathground
