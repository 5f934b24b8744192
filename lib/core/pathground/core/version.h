#pragma once

#include <string_view>

namespace pathground {

/// Such as "1.0.0". A bake keeps no block that another version made.
std::string_view version();

}  // namespace pathground
