#include "pathground/ground/sampler.h"

#include "pathground/bake/reuse.h"
#include "pathground/maps/places.h"

namespace pathground {

Soundings Sampler::sound(BlockId id, const std::vector<Vec2>& places) const {
    Soundings soundings{hash_of(places)};
    if (is_base_unchanged(world_, destinations_, world_.window_of(id).grown(1)))
        for (const Soundings& earlier :
             destination_of(destinations_, id.terrain)->previous->record->blocks[id.block].soundings)
            if (earlier.key == soundings.key && earlier.heights.size() == places.size()) return earlier;
    TexelReader base(world_, Layer::base);
    for (const Vec2 p : places) soundings.heights.push_back(bilinear(world_.frame.grid, p, base));
    return soundings;
}

std::vector<double> Sampler::operator()(std::span<const Vec2> places) {
    const auto bins = bin_places(world_, places, false);
    std::vector<double> heights(places.size(), unknown);
    // Last block first, so that those still in the cache are the ones that the bake starts with.
    std::vector<const std::pair<const BlockId, std::vector<uint32_t>>*> order;
    for (const auto& bin : bins) order.push_back(&bin);
    std::reverse(order.begin(), order.end());
    ordered_pipeline(order.size(), [&](size_t i) {
        const auto& [id, indices] = *order[i];
        std::vector<Vec2> own;
        for (const uint32_t index : indices) own.push_back(places[index]);
        Soundings soundings = sound(id, own);
        for (size_t k = 0; k < indices.size(); ++k) heights[indices[k]] = soundings.heights[k];
        return [this, block = id, found = std::move(soundings)] { taken_[block].push_back(found); };
    });
    return heights;
}

std::vector<Soundings> Sampler::soundings_in(BlockId id) const {
    const auto found = taken_.find(id);
    return found != taken_.end() ? found->second : std::vector<Soundings>{};
}

}  // namespace pathground
