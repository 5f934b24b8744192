#pragma once

#include "pathground/graph/graph.h"

namespace pathground {

/// The roads as lines: without repeated points or duplicates, splines traced, cut to the map and a margin
/// round it, and in an order that depends only on their geometry.
std::vector<Line> prepare_lines(const std::vector<Road>& roads, const Site& site,
                                std::vector<Warning>& warnings);

/// The same point, for travel the other way.
LinePoint turned_round(LinePoint point);

}  // namespace pathground
