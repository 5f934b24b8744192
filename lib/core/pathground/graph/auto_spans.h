#pragma once

#include "pathground/graph/graph.h"

namespace pathground {

/// Cuts bridges and tunnels out of the draped lines that have `auto_spans`. This comes before any junction is
/// made, so that a viaduct passes over the road in its valley.
std::vector<Line> with_auto_spans(std::vector<Line> lines, const Site& site);

}  // namespace pathground
