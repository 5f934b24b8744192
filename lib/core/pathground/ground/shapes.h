#pragma once

#include "pathground/core/footprint.h"
#include "pathground/roads/settings.h"

/// Footprints for an editor that places roads by hand. Places are plan metres, and z is the height of the
/// surface.
namespace pathground {

/// A straight piece of road of the tier's width. A positive `bank`, in degrees, raises the left edge: for
/// travel along +x, the +y side. If `from` and `to` share their place, it has no triangles.
Footprint edge_footprint(const std::string& name, Vec3 from, Vec3 to, const Tier& tier, double bank = 0);

/// A round junction. `ring` gives heights round its rim, evenly spaced from +x toward +y; without any it is
/// level.
Footprint disc_footprint(const std::string& name, Vec3 center, double radius, const Tier& tier,
                         std::vector<double> ring = {});

}  // namespace pathground
