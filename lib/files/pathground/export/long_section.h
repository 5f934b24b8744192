#pragma once

#include "pathground/core/error.h"
#include "pathground/core/footprint.h"
#include "pathground/core/site.h"
#include "pathground/options.h"

namespace pathground {

/// Draws a PNG of one road's heights over the ground, with its grades, spans and warnings. It fails, with the
/// names that there are, if no footprint of that name has a centre line.
void draw_long_section(const Path& path, const std::string& road, std::span<const Footprint> footprints,
                       std::span<const Warning> warnings, const GroundSampler& base);

}  // namespace pathground
