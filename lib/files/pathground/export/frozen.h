#pragma once

#include <string>

#include "pathground/core/frame.h"
#include "pathground/design/design.h"

namespace pathground {

/// How plain JSON that pathground wrote starts, by which it is known again.
inline constexpr std::string_view plain_json_start = R"({"generator":"pathground",)";

/// A design as plain JSON in the user's axes, with every height and setting, so that it bakes again to the
/// same surface. It needs its centre lines.
std::string frozen_json(const Design& design, const Frame& frame);

}  // namespace pathground
