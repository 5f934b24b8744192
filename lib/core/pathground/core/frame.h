#pragma once

#include <span>
#include <string>

#include "pathground/core/grid.h"

namespace pathground {

/// Whose world axes and units the user's coordinates are in.
enum class Axes : uint8_t { map, unity, godot, unreal };

/// Ties together the three coordinate systems of a bake:
///   user   what plain JSON, OBJ and the command line hold: the map's, or an engine's under `axes`
///   map    x, y in the map's CRS, and height in the map's unit
///   plan   true metres along the grid's columns and rows, and height in metres
struct Frame {
    Grid grid;
    Affine texel_to_map;
    std::string crs;  ///< WKT; empty unless it ties the map to a place on the globe.
    bool in_degrees = false;
    double height_unit = 1;  ///< Metres in the map's unit of height.
    Axes axes = Axes::map;
    bool is_georeferenced = false;  ///< The map's own file says where it lies, so its y is north.

    Vec2 to_plan(Vec2 map) const {
        const Vec2 texel = texel_to_map.solve(map);
        return {texel.x * grid.cell.x, texel.y * grid.cell.y};
    }
    Vec2 to_map(Vec2 p) const { return texel_to_map(grid.texel(p)); }
    Vec3 to_plan(Vec3 map) const { return at_height(to_plan(plan(map)), map.z * height_unit); }
    Vec3 to_map(Vec3 p) const { return at_height(to_map(plan(p)), p.z / height_unit); }

    /// Whether a driver's left is on the right in plan. Seen from above, a north-up map's rows run the
    /// wrong way for that, and so do Godot's z and Unreal's y.
    bool mirrored() const {
        const bool runs_south = texel_to_map.determinant() < 0;
        return (runs_south && is_georeferenced) ||
               runs_south != (axes == Axes::godot || axes == Axes::unreal);
    }
};

inline bool is_y_up(Axes axes) { return axes == Axes::unity || axes == Axes::godot; }

/// Whether a face that is anticlockwise in plan's axes is clockwise in the user's.
inline bool turns_faces_over(const Frame& frame) {
    return (frame.texel_to_map.determinant() < 0) != is_y_up(frame.axes);
}

/// User units in one map unit: Unreal counts centimetres.
inline double user_units(Axes axes) { return axes == Axes::unreal ? 100 : 1; }

inline Vec3 user_to_map(Axes axes, Vec3 p) {
    const double units = user_units(axes);
    return is_y_up(axes) ? Vec3{p.x, p.z, p.y} : Vec3{p.x / units, p.y / units, p.z / units};
}
/// Metres in the height that `user_to_map` gives. An engine's world is metric, whatever the map's unit.
inline double user_height_unit(const Frame& frame) { return frame.axes == Axes::map ? frame.height_unit : 1; }

inline Vec3 user_to_plan(const Frame& frame, Vec3 p) {
    const Vec3 map = user_to_map(frame.axes, p);
    return at_height(frame.to_plan(plan(map)), map.z * user_height_unit(frame));
}
inline Vec3 plan_to_user(const Frame& frame, Vec3 p) {
    const Vec3 map = at_height(frame.to_map(plan(p)), p.z / user_height_unit(frame));
    return is_y_up(frame.axes) ? Vec3{map.x, map.z, map.y} : map * user_units(frame.axes);
}

/// On a map in degrees, shifts the longitudes of a line by whole turns, so that it runs on unbroken and lies
/// as near to the map as it can.
void wrap_longitudes(const Frame& frame, std::span<Vec2> line);

/// A place without a height: the two level axes, in the user's units.
inline Vec2 user_to_plan(const Frame& frame, Vec2 p) {
    return frame.to_plan(Vec2{p.x / user_units(frame.axes), p.y / user_units(frame.axes)});
}
inline Vec2 plan_to_user(const Frame& frame, Vec2 p) { return frame.to_map(p) * user_units(frame.axes); }

/// "(x, y)" in the user's coordinates, to about a centimetre.
std::string describe_place(const Frame& frame, Vec2 p);

}  // namespace pathground
