#include "pathground/bake/height_range.h"

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/design/design.h"
#include "pathground/ground/baker.h"
#include "pathground/structure/baked_ground.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

HeightRange range_of_base(const TiledGround& ground) {
    const Tiling blocks{ground.grid().window(), block_side, block_side};
    HeightRange whole;
    for (const HeightRange& part : parallel_map(blocks.count(), [&](size_t i) {
             double low = infinity, high = -infinity;
             for (const double height : ground.heights(blocks[i], Layer::base).values) {
                 low = std::min(low, height);
                 high = std::max(high, height);
             }
             return low <= high ? HeightRange{low, high} : HeightRange{};
         }))
        whole.add(part);
    return whole;
}

/// The roads are designed once with no range, since one would bend them to fit it.
HeightRange range_of_roads(const TiledGround& ground, const Network& network, double bed) {
    const auto sample = [&](std::span<const Vec2> places) { return ground.sample(places, Layer::base); };
    const Design roads = design(network, {ground.grid(), {}, bed, sample}, false);
    const Box map = ground.grid().box();
    HeightRange range;
    for (const Footprint& footprint : roads.footprints) {
        if (footprint.role == Role::protect) continue;
        for (const auto& [a, b, c] : footprint.triangles) {
            const Vec3 p = footprint.vertices[a], q = footprint.vertices[b], r = footprint.vertices[c];
            if (box_of({plan(p), plan(q), plan(r)}).overlaps(map))
                range.add({std::min({p.z, q.z, r.z}) - bed, std::max({p.z, q.z, r.z})});
        }
    }
    return range;
}

std::optional<std::array<double, 2>> last_range(const BakeRequest& request) {
    const Path path = find_restore_file(request.output, request.open.history);
    try {
        if (!path.empty())
            return parse_interpretation(open_restore_file(path)->manifest.map_flags).height_range;
    } catch (const Error&) {
        // Whether such an output may be replaced is for the plan to say.
    }
    return std::nullopt;
}

}  // namespace

bool needs_chosen_range(const BakeRequest& request, const MapStore& input) {
    if (!request.open.map.auto_range) return false;
    if (request.open.map.z_scale) fail("--height-range auto chooses the Z scale; leave --z-scale out");
    const auto format = format_of(request.output);
    const MapInfo& source = input.maps()[0].info;
    const bool is_16_bit =
        format == Format::png || (format == Format::raw && extension_of(request.output) != ".r32");
    // Samples that already share a range keep it, since restoring must give each of them back.
    return is_16_bit && !(source.is_scaled_by_flags && is_whole(source.file.type));
}

std::array<double, 2> choose_height_range(const BakeRequest& request, const MapStore& input,
                                          const Network& network, double bed) {
    const TiledGround ground(input, {request.open.edits});
    HeightRange range = range_of_base(ground);
    range.add(range_of_roads(ground, network, bed));
    if (!known(range.low)) fail("{}: it has no heights to choose a range for", request.input.string());
    // A range is counted from the origin's height.
    const double raised = input.maps()[0].info.how.origin.value_or(Vec3{}).z;
    const double low = range.low - raised, high = range.high - raised;
    constexpr double least_spare = 0.25;
    if (const auto last = last_range(request);
        last && (*last)[0] <= low - least_spare && (*last)[1] >= high + least_spare)
        return *last;
    const double spare = 1 + (high - low) / 100;
    return {std::floor(low - spare), std::ceil(high + spare)};
}

}  // namespace pathground
