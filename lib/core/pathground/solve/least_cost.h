#pragma once

#include "pathground/solve/cost.h"

namespace pathground {

/// The move with the least cost. The cost's targets must be positive definite.
/// It fails if the equations break down, or if the limits that bind are not found in `most_rounds`.
Values least_cost(Cost cost, int most_rounds = 200);

}  // namespace pathground
