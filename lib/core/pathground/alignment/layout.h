#pragma once

#include "pathground/alignment/alignment.h"
#include "pathground/alignment/overlaps.h"
#include "pathground/alignment/platforms.h"

/// The second stage of a design: all that can be decided without a height.
namespace pathground {

/// Stations of an alignment that lie on a platform, or within its shoulder.
struct Landing {
    size_t alignment, platform;
    StationRange stations;
};

struct Layout {
    std::vector<Alignment> alignments;  ///< Seniors first.
    std::vector<Node> nodes;
    std::vector<Platform> platforms;
    std::vector<Overlap> overlaps;  ///< In the order of their junior alignments.
    std::vector<Landing> landings;  ///< In the order of their alignments.
    /// For each alignment, the stretches that share their surface with another, in order.
    std::vector<std::vector<StationRange>> shared;
};

Layout lay_out(Graph graph, std::vector<Platform> platforms, const Grid& grid);

}  // namespace pathground
