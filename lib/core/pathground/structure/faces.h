#pragma once

#include "pathground/core/footprint.h"

namespace pathground {

/// Flat, convex faces. Each one's corners run anticlockwise, seen from outside.
struct Faces {
    std::vector<Vec3> corners;
    std::vector<uint32_t> ends;  ///< For each face, one past its last corner.

    /// One with no area is left out.
    void add(std::span<const Vec3> face);
    void add(std::initializer_list<Vec3> face) { add(std::span(face.begin(), face.size())); }
    void add(const Faces& more);

    size_t size() const { return ends.size(); }
    std::span<const Vec3> operator[](size_t face) const {
        const uint32_t first = face == 0 ? 0 : ends[face - 1];
        return std::span(corners).subspan(first, ends[face] - first);
    }
};

/// Outward, and twice the face's area long.
Vec3 normal_of(std::span<const Vec3> face);

inline Vec3 raised(Vec3 p, double metres) { return {p.x, p.y, p.z + metres}; }

/// A closed block, from a level bottom up to four corners that run anticlockwise.
void add_block(const std::array<Vec3, 4>& top, double bottom, Faces& faces);

/// A copy of a footprint's surface, with each corner moved up by `rise(corner)`. It faces up, or else down.
template <class Rise>
void add_copy(const Footprint& footprint, const Rise& rise, bool faces_up, Faces& faces) {
    const auto add = [&](Vec3 a, Vec3 b, Vec3 c) {
        if (!faces_up) std::swap(b, c);
        faces.add({raised(a, rise(a)), raised(b, rise(b)), raised(c, rise(c))});
    };
    for (const auto& [a, b, c] : footprint.triangles)
        add(footprint.vertices[a], footprint.vertices[b], footprint.vertices[c]);
    for (const auto& [a, b, c] : footprint.uprights)
        if (footprint.origin == Origin::verge) add(a, b, c);
}

}  // namespace pathground
