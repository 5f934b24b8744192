#pragma once

#include <span>

#include "pathground/core/error.h"
#include "pathground/core/footprint.h"
#include "pathground/core/frame.h"
#include "pathground/export/relief.h"
#include "pathground/system/posix.h"

namespace pathground {

/// The longer side of each of a preview's four panels, in pixels.
inline constexpr int panel_size = 900;

/// Draws a PNG of four panels: relief before and after, roads by tier with the warnings, and cut and fill.
void draw_preview(const Path& path, const Relief& relief, const Frame& frame,
                  std::span<const Footprint> footprints, std::span<const Warning> warnings);

}  // namespace pathground
