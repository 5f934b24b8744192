#pragma once

#include <span>

#include "pathground/surface/sheet.h"

namespace pathground {

/// Gives each vertex that lies on a senior's border that border's height. The solve leaves the two a few
/// millimetres apart, and the vertices nearby share that out.
void take_heights(std::span<const Sheet* const> seniors, Sheet& sheet);

/// The sheet with a vertex wherever a neighbour has one on its border, so that no T-junction is left.
/// The borders that it has in common with one of the `partners` become seams.
Sheet stitched(Sheet sheet, std::span<const Sheet* const> neighbours, std::span<const Sheet* const> partners);

}  // namespace pathground
