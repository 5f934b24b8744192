#include "pathground/ground/store.h"

#include <set>

#include "pathground/core/fail.h"

namespace pathground {

namespace {

Box texel_box(const Window& window) { return Grid{}.box(window); }

}  // namespace

BlockStore::BlockStore(Frame frame, std::vector<Terrain> terrains, int side)
    : frame_(std::move(frame)), terrains_(std::move(terrains)), side_(side) {
    std::vector<Box> boxes;
    int longest = 1;
    for (const Terrain& terrain : terrains_) {
        boxes.push_back(texel_box(terrain.window));
        longest = std::max({longest, terrain.window.width, terrain.window.height});
    }
    index_ = BoxIndex(std::move(boxes), longest);
}

std::vector<uint32_t> BlockStore::terrains_in(const Window& window) const {
    return index_.find(texel_box(window));
}

std::vector<BlockId> BlockStore::blocks_in(const Window& window) const {
    std::vector<BlockId> ids;
    for (const uint32_t terrain : terrains_in(window))
        for (const size_t block : blocks(terrain).touching(window)) ids.push_back({terrain, block});
    return ids;
}

std::optional<BlockId> BlockStore::block_at(int col, int row) const {
    size_t first = terrains_.size();
    index_.each(texel_box({col, row, 1, 1}), [&](size_t terrain) { first = std::min(first, terrain); });
    if (first == terrains_.size()) return std::nullopt;
    return BlockId{first, blocks(first).at(col, row)};
}

const BlockEntry* BlockStore::entry(BlockId id) const {
    const auto& history = terrains_[id.terrain].history;
    return history ? &history->blocks[id.block] : nullptr;
}

std::shared_ptr<const Imprint> BlockStore::imprint(BlockId id) const {
    const Terrain& terrain = terrains_[id.terrain];
    return within(terrain.name, [&] { return terrain.history->imprint(id.block); });
}

std::map<BlockId, std::vector<uint32_t>> bin_places(const BlockStore& store, std::span<const Vec2> places,
                                                    bool clamp) {
    const Grid& grid = store.frame().grid;
    const Box area = texel_box(grid.window()).grown(0.5);
    std::map<BlockId, std::vector<uint32_t>> bins;
    // Texels known to belong in the last bin. Terrains may overlap, so among several there are none.
    Window inner;
    std::vector<uint32_t>* bin = nullptr;
    for (uint32_t i = 0; i < places.size(); ++i) {
        const Vec2 texel = grid.texel(places[i]);
        if (!clamp && !area.contains(texel)) continue;
        const int col = std::clamp(floor_int(texel.x), 0, grid.cols - 1);
        const int row = std::clamp(floor_int(texel.y), 0, grid.rows - 1);
        if (bin == nullptr || !inner.contains(col, row)) {
            const auto id = store.block_at(col, row);
            if (!id) continue;
            bin = &bins[*id];
            inner = store.terrains().size() > 1 ? Window{} : store.window_of(*id);
        }
        bin->push_back(i);
    }
    return bins;
}

Vec2 from_history(const BlockStore& store, size_t terrain, Vec2 place) {
    const Window& now = store.terrains()[terrain].window;
    const Manifest& then = store.terrains()[terrain].history->manifest;
    const Grid& grid = store.frame().grid;
    const Vec2 cell = then.frame.grid.cell;
    return Vec2{place.x * (grid.cell.x / cell.x), place.y * (grid.cell.y / cell.y)} +
           grid.place(now.col - then.window.col, now.row - then.window.row);
}

std::vector<Warning> recorded_warnings(const BlockStore& store) {
    std::set<Warning> all;
    for (size_t id = 0; id < store.terrains().size(); ++id) {
        const auto& history = store.terrains()[id].history;
        for (Warning warning : history ? history->manifest.warnings : std::vector<Warning>{}) {
            warning.at = from_history(store, id, warning.at);
            all.insert(std::move(warning));
        }
    }
    return {all.begin(), all.end()};
}

std::optional<std::vector<Footprint>> recorded_footprints(const BlockStore& store) {
    std::vector<Footprint> all;
    std::set<uint64_t> seen;
    for (size_t id = 0; id < store.terrains().size(); ++id) {
        const Terrain& terrain = store.terrains()[id];
        if (!terrain.history) continue;
        auto own = within(terrain.name, [&] { return terrain.history->footprints(); });
        if (!own) return std::nullopt;
        for (Footprint& footprint : *own) {
            const auto move = [&](Vec3& p) { p = at_height(from_history(store, id, plan(p)), p.z); };
            std::for_each(footprint.vertices.begin(), footprint.vertices.end(), move);
            for (auto& face : footprint.uprights) std::for_each(face.begin(), face.end(), move);
            for (SpinePoint& point : footprint.spine) move(point.at);
            if (seen.insert(content_hash(footprint)).second) all.push_back(std::move(footprint));
        }
    }
    return all;
}

}  // namespace pathground
