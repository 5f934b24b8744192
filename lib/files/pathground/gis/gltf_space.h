#pragma once

#include "pathground/options.h"

namespace pathground {

/// How a map's plan lies in a glTF scene, which is in metres with Y up.
struct GltfSpace {
    Vec2 origin;          ///< In plan.
    Vec2 x_axis, y_axis;  ///< Where plan's axes point, as glTF's X and Z.
    double rise = 0;

    Vec3 direction(Vec3 v) const {
        const Vec2 level = x_axis * v.x + y_axis * v.y;
        return {level.x, v.z, level.y};
    }
    Vec3 point(Vec3 p) const { return direction(p - at_height(origin, -rise)); }
    Vec3 to_plan(Vec3 p) const {
        return at_height(origin + Affine{{}, x_axis, y_axis}.solve({p.x, p.z}), p.y - rise);
    }
    bool turns_over() const { return cross(x_axis, y_axis) > 0; }
};

/// `engine` is the one that imports the scene. With none, north is -Z.
GltfSpace gltf_space(const Frame& frame, std::optional<Engine> engine);

}  // namespace pathground
