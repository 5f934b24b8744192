#pragma once

#include "pathground/graph/links.h"

namespace pathground {

/// Joins links into whole roads: end to end where two of a kind meet, and straight on through junctions.
/// An alignment's direction and start depend only on its shape. Seniors come first: authored, then by tier,
/// then the wider.
std::vector<Alignment> join_alignments(const Graph& graph);

/// Lists who passes through each node, once alignments have stations.
std::vector<Node> gather_nodes(const std::vector<Alignment>& alignments, size_t count);

}  // namespace pathground
