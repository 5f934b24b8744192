#include "pathground/conform/conform.h"

#include "pathground/conform/blend.h"
#include "pathground/conform/distant.h"
#include "pathground/conform/lower.h"
#include "pathground/conform/set_back.h"

namespace pathground {
namespace {

/// A gap of this many metres more than the bed shows as daylight under the road's edge.
constexpr double floating_gap = 0.5;

/// Sets the texels under surfaces, and brings every moved texel within what can be stored.
void hold_under(const Cover& cover, double bed, const Rounder& rounder, const Heights& base,
                Heights& heights) {
    const double floor = rounder.floor(), ceiling = rounder.ceiling();
    for (size_t i = 0; i < heights.values.size(); ++i) {
        const uint8_t bits = cover.marks.values[i];
        double& height = heights.values[i];
        if ((bits & (mark::hidden | mark::locked)) == mark::hidden && known(height)) {
            const double under = cover.surface.values[i] - bed;
            height = (bits & mark::held) != 0 ? under : std::min(height, under);
        }
        if (height != base.values[i]) height = std::clamp(height, floor, ceiling);
    }
}

Heights round_to_storage(const Heights& exact, const Heights& base, const Marks& marks,
                         const Rounder& rounder) {
    Heights stored = base;
    for (size_t i = 0; i < stored.values.size(); ++i)
        if (std::abs(exact.values[i] - base.values[i]) > height_noise)
            stored.values[i] = rounder.height(
                exact.values[i], (marks.values[i] & mark::tight) != 0 ? Rounding::down : Rounding::nearest);
    return stored;
}

}  // namespace

Conformed conform(const Scene& scene, const Window& window, const Heights& base, double bed,
                  const Storage& storage) {
    const Grid& grid = scene.grid();
    const Rounder rounder(storage);
    const double depth = bed + storage.engine_slack;
    const Box area = grid.box(window.grown(scene.halo()));
    const std::vector<Facet> facets = scene.facets_in(area);

    Cover covered = cover(facets, base.window);
    Heights exact = base;
    const std::vector<RimEdge> rim = scene.rim_near(area);
    hold_and_blend(rim, grid, depth, covered.marks, exact);
    hold_under(covered, depth, rounder, base, exact);
    lower(facets, grid, depth, rounder.floor(), covered.marks, exact);
    if (scene.halo() > halo_for(0)) {
        set_cuts_back(rim, grid, depth, rounder.floor(), covered.marks, exact);
        lower_for_distance(facets, scene.terrains(), depth, rounder.floor(), covered.marks, exact);
    }
    Heights stored = round_to_storage(exact, base, covered.marks, rounder);
    const double usual_gap = depth + floating_gap + rounder.step(0);
    Measures measures = measure(facets, grid, window, covered, base, stored, usual_gap);
    return {std::move(stored), std::move(exact), std::move(measures)};
}

Conformed conform_in_tiles(const Scene& scene, const Window& window, const Heights& base, double bed,
                           const Storage& storage, int tile) {
    const Tiling tiles{window, tile, tile};
    if (tiles.count() == 1) return conform(scene, window, base, bed, storage);
    Conformed whole{base, base, {}};
    for (size_t i = 0; i < tiles.count(); ++i) {
        if (scene.fingerprint(tiles[i]) == 0) continue;
        Heights part_base(scene.padded(tiles[i]));
        paste(base, part_base);
        const Conformed part = conform(scene, tiles[i], part_base, bed, storage);
        paste(part.stored, whole.stored, tiles[i]);
        paste(part.exact, whole.exact, tiles[i]);
        whole.measures.add(part.measures);
    }
    return whole;
}

}  // namespace pathground
