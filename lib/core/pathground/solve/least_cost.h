#pragma once

#include "pathground/solve/cost.h"

namespace pathground {

/// The move with the least cost. The cost's wishes must be positive definite. If its start `is_close`, the
/// limits that bind there are the first guess; else none are.
Values least_cost(Cost cost, bool is_close);

}  // namespace pathground
