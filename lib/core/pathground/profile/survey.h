#pragma once

#include "pathground/alignment/layout.h"

namespace pathground {

/// Samples the ground under every station, and gives each a guide height across gaps and spans. It fills in
/// the unknown heights of authored roads. A draped alignment with no ground under it, or under anything that
/// it joins, is left out.
void survey_ground(Layout& layout, const Site& site, std::vector<Warning>& warnings);

}  // namespace pathground
