#pragma once

#include "pathground/graph/graph.h"

namespace pathground {

/// A place on a line where it meets another line, or itself.
struct Meeting {
    size_t line;
    double along;
    size_t node = 0;  ///< Shared by all the meetings at one place.
};

/// An end of a hand-drawn line that looks meant for another, and does not meet it.
struct NearMiss {
    size_t line, other;
    Vec2 at;
    double gap, step;  ///< Metres to the other's edge, and in height if both have one.
};

struct Meetings {
    std::vector<Meeting> all;
    /// For each line, the metres along it of each point.
    std::vector<std::vector<double>> along;
    /// For each end of each line: where it must be run on to, because it falls short of its meeting.
    std::vector<std::array<std::optional<Vec2>, 2>> extensions;
    /// For each end of each line: whether it overshoots its last meeting by so little that it ends there.
    std::vector<std::array<bool, 2>> overshoots;
    std::vector<NearMiss> near_misses;
};

/// Lines meet where they share an end, whatever their layers; where they cross on the ground on one layer;
/// and where one ends on another, or a little short of it. A river meets only rivers.
Meetings find_meetings(const std::vector<Line>& lines);

}  // namespace pathground
