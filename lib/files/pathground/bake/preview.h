#pragma once

#include "pathground/core/parallel.h"
#include "pathground/maps/terrain.h"

namespace pathground {

struct PreviewRequest {
    Path baked, picture;
    /// In the user's coordinates: two opposite corners, or a centre and a side in metres. Empty: the whole
    /// map.
    std::vector<double> window;
    OpenOptions open;
    Progress progress;
};

/// Draws a bake as a PNG. Memory follows the picture, and not the map.
void preview(const PreviewRequest& request);

}  // namespace pathground
