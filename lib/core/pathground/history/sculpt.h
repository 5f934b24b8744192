#pragma once

#include <algorithm>
#include <cmath>

#include "pathground/core/storage.h"

namespace pathground {

/// What has become of a texel that a bake changed from `before` to `after`.
enum class Fate : uint8_t { baked, restored, sculpted };

struct Change {
    Fate fate = Fate::baked;
    double rise = 0;  ///< Since the bake. A sculpted texel's base has risen as much.
};

/// How far, in samples, an engine may move a height by rounding it again: two steps of a 16-bit map.
inline double rerounding(SampleType type) { return sample_size(type) == 2 ? 2 : 0; }

/// Judges a texel by its own values alone.
inline Change change_of(double before, double after, double now, double tolerance) {
    const double from_after = std::abs(now - after), from_before = std::abs(now - before);
    if (from_after <= tolerance && from_after <= from_before) return {};
    return {from_before <= tolerance ? Fate::restored : Fate::sculpted, now - after};
}

/// A hill that is sculpted over a cutting brings a thin line of texels back to `before` by chance, and taking
/// those for restored would leave pits. So a texel counts as sculpted too if the sculpting on two opposite
/// sides of it passes through its own rise. Tiles agree on this on a border that they share, since both see
/// along it and neither sees across it.
/// `change_at(col, row)` gives `change_of` a texel, or no change if the bake left it alone.
template <class ChangeAt>
bool counts_as_sculpted(int col, int row, double tolerance, const ChangeAt& change_at) {
    constexpr int widest_line = 32;
    const Change own = change_at(col, row);
    if (own.fate != Fate::restored) return own.fate == Fate::sculpted;
    const auto side = [&](int cols, int rows) {
        Change change = own;
        for (int i = 1; i <= widest_line && change.fate == Fate::restored; ++i)
            change = change_at(col + i * cols, row + i * rows);
        return change;
    };
    const auto passes_through = [&](int cols, int rows) {
        const Change a = side(cols, rows), b = side(-cols, -rows);
        return a.fate == Fate::sculpted && b.fate == Fate::sculpted && a.rise * b.rise > 0 &&
               own.rise >= std::min(a.rise, b.rise) - tolerance &&
               own.rise <= std::max(a.rise, b.rise) + tolerance;
    };
    return passes_through(1, 0) || passes_through(0, 1) || passes_through(1, 1) || passes_through(1, -1);
}

}  // namespace pathground
