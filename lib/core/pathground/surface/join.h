#pragma once

#include "pathground/surface/sheet.h"

namespace pathground {

/// Makes sheets one surface, with the style of `footprint`. The seams that they have with one another vanish.
/// `free_ends` are the distances along their road at which it stops.
Footprint joined(Footprint footprint, std::span<const Sheet> sheets, std::span<const double> free_ends);

}  // namespace pathground
