#pragma once

#include <string>

namespace pathground {

/// Of the GDAL that is loaded, such as "3.6.2".
std::string gdal_version();

}  // namespace pathground
