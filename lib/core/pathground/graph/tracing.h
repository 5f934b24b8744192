#pragma once

#include "pathground/graph/spline.h"

namespace pathground {

/// A road's curves as lines, without repeated points: one for each stretch that has one role, and is either
/// authored or draped. There is none if it has under two distinct points. `area` is as for `trace`.
std::vector<Line> traced_lines(const Road& road, const Sequels& sequels, const Box& area);

}  // namespace pathground
