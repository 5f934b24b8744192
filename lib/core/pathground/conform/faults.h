#pragma once

#include "pathground/conform/measure.h"
#include "pathground/core/error.h"

namespace pathground {

/// One `floating` and one `protected` warning at most for each road, at its worst place.
std::vector<Warning> warnings_from(const Measures& measures, const Scene& scene);

}  // namespace pathground
