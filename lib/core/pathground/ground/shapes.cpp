#include "pathground/ground/shapes.h"

#include "pathground/alignment/platforms.h"
#include "pathground/core/fail.h"
#include "pathground/roads/check.h"
#include "pathground/roads/digest.h"

namespace pathground {

Footprint edge_footprint(const std::string& name, Vec3 from, Vec3 to, const Tier& tier, double bank) {
    Footprint footprint = styled_as({name, "", "", tier}, Role::ground, tier.width);
    const Vec3 wing = at_height(left_of(unit(plan(to - from))), std::tan(radians(bank))) * (tier.width / 2);
    const double span = distance(plan(from), plan(to));
    // Short pieces let a drag find the few tiles that a long diagonal road really reaches.
    const auto pieces = static_cast<uint32_t>(std::clamp(ceil_int(span / 16), 1, 4096));
    for (uint32_t i = 0; i <= pieces; ++i) {
        const Vec3 centre = mix(from, to, 1.0 * i / pieces);
        footprint.vertices.insert(footprint.vertices.end(), {centre + wing, centre - wing});
        for (const double across : {tier.width / 2, -tier.width / 2})
            footprint.uv.push_back({static_cast<float>(across), static_cast<float>(span * i / pieces)});
        if (i == 0) continue;
        footprint.add_triangle(2 * i - 1, 2 * i + 1, 2 * i);
        footprint.add_triangle(2 * i - 1, 2 * i, 2 * i - 2);
    }
    return footprint;
}

Footprint disc_footprint(const std::string& name, Vec3 center, double radius, const Tier& tier,
                         std::vector<double> ring) {
    const Junction junction{{name, "", "", tier}, plan(center), center.z, radius, std::move(ring)};
    require_sound(junction);
    const Platform platform = round_platform(junction);
    return footprint_of(platform, platform.height);
}

}  // namespace pathground
