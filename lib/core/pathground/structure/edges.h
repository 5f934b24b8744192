#pragma once

#include "pathground/core/footprint.h"
#include "pathground/structure/baked_ground.h"

namespace pathground {

/// An unbroken outer edge of one road, with its verge, in the direction that the road was drawn.
struct RoadEdge {
    enum class Side : uint8_t { left, right, around };

    std::string id, tier;
    Role role = Role::ground;
    Side side = Side::around;  ///< In plan. A round junction, a pad or a mesh has no left or right.
    std::vector<Vec3> points;
    /// For each point, how far the ground falls below it within 10 m. 0 in a tunnel, or off the map.
    std::vector<double> drops;
};

/// They break at junctions, and where a road takes another role. Their points are at most 5 m apart.
std::vector<RoadEdge> find_edges(std::span<const Footprint> footprints, const BakedGround& ground);

}  // namespace pathground
