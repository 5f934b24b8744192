#pragma once

#include "pathground/alignment/layout.h"

/// Round junctions and pads.
namespace pathground {

/// The junction must outlive it.
Platform round_platform(const Junction& junction);

/// Those that reach the map, in an order that depends only on their geometry.
std::vector<Platform> make_platforms(const Network& network, const Grid& grid);

/// Gives a height to each platform that has none: that of an authored road on it, or else the ground's mean.
/// One that has no ground under it is left out.
void level_platforms(Layout& layout, const Site& site, std::vector<Warning>& warnings);

/// The platform's surface, continued level beyond its rim.
double platform_height(const Platform& platform, Vec2 p);

/// 0 for a place on it.
double distance_to_platform(const Platform& platform, Vec2 p);

Box bounds(const Platform& platform);

Footprint footprint_of(const Platform& platform);
Footprint footprint_of(const Area& protected_ground);

}  // namespace pathground
