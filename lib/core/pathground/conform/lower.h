#pragma once

#include "pathground/conform/contacts.h"
#include "pathground/conform/marks.h"
#include "pathground/conform/scene.h"

namespace pathground {

/// How far each corner of a contact is lowered.
using Sinks = std::array<double, 3>;

/// What a corner cannot sink passes to the others. It stops at the storage's floor, and at `deepest` under
/// both itself and the surface: the shortfall is then a far higher corner's doing, and would only dig a pit.
void spill_over(const Contact& contact, const Heights& heights, double floor, double surface, double deepest,
                Sinks& sinks);

/// Lowers the corners of every ground triangle, under either diagonal, that stands less than `bed` below a
/// facet's sides or vertices, and marks the texels that the promise rests on as tight. Each texel takes the
/// largest demand on it, so neither order nor tiling matters. None sinks below `floor`. The outermost ring
/// of the window has not seen all of its demands.
void lower(std::span<const Facet> facets, const Grid& grid, double bed, double floor, Marks& marks,
           Heights& heights);

}  // namespace pathground
