#pragma once

#include "pathground/alignment/locate.h"

namespace pathground {

/// What two roads are to each other, where they come together in plan.
enum class Relation : uint8_t {
    weld,   ///< Their surfaces overlap, and are one.
    tie,    ///< They run side by side, at one height.
    over,   ///< The junior passes over the senior,
    under,  ///< or under it.
};

/// A segment of the junior road, and the nearest of the senior. Each is named by its first station.
struct Touch {
    uint32_t own, other;
};

/// An unbroken stretch over which two alignments, or two parts of one, have one relation.
struct Overlap {
    size_t own, other;  ///< The junior, and the senior.
    Relation relation;
    std::vector<Touch> touches;  ///< In order along the junior.
};

/// Surfaces that overlap are welded if they are on one level, or so close along the roads that no grade could
/// part them. Else one passes over the other.
std::vector<Overlap> find_overlaps(const std::vector<Alignment>& alignments, const std::vector<Node>& nodes);

inline bool is_overpass(const Overlap& overlap) { return overlap.relation >= Relation::over; }

inline std::array<Passage, 2> upper_and_lower(const Overlap& overpass, Touch touch) {
    const Passage own{overpass.own, touch.own}, other{overpass.other, touch.other};
    return overpass.relation == Relation::over ? std::array{own, other} : std::array{other, own};
}

inline StationRange own_range(const Overlap& overlap) {
    return {overlap.touches.front().own, overlap.touches.back().own + size_t{1}};
}
StationRange other_range(const Overlap& overlap);

/// The stations of the junior and of the senior that a weld shapes, with its rounded corners.
std::array<StationRange, 2> welded_ranges(const std::vector<Alignment>& alignments, const Overlap& weld);

/// One point in plan, on the junior and on the senior.
struct Contact {
    Place own, other;
};

/// The two ends of the part of a junior's cross-section that lies on the senior, or within `margin` metres
/// of it. One if they are close, and none if there is no such part.
std::vector<Contact> contacts_at(const std::vector<Alignment>& alignments, const Overlap& overlap,
                                 size_t station, double margin);

}  // namespace pathground
