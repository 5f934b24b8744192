#include "pathground/alignment/platforms.h"

#include <map>

#include "pathground/core/fail.h"
#include "pathground/roads/digest.h"

namespace pathground {
namespace {

Footprint filled(const Part& part, const std::vector<Ring>& rings, Role role, double height) {
    Footprint footprint = styled_as(part, role, part.tier.width);
    std::map<Vec2, uint32_t> welded;
    for (const Ring& piece : without_holes(rings)) {
        std::vector<uint32_t> vertices;
        for (const Vec2 p : piece) {
            const auto [entry, is_new] =
                welded.try_emplace(p, static_cast<uint32_t>(footprint.vertices.size()));
            if (is_new) footprint.vertices.push_back(at_height(p, height));
            vertices.push_back(entry->second);
        }
        const auto triangles = triangulate(piece);
        if (!triangles)
            fail("{}: it could not be filled with triangles; simplify its outline", describe(part, "area"));
        for (const auto& [a, b, c] : *triangles)
            footprint.add_triangle(vertices[a], vertices[b], vertices[c]);
    }
    return footprint;
}

}  // namespace

Platform round_platform(const Junction& junction) {
    // Enough corners to stay within 2 cm of the circle, and one at each of the ring's heights.
    const size_t heights = std::max<size_t>(junction.ring.size(), 1);
    const auto wanted = static_cast<size_t>(std::max(16.0, pi * std::sqrt(junction.radius / 0.04)));
    const size_t corners = (wanted + heights - 1) / heights * heights;
    Platform platform{&junction, {{}}, junction.center, junction.height, &junction};
    for (size_t i = 0; i < corners; ++i) {
        const double angle =
            junction.ring_start + 2 * pi * static_cast<double>(i) / static_cast<double>(corners);
        platform.rings[0].push_back(junction.center + heading(angle) * junction.radius);
    }
    if (!known(platform.height) && !junction.ring.empty()) {
        platform.height = 0;
        for (const double height : junction.ring) platform.height += height / static_cast<double>(heights);
    }
    return platform;
}

Box bounds(const Platform& platform) { return bounds(platform.rings[0]); }

std::vector<Platform> make_platforms(const Network& network, const Grid& grid) {
    std::vector<Platform> platforms;
    for (const Junction& junction : network.junctions) platforms.push_back(round_platform(junction));
    for (const Area& area : network.areas)
        if (!area.is_protected) platforms.push_back({&area, area.rings, {}, area.height});
    for (Platform& platform : platforms) {
        if (platform.junction == nullptr)
            platform.center = mix(bounds(platform).low, bounds(platform).high, 0.5);
    }
    std::erase_if(platforms, [&](const Platform& platform) {
        const double margin = reach_of(*platform.part, platform.part->tier.width, grid.cell);
        return !bounds(platform).grown(margin).overlaps(grid.box());
    });
    std::sort(platforms.begin(), platforms.end(), [](const Platform& a, const Platform& b) {
        return std::tie(a.rings, a.part->id) < std::tie(b.rings, b.part->id);
    });
    return platforms;
}

double platform_height(const Platform& platform, double level, Vec2 p) {
    if (platform.junction == nullptr || platform.junction->ring.empty()) return level;
    const Junction& junction = *platform.junction;
    const Vec2 offset = p - junction.center;
    double turns = turn(heading(junction.ring_start), offset) / (junction.ring_clockwise ? -2 * pi : 2 * pi);
    turns -= std::floor(turns);
    const size_t count = junction.ring.size();
    const double position = turns * static_cast<double>(count);
    const auto i = static_cast<size_t>(position);
    const double rim =
        mix(junction.ring[i % count], junction.ring[(i + 1) % count], position - std::floor(position));
    return mix(level, rim, std::min(1.0, length(offset) / junction.radius));
}

double distance_to_platform(const Platform& platform, Vec2 p) {
    if (platform.junction != nullptr)
        return std::max(0.0, distance(p, platform.center) - platform.junction->radius);
    return encloses(platform.rings, p) ? 0 : distance_to_outline(platform.rings, p);
}

Footprint footprint_of(const Platform& platform, double level) {
    if (platform.junction == nullptr) return filled(*platform.part, platform.rings, Role::ground, level);
    Footprint footprint = styled_as(*platform.part, Role::ground, 2 * platform.junction->radius);
    const auto corners = static_cast<uint32_t>(platform.rings[0].size());
    for (const Vec2 p : platform.rings[0])
        footprint.vertices.push_back(at_height(p, platform_height(platform, level, p)));
    footprint.vertices.push_back(at_height(platform.center, level));
    for (uint32_t i = 0; i < corners; ++i) footprint.add_triangle(i, (i + 1) % corners, corners);
    return footprint;
}

Footprint footprint_of(const Area& protected_ground) {
    return filled(protected_ground, protected_ground.rings, Role::protect, 0);
}

}  // namespace pathground
