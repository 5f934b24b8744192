#include "pathground/bake/sample.h"

#include "pathground/core/parallel.h"
#include "pathground/system/transaction.h"
#include "pathground/maps/places.h"

namespace pathground {
namespace {

bool is_as_written(const World& world, BlockId id) {
    const Terrain& terrain = world.terrains[id.terrain];
    if (!terrain.record || terrain.record->blocks[id.block].edits_size == 0) return true;
    return hash_bytes(world.block(id)->now.bytes) == terrain.record->blocks[id.block].samples_hash;
}

}  // namespace

std::vector<SampledHeight> sample(const Path& baked, std::span<const Vec2> places,
                                  const OpenOptions& options) {
    settle(baked);
    World world(baked, options);
    const Frame& frame = world.frame;
    std::vector<Vec2> in_plan;
    for (const Vec2 place : places) in_plan.push_back(user_to_plan(frame, place));
    const auto by_block = bin_places(world, in_plan, true);
    const std::vector<std::pair<BlockId, std::vector<uint32_t>>> bins(by_block.begin(), by_block.end());

    std::vector<SampledHeight> heights(places.size());
    const double units = user_units(frame.axes) / frame.height_unit;
    const auto edited = parallel_map(bins.size(), [&](size_t i) {
        TexelReader base(world, Layer::base), now(world, Layer::now);
        for (const uint32_t k : bins[i].second)
            heights[k] = {bilinear(frame.grid, in_plan[k], base) * units,
                          bilinear(frame.grid, in_plan[k], now) * units};
        return is_as_written(world, bins[i].first) ? 0 : 1;
    });
    // Only if the base rests on a guess is the whole map read, to see whether the guess is sound.
    if (std::find(edited.begin(), edited.end(), 1) != edited.end()) world.audit_all(options.edits);
    world.require_all_unchanged();
    return heights;
}

}  // namespace pathground
