#include "pathground/bake/engines.h"

#include <fmt/ranges.h>

#include "pathground/core/fail.h"
#include "pathground/gis/gltf_space.h"

namespace pathground {
namespace {

/// Terrain3D's regions are this many samples wide, unless a project says otherwise.
constexpr int terrain3d_region = 256;

/// Rising. Terrain3D takes any size, and pads its last regions.
std::vector<int> sides_taken_by(Engine engine) {
    if (engine == Engine::unity) return {33, 65, 129, 257, 513, 1025, 2049, 4097};
    if (engine == Engine::unreal) return {127, 253, 505, 1009, 2017, 4033, 8129};
    return {};
}

/// A landscape is up to 32 components on a side, each of one or two sections of 63, 127 or 255 cells.
bool is_landscape_side(int side) {
    const auto cells = {63, 126, 127, 254, 255, 510};
    return std::any_of(cells.begin(), cells.end(),
                       [&](int n) { return (side - 1) % n == 0 && side - 1 <= 32 * n; });
}

}  // namespace

void require_level_size(Engine engine, int cols, int rows) {
    const std::vector<int> sides = sides_taken_by(engine);
    const bool is_unity = engine == Engine::unity;
    const bool fits = is_unity ? cols == rows && std::binary_search(sides.begin(), sides.end(), cols)
                               : is_landscape_side(cols) && is_landscape_side(rows);
    if (fits || sides.empty()) return;
    const int side = std::max(cols, rows);
    const auto larger = std::lower_bound(sides.begin(), sides.end(), side);
    std::vector<std::string> nearest;
    if (larger != sides.begin() && (larger == sides.end() || *larger != side))
        nearest.push_back(fmt::format("{0} x {0}", *(larger - 1)));
    if (larger != sides.end()) nearest.push_back(fmt::format("{0} x {0}", *larger));
    fail("{} would pad or crop {} x {} samples, since it takes only {}; resample the map to {}",
         is_unity ? "Unity" : "Unreal", cols, rows,
         is_unity ? "squares of 2^n + 1, from 33 to 4097" : "whole components", fmt::join(nearest, " or "));
}

ImportSettings import_settings(const Frame& frame, const MapInfo& map) {
    const Storage& storage = map.storage;
    ImportSettings settings{engine_of(map.how), frame.grid};
    const bool is_16_bit = storage.type == SampleType::uint16;
    if (is_16_bit) settings.height_range = {storage.height(0), storage.height(65535)};
    // Only Terrain3D imports floats.
    if (!is_16_bit && settings.engine != Engine::terrain3d) settings.engine.reset();
    if (!settings.engine) return settings;

    const GltfSpace space = gltf_space(frame, settings.engine);
    const Vec3 first = space.point({}), last = space.point(at_height(frame.grid.box().high, 0));
    settings.flip = last.z < first.z;
    // Unity's importers negate a glTF's X.
    const Vec2 corner{settings.engine == Engine::unity ? -first.x : first.x, std::min(first.z, last.z)};
    settings.height_span = storage.scale * 65536;
    if (settings.engine == Engine::unreal) {
        settings.position = at_height(corner, storage.height(32768)) * 100;
        return settings;
    }
    settings.position = {corner.x, storage.height(0), corner.y};
    const Vec2 regions = frame.grid.texel(corner) * (1.0 / terrain3d_region);
    if (settings.engine == Engine::terrain3d &&
        regions != Vec2{std::round(regions.x), std::round(regions.y)}) {
        // It snaps an import to a region, so the mesh must move in its place.
        settings.position = {0, storage.height(0), 0};
        settings.mesh_position = {-corner.x, 0, -corner.y};
    }
    return settings;
}

}  // namespace pathground
