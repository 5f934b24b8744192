#pragma once

#include "pathground/profile/terms.h"

namespace pathground {

/// Cuts a solved problem down to the alignments that pass within a kilometre or two of some places, so that a
/// change there costs what lies near it. The alignments that meet or cross those stay too, and are held
/// still.
void narrow_to_vicinity(std::span<const Vec2> places, Problem& problem);

}  // namespace pathground
