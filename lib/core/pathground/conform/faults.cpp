#include "pathground/conform/faults.h"

#include <map>

#include <fmt/format.h>

namespace pathground {
namespace {

/// The road that has a side through `place`. Measures keep no names, so that they outlive a renaming.
std::string road_at(const Scene& scene, Vec2 place) {
    std::tuple<bool, double, std::string> best{true, infinity, ""};
    const Vec2 texel = scene.grid().texel(place);
    for (const Facet& facet : scene.facets_in(box_of({place}).grown(1e-3)))
        for (size_t k = 0; k < 3 && facet.footprint->role != Role::protect; ++k) {
            const Vec3 a = facet.corners[k], b = facet.corners[(k + 1) % 3];
            const Vec3 nearest = mix(a, b, nearest_share(plan(a), plan(b), texel));
            best = std::min(best, {distance(plan(nearest), texel) > 1e-3, -nearest.z, facet.footprint->name});
        }
    return std::get<2>(best);
}

std::map<std::string, Extreme> by_road(const std::vector<Extreme>& extremes, const Scene& scene) {
    std::map<std::string, Extreme> worst;
    for (const Extreme& extreme : extremes) worst[road_at(scene, extreme.at)].offer(extreme);
    return worst;
}

}  // namespace

std::vector<Warning> warnings_from(const Measures& measures, const Scene& scene) {
    std::vector<Warning> warnings;
    for (const auto& [road, worst] : by_road(measures.floating, scene))
        warnings.push_back(
            {"floating", road, worst.at,
             fmt::format(
                 "its edge floats {:.2f} m over the ground, because of coarse cells "
                 "or a lower road beside it; use finer cells, part the roads, or mark the upper as a bridge",
                 worst.value),
             worst.value});
    for (const auto& [road, worst] : by_road(measures.trespasses, scene))
        warnings.push_back({"protected", road, worst.at,
                            fmt::format("it lies over protected ground, which stays up to {:.2f} m from it; "
                                        "move the road, or the protected area",
                                        worst.value),
                            worst.value});
    return warnings;
}

}  // namespace pathground
