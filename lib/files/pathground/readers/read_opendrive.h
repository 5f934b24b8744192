#pragma once

#include "pathground/core/frame.h"
#include "pathground/readers/opendrive.h"
#include "pathground/roads/feature.h"

namespace pathground {

/// Each road as cross-sections, from the outer edge of its last paved lane on the left to that on the right.
FeatureFile surfaces_of(const OpenDrive& file, const Frame& frame);

}  // namespace pathground
