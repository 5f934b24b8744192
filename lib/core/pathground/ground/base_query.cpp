#include "pathground/ground/base_query.h"

#include <set>

#include "pathground/core/parallel.h"

namespace pathground {

void BaseQuery::refresh(const std::vector<BlockId>& scope) {
    const auto differs = parallel_map(scope.size(), [&](size_t i) -> uint8_t {
        const auto seen = edited_.find(scope[i]);
        const uint64_t now = store_.stored_hash(scope[i]);
        if (seen != edited_.end()) return now != seen->second ? 1 : 0;
        const BlockEntry* baked = store_.entry(scope[i]);
        return baked != nullptr && now != baked->stored_hash ? 1 : 0;
    });
    if (ground_ && std::count(differs.begin(), differs.end(), 1) == 0) return;

    ground_.reset();
    ground_ =
        std::make_unique<TiledGround>(store_, ReadingOptions{.edits = Edits::as_sculpt, .scope = scope});
    edited_.clear();
    if (ground_->was_examined())
        for (const BlockId id : ground_->audit().edited()) edited_[id] = store_.stored_hash(id);
}

std::vector<double> BaseQuery::heights(std::span<const Vec2> places, bool clamp) {
    struct Bin {
        std::vector<uint32_t> indices;
        std::vector<Vec2> places;
        bool is_imprinted = false;
    };
    std::vector<Bin> bins;
    std::set<BlockId> scope;
    for (auto& [block, indices] : bin_places(store_, places, clamp)) {
        Bin& bin = bins.emplace_back(Bin{std::move(indices)});
        Box box;
        for (const uint32_t k : bin.indices) box.add(bin.places.emplace_back(places[k]));
        const Window window = store_.window_of(block);
        const Window corners = clamp ? window.grown(1) : hull(window, store_.frame().grid.around(box));
        const std::vector<BlockId> needed = store_.blocks_in(corners);
        bin.is_imprinted =
            std::any_of(needed.begin(), needed.end(), [&](BlockId id) { return store_.has_imprint(id); });
        if (bin.is_imprinted) scope.insert(needed.begin(), needed.end());
    }
    if (!scope.empty()) refresh({scope.begin(), scope.end()});

    std::vector<double> heights(places.size(), unknown);
    parallel_for(bins.size(), [&](size_t id) {
        const Bin& bin = bins[id];
        const std::vector<double> found =
            bin.is_imprinted ? ground_->sample(bin.places, Layer::base) : store_.sample(bin.places);
        for (size_t i = 0; i < found.size(); ++i) heights[bin.indices[i]] = found[i];
    });
    return heights;
}

}  // namespace pathground
