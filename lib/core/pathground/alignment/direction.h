#pragma once

#include <cstddef>

namespace pathground {

/// A way along a list of stations, and the step that it makes to an index.
enum Direction : signed char { backward = -1, forward = 1 };

/// The index that lies some steps on from another. The list must reach that far.
inline size_t stepped(size_t from, Direction way, size_t steps = 1) {
    return way == forward ? from + steps : from - steps;
}

/// Whether a list of `count` items has none beyond `from`.
inline bool is_at_end(size_t from, Direction way, size_t count) {
    return way == forward ? from + 1 >= count : from == 0;
}

/// Calls `carry(from, to)` for each step along a list of `count` items, and then for each step back.
template <class Carry>
void sweep_both_ways(size_t count, const Carry& carry) {
    for (size_t i = 1; i < count; ++i) carry(i - 1, i);
    for (size_t i = count; i > 1; --i) carry(i - 1, i - 2);
}

/// The indices beyond `from`, out to one end of a list of `count` items, for a range-based loop.
struct Beyond {
    size_t from;
    Direction way;
    size_t count;

    struct Iterator {
        const Beyond& range;
        size_t steps;

        size_t operator*() const { return stepped(range.from, range.way, steps); }
        void operator++() { ++steps; }
        bool operator!=(const Iterator& other) const { return steps != other.steps; }
    };

    Iterator begin() const { return {*this, 1}; }
    Iterator end() const { return {*this, way == forward ? count - from : from + 1}; }
};

}  // namespace pathground
