#pragma once

#include <cstdint>

namespace pathground {

/// What to make of a ground whose heights are no longer those that its bake left.
enum class Edits : uint8_t {
    judge,      ///< Each patch is read by what is left of the roads in it. If no reading fits, stop.
    as_sculpt,  ///< The edits were made on the baked ground, so each patch takes its likeliest reading.
    as_base     ///< The ground is new, roads and all, and its history is ignored.
};

}  // namespace pathground
