#pragma once

#include <string>

#include "pathground/core/geometry.h"

namespace pathground {

/// A place where a limit gave way or an input was set aside.
struct Warning {
    std::string code, road;
    Vec2 at;  ///< In plan.
    std::string message;
    /// How far past the limit, to find the worst of a code.
    double excess = 0;

    friend auto operator<=>(const Warning&, const Warning&) = default;
};

}  // namespace pathground
