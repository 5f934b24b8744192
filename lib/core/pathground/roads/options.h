#pragma once

#include <string>
#include <vector>

namespace pathground {

/// How road files are to be read.
struct RoadOptions {
    std::string tier = "road";  ///< For roads that name no tier and no class.
    std::string tier_field, width_field;
    std::string crs;     ///< Overrides what a GIS file says or leaves unsaid.
    std::string groups;  ///< Patterns, split by commas, for the OBJ groups to use. Empty: all.
    bool drape = false;
    std::vector<double> z_no_data;
};

}  // namespace pathground
