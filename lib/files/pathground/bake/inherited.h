#pragma once

#include "pathground/bake/plan.h"

namespace pathground {

/// A JSON object of the flags, by their long names, that would do all that a baked input's memory did.
std::string inherited_flags(const BakeRequest& request, const MapStore& input, const Recipe& recipe);

}  // namespace pathground
