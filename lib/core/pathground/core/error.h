#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "pathground/core/geometry.h"

namespace pathground {

/// Why a call was refused. The numbers are those of the C interface, and never change.
enum class ErrorCode : uint8_t {
    invalid_input = 1,
    over_limit = 2,           ///< Past one of the limits in the manual.
    off_map = 3,              ///< The roads miss the ground.
    road_off_ground = 4,      ///< An authored height is too far from the ground to be meant.
    road_out_of_range = 5,    ///< An authored height is one that the samples cannot hold.
    ground_out_of_range = 6,  ///< So is a height of the ground.
    borders_disagree = 7,     ///< Terrains that share texels differ on them.
    unclear_edits = 8,        ///< The ground was edited, and nothing shows whether the roads are still in it.
    foreign_history = 9,      ///< The history is of another ground, or of another bake.
    damaged_history = 10,
    newer_history = 11,
    no_convergence = 12,  ///< The roads' heights could not be solved.
    would_overwrite = 13,
    read_only = 14,
    system = 15,              ///< A file could not be read or written.
    unreadable_settings = 16  ///< Those of the last bake. Its heights can still be given back.
};

/// Everything the library refuses to do. The message names the input, the cause and the way out.
struct Error : std::runtime_error {
    Error(ErrorCode reason, const std::string& message) : std::runtime_error(message), code(reason) {}

    ErrorCode code;
};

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
