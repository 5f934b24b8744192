#include "pathground/bake/advice.h"
#include "pathground/bake/bake.h"
#include "pathground/core/parallel.h"
#include "pathground/maps/map_store.h"
#include "pathground/readers/read_places.h"
#include "pathground/system/transaction.h"

namespace pathground {

namespace {

/// `places_for` gives them in the user's coordinates.
std::vector<SampledHeight> sample_at_places(
    const Path& baked, const OpenOptions& options,
    const std::function<std::vector<Vec2>(const Frame&)>& places_for) {
    recover(baked);
    const MapStore maps = open_maps(baked, options);
    const Frame& frame = maps.frame();
    std::vector<Vec2> places = places_for(frame);
    for (Vec2& place : places) {
        wrap_longitudes(frame, {&place, 1});
        place = user_to_plan(frame, place);
    }
    const auto by_block = bin_places(maps, places, true);
    const std::vector<std::pair<BlockId, std::vector<uint32_t>>> bins(by_block.begin(), by_block.end());

    // Only if the base of these blocks rests on a judgement is the whole map read, to make it.
    std::set<BlockId> imprinted;
    for (const auto& bin : bins)
        for (const BlockId id : maps.blocks_in(maps.window_of(bin.first).grown(1)))
            if (maps.has_imprint(id)) imprinted.insert(id);
    const TiledGround ground(
        maps, {.edits = options.edits, .scope = std::vector(imprinted.begin(), imprinted.end())});

    std::vector<SampledHeight> heights(places.size());
    const double units = user_units(frame.axes) / user_height_unit(frame);
    parallel_for(bins.size(), [&](size_t bin) {
        const std::vector<uint32_t>& indices = bins[bin].second;
        std::vector<Vec2> own;
        for (const uint32_t i : indices) own.push_back(places[i]);
        const std::vector<double> base = ground.sample(own, Layer::base),
                                  now = ground.sample(own, Layer::now);
        for (size_t k = 0; k < indices.size(); ++k) heights[indices[k]] = {base[k] * units, now[k] * units};
    });
    maps.require_all_unchanged();
    return heights;
}

}  // namespace

std::vector<SampledHeight> sample(const Path& baked, std::span<const Vec2> places,
                                  const OpenOptions& options) {
    return advised([&] {
        return sample_at_places(baked, options,
                                [&](const Frame&) { return std::vector(places.begin(), places.end()); });
    });
}

std::vector<SampledHeight> sample_points(const Path& baked, const Path& points, const OpenOptions& options) {
    return advised([&] {
        return sample_at_places(baked, options,
                                [&](const Frame& frame) { return read_places(points, frame); });
    });
}

}  // namespace pathground
