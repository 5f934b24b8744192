#pragma once

#include <cstdint>
#include <string_view>

namespace pathground {

/// Such as "1.0.0".
std::string_view version();

/// Stands for what the designer and the conformer make of their input. A bake keeps no block that another
/// revision made. It is the hash of the scenes in tests/core/conform/revision_test.cpp, so a change to any
/// height fails that test until this changes too.
inline constexpr uint64_t revision = 0xeb065db6ba23f843;

}  // namespace pathground
