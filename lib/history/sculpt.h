#pragma once

#include <cmath>

#include "pathground/core/storage.h"

namespace pathground {

/// What has become of a texel that a bake changed from `before` to `after`.
enum class Fate : uint8_t { baked, restored, sculpted };

/// How far, in samples, an engine may move a height by rounding it again: two steps of a 16-bit map.
inline double rerounding(SampleType type) { return sample_size(type) == 2 ? 2 : 0; }

inline Fate fate_of(double before, double after, double now, double tolerance) {
    const double from_after = std::abs(now - after), from_before = std::abs(now - before);
    if (from_after <= tolerance && from_after <= from_before) return Fate::baked;
    return from_before <= tolerance ? Fate::restored : Fate::sculpted;
}

/// The texel's base now: what it was, plus whatever was sculpted since the bake.
inline double base_of(double before, double after, double now, double tolerance) {
    return fate_of(before, after, now, tolerance) == Fate::sculpted ? before + (now - after) : before;
}

}  // namespace pathground
