#pragma once

#include "pathground/raster/writer.h"

namespace pathground {

/// Metres by which the digits written may exceed the Float32 that they stand for, on ground under 16 km.
inline constexpr double ascii_digit_slack = 0.0005;

/// Writes an Esri ASCII grid of Float32 heights, each in the fewest digits that read back the same.
std::unique_ptr<Writer> open_ascii_writer(const Path& path, const FileFacts& file);

}  // namespace pathground
