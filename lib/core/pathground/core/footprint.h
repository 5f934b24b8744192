#pragma once

#include <span>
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
    ground,    ///< The ground is raised or lowered to meet the surface.
    bridge,    ///< The ground is only lowered, where it would come through.
    tunnel,    ///< The ground is left alone.
    protect,   ///< The ground under it never changes, whatever else lies there. Its heights mean nothing.
    water,     ///< The ground is only cut, under it and in banks beside it.
    riverbed,  ///< The ground is lowered to it. It is not shown.
    ditch      ///< The ground is raised or lowered to it. It is not shown.
};

/// Whether it is part of the mesh.
inline bool is_shown(Role role) { return role <= Role::tunnel || role == Role::water; }
/// Whether the ground is blended to its outline.
inline bool has_banks(Role role) {
    return role == Role::ground || role == Role::water || role == Role::ditch;
}

/// Metres from a bridge's surface down to its underside. A tunnel's roof takes as much.
inline constexpr double deck_thickness = 0.6;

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

/// Two vertices of a triangle, with the surface on their left.
using SideEnds = std::array<uint32_t, 2>;

/// A side of an outline that is not simply an edge with a bank. The numbers are part of the restore file's
/// format.
struct MarkedSide {
    enum class Kind : uint8_t {
        end,   ///< It lies across the road, where that ends or takes another role.
        bare,  ///< A strip of the verge lies beyond it, so no bank starts there.
        wall   ///< A retaining wall holds it, so no bank starts there.
    };
    SideEnds ends;
    Kind kind = Kind::end;
};

/// A place on a road's centre line.
struct SpinePoint {
    Vec3 at;
    double half_width = 0;
};

/// What a footprint is the surface of. The numbers are part of the restore file's format.
enum class Origin : uint8_t { road, verge, round_junction, pad, mesh };

/// A surface of flat triangles, in plan metres. Its outline is every side that one triangle alone uses.
struct Footprint {
    std::string name, tier, material;
    Role role = Role::ground;
    Earthworks earthworks;
    double width = 0;  ///< The road's.
    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;
    /// Sides that are welded to another footprint, and so are no part of the outline.
    std::vector<SideEnds> seams;
    /// For a road, each vertex's metres to the left of the centre line, and along it. Else empty.
    std::vector<std::array<float, 2>> uv;
    std::vector<BankSlopes> bank_slopes;  ///< For each vertex, or empty.
    std::vector<Abutment> abutments;
    std::vector<MarkedSide> marked_sides;
    bool is_walled = false;  ///< Its road has a wall, so none of its banks reaches back across the road.
    int lod = 0;             ///< As in a Tier.

    // The rest shapes no ground.
    Origin origin = Origin::road;
    bool is_reversed = false;  ///< Its uv and spine run against the way that the road was drawn.
    double headroom = 5;       ///< The height of a tunnel's bore.
    std::vector<SpinePoint> spine;
    std::vector<uint32_t> patch;                ///< The triangles that are part of a junction, rising.
    std::vector<std::array<Vec3, 3>> uprights;  ///< Faces with no area in plan, anticlockwise from outside.

    /// Adds a triangle, turned anticlockwise; one with no area in plan is left out.
    void add_triangle(uint32_t a, uint32_t b, uint32_t c);
};

/// The same for three places, and the numbers that they have.
void add_anticlockwise(const std::array<Vec2, 3>& corners, Triangle numbers,
                       std::vector<Triangle>& triangles);

/// Every side that one triangle alone uses, in rising order.
std::vector<SideEnds> unshared_sides(std::span<const Triangle> triangles);
/// The same without the seams.
std::vector<SideEnds> outline_sides(const Footprint& footprint);

Box bounds(const Footprint& footprint);

/// Whether it is a trail, or as narrow as one, and so not for driving.
bool is_path(const Footprint& footprint);

/// The shoulder as it is held on cells of this size: a cell's diagonal, so that every cell under the road is
/// held whole. But a path's never passes its width, nor any other's the diagonal of a 10 m cell.
double held_shoulder(const Footprint& footprint, Vec2 cell);

/// The shoulder as it is painted. It too widens on coarse cells, but never past the width.
double painted_shoulder(const Footprint& footprint, Vec2 cell);

/// For a `lod`: the metres between the samples that are drawn, and how many of those the bank of a cut that
/// is set back may take.
inline double lod_spacing(int lod, Vec2 cell) { return std::ldexp(std::max(cell.x, cell.y), lod); }
inline constexpr double widest_lod_bank = 2.5;

/// How far from its triangles a footprint can change a texel.
double reach(const Footprint& footprint, Vec2 cell);

/// Fails, with its name, unless every index is in range and every number is finite and within its limits.
void require_sound(const Footprint& footprint);

uint64_t hash_of_abutment(const Abutment& abutment, uint64_t seed);

/// Equal for footprints that are equal.
uint64_t content_hash(const Footprint& footprint);

}  // namespace pathground
