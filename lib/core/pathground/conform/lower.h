#pragma once

#include "pathground/conform/marks.h"
#include "pathground/conform/scene.h"

namespace pathground {

/// Lowers the corners of every ground triangle, under either diagonal, that stands less than `bed` below a
/// facet's sides or vertices, and marks the texels that the promise rests on as tight. Each texel takes the
/// largest demand on it, so neither order nor tiling matters. None sinks below `floor`. The outermost ring
/// of the window has not seen all of its demands.
void lower(std::span<const Facet> facets, const Grid& grid, double bed, double floor, Marks& marks,
           Heights& heights);

}  // namespace pathground
