#pragma once

#include "pathground/solve/cost.h"

namespace pathground {

/// The move with the least cost, by Mehrotra's interior-point method. It takes a few dozen
/// factorisations however many limits bind, where Newton's method would find them one at a time.
Values meet_limits(const Cost& cost, int most_steps);

}  // namespace pathground
