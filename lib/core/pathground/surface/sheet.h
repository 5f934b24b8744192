#pragma once

#include "pathground/core/footprint.h"

namespace pathground {

struct SheetVertex {
    Vec3 at;
    /// These are as in a Footprint.
    Vec2 uv;
    BankSlopes slopes;
};

inline SheetVertex mix_vertices(const SheetVertex& a, const SheetVertex& b, double t) {
    return {mix(a.at, b.at, t), mix(a.uv, b.uv, t), mix_slopes(a.slopes, b.slopes, t)};
}

/// A side of a sheet's outline, with the surface on its left.
struct Border {
    uint32_t from, to;
    bool is_seam = false;
    bool is_joint = false;  ///< It meets a surface of another role.
};

/// A small mesh, on its way to being part of a footprint.
struct Sheet {
    std::vector<SheetVertex> vertices;
    std::vector<Triangle> triangles;
    std::vector<Border> borders;  ///< Those that may touch another sheet.

    /// As for a Footprint.
    void add_triangle(uint32_t a, uint32_t b, uint32_t c);
    Vec2 place(uint32_t vertex) const { return plan(vertices[vertex].at); }
};

/// Every side that one triangle alone uses.
std::vector<Border> borders_of(const Sheet& sheet);

/// The point of a sheet at `p`, continuing the nearest triangle if `p` is beside it.
SheetVertex vertex_at(const Sheet& sheet, Vec2 p);

}  // namespace pathground
