#pragma once

#include <string>
#include <vector>

#include "pathground/core/geometry.h"

namespace pathground {

/// How the ground meets a surface. Distances are metres in plan; slopes are rise over run.
struct Earthworks {
    double shoulder = 1.5;    ///< The ground is held level with the surface's edge this far out.
    double falloff = 10;      ///< It then eases back to its base height over this distance,
    double max_falloff = 40;  ///< or over as much as this, where it would otherwise be too steep.
    double cut_slope = 1;
    double fill_slope = 0.67;

    friend auto operator<=>(const Earthworks&, const Earthworks&) = default;
};

/// The numbers are part of the restore file's format.
enum class Role : uint8_t {
    ground,   ///< The ground is raised or lowered to meet the surface.
    bridge,   ///< The ground is only lowered, where it would come through.
    tunnel,   ///< The ground is left alone.
    protect,  ///< The ground under it never changes, whatever else lies there. Its heights mean nothing.
    water,    ///< The ground is only cut, under it and in banks beside it.
    riverbed  ///< The ground is lowered to it. It is not shown.
};

/// Whether it is part of the mesh.
inline bool is_shown(Role role) { return role != Role::protect && role != Role::riverbed; }
/// Whether the ground is blended to its outline.
inline bool has_banks(Role role) { return role == Role::ground || role == Role::water; }

/// The line across a road at which it leaves the ground. No fill runs on past a bridge's, and no cut past a
/// tunnel's.
struct Abutment {
    Vec2 at;
    Vec2 ahead;  ///< The direction onto the span, of length 1.
    Role span = Role::bridge;
};

/// The slopes that straight banks need, to meet the ground within their reach. 0: the earthworks' own will
/// do.
struct BankSlopes {
    float cut = 0, fill = 0;
};

inline BankSlopes mix_slopes(BankSlopes a, BankSlopes b, double t) {
    return {static_cast<float>(mix<double>(a.cut, b.cut, t)),
            static_cast<float>(mix<double>(a.fill, b.fill, t))};
}

/// A surface of flat triangles, in plan metres. Its outline is every side that one triangle alone uses.
struct Footprint {
    std::string name, tier, material;
    Role role = Role::ground;
    Earthworks earthworks;
    double width = 0;  ///< The road's.
    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;
    /// Sides that are welded to another footprint, and so are no part of the outline.
    std::vector<std::array<uint32_t, 2>> seams;
    /// For a road, each vertex's metres to the left of the centre line, and along it. Else empty.
    std::vector<std::array<float, 2>> uv;
    std::vector<BankSlopes> bank_slopes;  ///< For each vertex, or empty.
    std::vector<Abutment> abutments;

    /// Adds a triangle, turned anticlockwise; one with no area in plan is left out.
    void add_triangle(uint32_t a, uint32_t b, uint32_t c);
};

Box bounds(const Footprint& footprint);

/// Whether it is a trail, or as narrow as one, and so not for driving.
bool is_path(const Footprint& footprint);

/// The shoulder as it is held on cells of this size: a cell's diagonal, so that every cell under the road is
/// held whole. But a path's never passes its width, nor any other's the diagonal of a 10 m cell.
double held_shoulder(const Footprint& footprint, Vec2 cell);

/// The shoulder as it is painted. It too widens on coarse cells, but never past the width.
double painted_shoulder(const Footprint& footprint, Vec2 cell);

/// How far from its triangles a footprint can change a texel.
double reach(const Footprint& footprint, Vec2 cell);

/// Fails, with its name, unless every index is in range and every number is finite and within its limits.
void require_sound(const Footprint& footprint);

/// Equal for footprints that are equal.
uint64_t content_hash(const Footprint& footprint);

}  // namespace pathground
