#pragma once

#include "pathground/bake/request.h"

namespace pathground {

/// Bakes roads into a map, or a folder of maps, on disk. All of the outputs appear together, or none does.
/// It throws an Error for bad input, and for any output that would replace what cannot be made again.
BakeResult bake(const BakeRequest& request);

}  // namespace pathground
