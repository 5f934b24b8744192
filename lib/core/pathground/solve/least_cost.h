#pragma once

#include "pathground/solve/cost.h"

namespace pathground {

/// The move with the least cost. The cost's targets must be positive definite.
/// It fails if the equations break down, or if the limits are not met in `most_steps`.
Values least_cost(Cost cost, int most_steps = 300);

}  // namespace pathground
