#pragma once

#include "pathground/graph/meetings.h"

namespace pathground {

/// Cuts the lines wherever they meet.
Graph cut_into_links(const std::vector<Line>& lines, const Meetings& meetings);

}  // namespace pathground
