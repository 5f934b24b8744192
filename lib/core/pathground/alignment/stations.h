#pragma once

#include "pathground/alignment/routes.h"

namespace pathground {

/// Lays cross-sections along a route, in plan. Gentle corners are mitred and
/// sharp ones rounded. Authored heights and banks are carried over.
Alignment lay_stations(const Route& route, double spacing);

}  // namespace pathground
