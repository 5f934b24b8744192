#pragma once

#include "pathground/corridor/corridor.h"

/// The last stage of a design: one sheet for each level, with no overlap.
namespace pathground {

/// One footprint for each stretch of each road, for each platform, and for each strip beside those. Where
/// roads overlap, the through road stays whole, and the other is cut back to its edge, with rounded corners.
/// An authored road is cut only as an arm.
std::vector<Footprint> build_surfaces(const Layout& layout, const std::vector<Corridor>& corridors,
                                      std::span<const double> platform_levels, const Site& site);

}  // namespace pathground
