#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Lays cross-sections along an alignment's legs, in plan, and frees the legs. Gentle corners are mitred and
/// sharp ones rounded. Authored heights and banks are carried over.
void lay_stations(Alignment& alignment, double spacing);

}  // namespace pathground
