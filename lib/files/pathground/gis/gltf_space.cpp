#include "pathground/gis/gltf_space.h"

namespace pathground {
namespace {

/// Where plan's axes point, as glTF's X and Z.
std::array<Vec2, 2> axes_for(const Frame& frame, std::optional<Engine> engine) {
    const Affine& grid = frame.texel_to_map;
    const auto north_up = [](Vec2 step) { return Vec2{unit(step).x, -unit(step).y}; };
    if (!engine) return {north_up(grid.x_axis), north_up(grid.y_axis)};

    // An engine lays columns along x and rows along z, however the map is turned on the globe. Unity's
    // importers negate X, and a map whose rows run south goes into Unity flipped. So does one that --flip-y
    // has placed in an engine's own axes.
    const bool is_unity = engine == Engine::unity;
    const bool is_flipped =
        grid.determinant() < 0 && (is_unity || (!frame.is_georeferenced && frame.axes != Axes::map));
    return {Vec2{is_unity ? -1.0 : 1.0, 0}, Vec2{0, is_flipped ? -1.0 : 1.0}};
}

}  // namespace

GltfSpace gltf_space(const Frame& frame, std::optional<Engine> engine) {
    // An engine's terrain keeps its world origin, so that the mesh drops into place. A map far from its own
    // gets a local one.
    constexpr double near = 32768;
    const Box map = frame.grid.box();
    const Vec2 zero = frame.to_plan(Vec2{});
    const bool is_local =
        frame.crs.empty() && std::max(distance(zero, map.low), distance(zero, map.high)) < near;
    const auto [x_axis, y_axis] = axes_for(frame, engine);
    return {is_local ? zero : mix(map.low, map.high, 0.5), x_axis, y_axis};
}

}  // namespace pathground
