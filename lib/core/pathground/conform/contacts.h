#pragma once

#include "pathground/conform/cover.h"

namespace pathground {

/// A place where a surface and the ground can come closest: a vertex of the surface, or a crossing of one
/// of its sides with a side of a ground triangle. The ground's height there is a weighted sum of corners.
struct Contact {
    Vec3 at;  ///< Column, row, and the surface's height.
    size_t count = 0;
    std::array<size_t, 3> corner{};  ///< Indices into the window's texels.
    std::array<double, 3> weight{};

    double ground(const Heights& heights) const {
        double sum = 0;
        for (size_t i = 0; i < count; ++i) sum += weight[i] * heights.values[corner[i]];
        return sum;
    }
};

namespace detail {

struct Corner {
    int col, row;
    double weight;
};

template <size_t N, class Visit>
[[gnu::always_inline]] inline void emit(const Window& window, Vec3 at, const std::array<Corner, N>& corners,
                                        Visit& visit) {
    Contact contact{at};
    double rounding = 0;
    for (const Corner& corner : corners) {
        // A contact that is on a texel but for rounding must not be lost to the void or the protected ground
        // beside it.
        if (corner.weight <= 1e-9) {
            rounding += corner.weight;
            continue;
        }
        if (!window.contains(corner.col, corner.row)) return;
        contact.corner[contact.count] = window.index(corner.col, corner.row);
        contact.weight[contact.count++] = corner.weight;
    }
    contact.weight[0] += rounding;
    visit(contact);
}

/// A vertex lies in one ground triangle for each way of splitting its cell.
template <class Visit>
void vertex_contacts(const Window& window, Vec3 p, Visit& visit) {
    const int c = floor_int(p.x), r = floor_int(p.y);
    const double u = p.x - c, v = p.y - r;
    const Corner off_main = u > v ? Corner{c + 1, r, u - v} : Corner{c, r + 1, v - u};
    emit<3>(window, p, {{{c, r, 1 - std::max(u, v)}, off_main, {c + 1, r + 1, std::min(u, v)}}}, visit);
    if (u + v < 1)
        emit<3>(window, p, {{{c, r, 1 - u - v}, {c + 1, r, u}, {c, r + 1, v}}}, visit);
    else
        emit<3>(window, p, {{{c + 1, r + 1, u + v - 1}, {c + 1, r, 1 - v}, {c, r + 1, 1 - u}}}, visit);
}

/// Crossings of a side with the lines Nx * col + Ny * row = k: columns, rows, or a family of diagonals.
template <int Nx, int Ny, class Visit>
void line_contacts(const Window& window, Vec3 a, Vec3 b, Visit& visit) {
    const double from = Nx * a.x + Ny * a.y, to = Nx * b.x + Ny * b.y;
    if (from == to) return;
    const double per_line = 1 / (to - from);
    const int lowest = Nx * window.col + Ny * (Ny < 0 ? window.end_row() : window.row);
    const int highest = Nx * window.end_col() + Ny * (Ny < 0 ? window.row : window.end_row());
    const int last = std::min(highest, floor_int(std::max(from, to)));
    for (int k = std::max(lowest, ceil_int(std::min(from, to))); k <= last; ++k) {
        const Vec3 p = mix(a, b, (k - from) * per_line);
        const double along = Nx == 0 ? p.x : p.y;
        const int step = floor_int(along);
        const double t = along - step;
        if constexpr (Nx == 0)
            emit<2>(window, p, {{{step, k, 1 - t}, {step + 1, k, t}}}, visit);
        else
            emit<2>(window, p, {{{k - Ny * step, step, 1 - t}, {k - Ny * (step + 1), step + 1, t}}}, visit);
    }
}

}  // namespace detail

/// Calls `visit(contact)` for every contact of a facet's side and its first corner, if the facet owns them,
/// under both diagonals, whose corners all lie in `window`. With the texels under the surface, these are all
/// the places that the promise depends on: the gap between two flat triangles is linear, so it is least at a
/// corner of their overlap.
template <class Visit>
void each_contact(const Facet& facet, size_t side, const Window& window, Visit&& visit) {
    const Vec3 a = facet.corners[side], b = facet.corners[(side + 1) % 3];
    if (facet.sides.owns_corner(side)) detail::vertex_contacts(window, a, visit);
    if (!facet.sides.owns(side)) return;
    detail::line_contacts<1, 0>(window, a, b, visit);
    detail::line_contacts<0, 1>(window, a, b, visit);
    detail::line_contacts<1, 1>(window, a, b, visit);
    detail::line_contacts<1, -1>(window, a, b, visit);
}

/// Whether a protected texel bears on the contact, which exempts it from the promise.
inline bool is_locked(const Contact& contact, const Marks& marks) {
    uint8_t bits = 0;
    for (size_t i = 0; i < contact.count; ++i) bits |= marks.values[contact.corner[i]];
    return (bits & mark::locked) != 0;
}

}  // namespace pathground
