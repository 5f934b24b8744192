#pragma once

#include "support/ground.h"

namespace pathground::test {

/// Reads plain JSON or GeoJSON whose coordinates are plan metres.
Network network_from(std::string_view json);

/// A network designed and conformed in memory.
struct Baked {
    Grid grid;
    Heights base;
    Design design;
    Heights ground;

    /// The solved line's point that is nearest to a place, on the road of that id.
    Vec3 on_road(const std::string& id, Vec2 place) const;
    std::vector<Vec3> line(const std::string& id) const;
    size_t warnings(const std::string& code) const;
    double change(Vec2 place) const { return height_at(grid, ground, place) - height_at(grid, base, place); }
};

/// Throws unless the promise holds.
Baked bake_in_memory(const Network& network, const Grid& grid, const Surface& surface,
                     const Storage& storage = {});
inline Baked bake_in_memory(std::string_view json, const Grid& grid, const Surface& surface) {
    return bake_in_memory(network_from(json), grid, surface);
}

double steepest_grade(const std::vector<Vec3>& line);

}  // namespace pathground::test
