#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// An alignment as it leaves a node. Left and right are as seen from the node, and distances are metres out
/// from it.
struct Arm {
    const Alignment* alignment = nullptr;
    size_t id = 0, start = 0;
    Direction way = forward;  ///< Outward, through the alignment's stations.
    size_t steps = 0;         ///< Stations out to the next node, change of role or end.
    double room = 0;          ///< The same in metres.
    double half_width = 0, bearing = 0;
    Role role = Role::ground;
};

/// The arms of a node, anticlockwise, each followed for at most `limit` metres.
std::vector<Arm> arms_of(const Layout& layout, const Node& node, double limit);

/// The place at a distance out, counted in the alignment's stations.
double place_on(const Arm& arm, double out);

Vec3 edge_of(const Arm& arm, Side side, double out);

/// The points of an edge from one distance out to another, with both ends.
std::vector<Vec3> edge_between(const Arm& arm, Side side, double from, double to);

/// The distances out along each arm at which `a`'s left edge crosses `b`'s right.
std::optional<std::array<double, 2>> where_edges_part(const Arm& a, const Arm& b);

}  // namespace pathground
