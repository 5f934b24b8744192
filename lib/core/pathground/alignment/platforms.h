#pragma once

#include "pathground/core/grid.h"
#include "pathground/core/polygon.h"
#include "pathground/roads/network.h"

/// Round junctions and pads.
namespace pathground {

/// A round junction or a pad: a surface that draped roads come to meet.
struct Platform {
    const Part* part = nullptr;
    std::vector<Ring> rings;
    Vec2 center;
    double height = unknown;  ///< At the centre, if it was authored.
    const Junction* junction = nullptr;
};

/// The junction must outlive it.
Platform round_platform(const Junction& junction);

/// Those that reach the map, in an order that depends only on their geometry.
std::vector<Platform> make_platforms(const Network& network, const Grid& grid);

/// The platform's surface, if its centre is at `level`, continued level beyond its rim.
double platform_height(const Platform& platform, double level, Vec2 p);

/// 0 for a place on it.
double distance_to_platform(const Platform& platform, Vec2 p);

Box bounds(const Platform& platform);

Footprint footprint_of(const Platform& platform, double level);
Footprint footprint_of(const Area& protected_ground);

}  // namespace pathground
