#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// The abutments and portals that the earthworks of a stretch on the ground could run past: where its own
/// alignment leaves the ground, or ends at a node from which only spans lead on.
std::vector<Abutment> abutments_near(const Layout& layout, size_t id, StationRange stretch);

}  // namespace pathground
