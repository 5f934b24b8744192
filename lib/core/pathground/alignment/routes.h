#pragma once

#include "pathground/alignment/alignment.h"

namespace pathground {

/// A straight piece of a route.
struct Leg : Stretch {
    LinePoint from, to;
    bool reversed = false;  ///< Against the direction that the road was drawn in.
};

/// A route's passage through a node.
struct Stop {
    size_t node;
    size_t vertex;  ///< The leg that starts here.
};

/// A whole road's centre line, before it has stations.
struct Route : Traits {
    std::vector<Leg> legs;
    std::vector<Stop> stops;  ///< In order.
};

/// Joins links into whole roads: end to end where two of a kind meet, and straight on through junctions.
/// A route's direction and start depend only on its shape. Seniors come first: authored, then by tier, then
/// the wider.
std::vector<Route> join_routes(const Graph& graph);

}  // namespace pathground
