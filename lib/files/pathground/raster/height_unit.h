#pragma once

#include "pathground/raster/map_info.h"

namespace pathground {

/// Metres in the unit of a file's heights. It fails, naming --height-unit, where that would be a guess.
double height_unit_of(const FileFacts& file);

/// A name that `height_unit_of` reads as that many metres. Empty if it has none.
std::string name_of_height_unit(double metres);

}  // namespace pathground
