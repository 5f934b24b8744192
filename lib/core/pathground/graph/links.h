#pragma once

#include "pathground/graph/meetings.h"

namespace pathground {

/// A part of a line from one node, or free end, to the next.
struct Link {
    const Line* line = nullptr;
    std::vector<RoadPoint> points;
    std::array<size_t, 2> node{none, none};
    std::array<bool, 2> clipped{};
};

struct Graph {
    std::vector<Link> links;  ///< Those of one line are consecutive.
    size_t nodes = 0;
};

/// Cuts the lines wherever they meet.
Graph cut_into_links(const std::vector<Line>& lines, const Meetings& meetings);

}  // namespace pathground
