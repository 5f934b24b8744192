#pragma once

#include <string>

#include "pathground/options.h"

namespace pathground {

/// Where a grid lies.
struct Placement {
    Affine texel_to_map;  ///< To the centre of a texel.
    std::string crs;
    /// The first texel's corner as a file gave it, so that it is written back to the bit.
    std::optional<Vec2> corner;

    bool is_georeferenced() const { return corner || !crs.empty(); }
};

/// How a heightmap file is read: the flags that were given, over those that its last bake remembered.
struct Interpretation {
    std::optional<std::array<int, 2>> size;
    std::optional<double> cell;
    std::optional<Vec3> origin;  ///< Of the first sample, in map coordinates; z is added to every height.
    std::optional<std::array<double, 2>> height_range;
    std::optional<bool> big_endian, flip_y;
    std::optional<Engine> engine;
    std::optional<double> z_scale;
    std::optional<Axes> axes;
    std::optional<double> height_unit;
    std::optional<bool> abutting;
    std::optional<Encoding> encoding;
    std::optional<Vec2> center;
    std::optional<std::string> crs;

    // What a bake knows of a file that it wrote, and the file cannot hold.
    std::optional<Placement> placement;
    std::optional<bool> is_in_metres;  ///< Its samples are, for an engine, whatever the map's unit.
};

Interpretation interpret_flags(const MapFlags& given, Interpretation remembered = {});

/// What a bake knew of the file that it wrote, without the flags that it was given.
Interpretation without_flags(const Interpretation& remembered, bool keeps_range);

/// As a restore file keeps it.
std::string interpretation_text(const Interpretation& how);
Interpretation parse_interpretation(std::string_view text);

/// The engine that imports a map: the one whose axes are in use, or else the one that was named.
std::optional<Engine> engine_of(const Interpretation& how);

}  // namespace pathground
