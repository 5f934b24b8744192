#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pathground/core/frame.h"

namespace pathground {

enum class Engine : uint8_t { unity, unreal, terrain3d };

/// Where a grid lies.
struct Placement {
    Affine texel_to_map;  ///< To the centre of a texel.
    std::string crs;
    /// The first texel's corner as a file gave it, so that it is written back to the bit.
    std::optional<Vec2> corner;
};

/// What a heightmap file cannot say for itself. Whatever is not given here is taken from the restore file.
struct MapOptions {
    std::optional<std::array<int, 2>> size;
    std::optional<double> cell;
    std::optional<Vec3> origin;  ///< Of the first sample, in map coordinates; z is added to every height.
    std::optional<std::array<double, 2>> height_range;
    std::optional<bool> big_endian, flip_y;
    std::optional<Engine> engine;
    std::optional<double> z_scale;  ///< Unreal's.
    std::optional<Axes> axes;
    std::optional<double> height_unit;  ///< In metres.
    std::optional<bool> abutting;       ///< Named tiles share no border texels.
    /// Two or three numbers in the axes and units of `axes`, which replace `origin` once those are known.
    std::vector<double> user_origin;
    /// Remembered by a bake whose format cannot hold it.
    std::optional<Placement> placement;
    /// The output cannot do without the range or the engine, so they may not be meant for the input. Not
    /// remembered.
    bool output_takes_range = false;
};

/// Calls `visit(name, member)` for each member of MapOptions.
template <class Visit>
void each_map_option(Visit&& visit) {
    visit("size", &MapOptions::size);
    visit("cell", &MapOptions::cell);
    visit("origin", &MapOptions::origin);
    visit("height_range", &MapOptions::height_range);
    visit("big_endian", &MapOptions::big_endian);
    visit("flip_y", &MapOptions::flip_y);
    visit("engine", &MapOptions::engine);
    visit("z_scale", &MapOptions::z_scale);
    visit("axes", &MapOptions::axes);
    visit("height_unit", &MapOptions::height_unit);
    visit("abutting", &MapOptions::abutting);
    visit("placement", &MapOptions::placement);
}

/// `given`, with its gaps filled from `remembered`.
inline MapOptions merged(MapOptions given, MapOptions remembered) {
    if (given.cell || given.origin || !given.user_origin.empty() || given.flip_y)
        remembered.placement.reset();
    if (given.height_range) remembered.z_scale.reset();
    each_map_option([&](const char*, auto member) {
        if (!(given.*member)) given.*member = remembered.*member;
    });
    return given;
}

}  // namespace pathground
