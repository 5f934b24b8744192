#include "pathground/ground/baker.h"

#include "pathground/conform/changes.h"
#include "pathground/core/parallel.h"
#include "pathground/core/version.h"

namespace pathground {

namespace {

uint64_t hash_of_storage(const Storage& storage, uint64_t seed) {
    return hash_of(std::array{static_cast<double>(storage.type), storage.scale, storage.offset,
                              storage.no_data.value_or(infinity), storage.engine_slack},
                   seed);
}

}  // namespace

Baker::Baker(const TiledGround& ground, std::vector<BakeTarget> targets, double bed, int tile)
    : ground_(ground),
      targets_(std::move(targets)),
      bed_(bed),
      tile_(tile),
      terrains_(ground.store().windows()),
      same_base_(ground.store()) {}

const BakeTarget* Baker::target_of(size_t terrain) const {
    const auto found = std::partition_point(
        targets_.begin(), targets_.end(), [&](const BakeTarget& target) { return target.terrain < terrain; });
    return found != targets_.end() && found->terrain == terrain ? &*found : nullptr;
}

uint64_t Baker::recipe(size_t terrain) const {
    const Grid& grid = ground_.grid();
    uint64_t hash = hash_of_storage(ground_.storage(), revision);
    hash = hash_of(std::array{grid.cell.x, grid.cell.y, bed_, ground_.store().frame().height_unit}, hash);
    return hash_of(std::array{grid.window(), terrains_[terrain]}, hash);
}

const BlockEntry& Baker::last_entry(BlockId id) const {
    const BakeTarget& target = *target_of(id.terrain);
    return *target.last->store().entry({target.last_terrain, id.block});
}

uint64_t Baker::source_hash(BlockId id) const {
    const BlockStore& store = ground_.store();
    const uint64_t stored = store.has_imprint(id) ? 0 : store.stored_hash(id);
    return stored == 0 ? 0 : hash_of_storage(store.terrains()[id.terrain].storage, stored);
}

bool Baker::has_same_base(BlockId id) const {
    return same_base_.get(id, [&] {
        const BakeTarget* target = target_of(id.terrain);
        if (target == nullptr || target->last == nullptr ||
            target->last->store().terrains()[target->last_terrain].history->manifest.recipe !=
                recipe(id.terrain))
            return false;
        const BlockEntry& last = last_entry(id);
        return (is_in_place(*target) && ground_.has_its_last_base(id)) ||
               (last.source_hash != 0 && source_hash(id) == last.source_hash) ||
               (last.base_hash != 0 && content_hash((*ground_.block(id))[Layer::base]) == last.base_hash);
    });
}

bool Baker::has_same_base_in(const Window& window) const {
    const std::vector<BlockId> ids = ground_.store().blocks_in(window);
    return std::all_of(ids.begin(), ids.end(), [&](BlockId id) { return has_same_base(id); });
}

bool Baker::would_repeat(BlockId id, const Scene& scene) const {
    if (target_of(id.terrain)->last == nullptr) return false;
    const Window window = ground_.store().window_of(id);
    const uint64_t fingerprint = scene.fingerprint(window);
    return fingerprint == last_entry(id).fingerprint && has_same_base(id) &&
           (fingerprint == 0 || has_same_base_in(window.grown(scene.halo())));
}

bool Baker::can_keep(BlockId id, const Scene& scene) const {
    const BakeTarget& target = *target_of(id.terrain);
    return would_repeat(id, scene) && target.last->is_intact({target.last_terrain, id.block});
}

Soundings Baker::sound(BlockId id, const std::vector<Vec2>& places) const {
    const uint64_t key = hash_of(places);
    if (has_same_base_in(ground_.store().window_of(id).grown(1)))
        for (const Soundings& earlier : last_entry(id).soundings)
            if (earlier.key == key && earlier.heights.size() == places.size()) return earlier;
    return {key, ground_.sample(places, Layer::base)};
}

std::vector<double> Baker::sample(std::span<const Vec2> places) {
    const auto by_block = bin_places(ground_.store(), places, false);
    // Last block first, so that those still in the cache are the ones that the bake starts with.
    const std::vector<std::pair<BlockId, std::vector<uint32_t>>> bins(by_block.rbegin(), by_block.rend());
    std::vector<double> heights(places.size(), unknown);
    ordered_pipeline(bins.size(), [&](size_t i) {
        const auto& [id, indices] = bins[i];
        std::vector<Vec2> own;
        for (const uint32_t index : indices) own.push_back(places[index]);
        Soundings soundings = sound(id, own);
        for (size_t k = 0; k < indices.size(); ++k) heights[indices[k]] = soundings.heights[k];
        return [this, block = id, found = std::move(soundings)] { soundings_[block].push_back(found); };
    });
    return heights;
}

Site Baker::site() {
    return {ground_.grid(), ground_.storage(), bed_,
            [this](std::span<const Vec2> places) { return sample(places); }};
}

std::vector<Soundings> Baker::soundings_in(BlockId id) const {
    const auto found = soundings_.find(id);
    return found != soundings_.end() ? found->second : std::vector<Soundings>{};
}

ConformedWindow Baker::conform_window(const Window& window, const Scene& scene) const {
    Heights base = ground_.heights(scene.padded(window), Layer::base, scene.needs(window));
    Conformed conformed = conform_in_tiles(scene, window, base, bed_, ground_.storage(), tile_);
    return {std::move(base), std::move(conformed)};
}

BlockEntry Baker::unread_entry(BlockId id) const { return {.source_hash = source_hash(id)}; }

BakedBlock Baker::bake(BlockId id, const Scene& scene) const {
    const Window window = ground_.store().window_of(id);
    const auto block = ground_.block(id);
    const Samples& base = (*block)[Layer::base];
    BakedBlock result{.samples = base, .entry = unread_entry(id)};
    BlockEntry& entry = result.entry;
    entry.fingerprint = scene.fingerprint(window);
    if (entry.fingerprint != 0) {
        auto [heights, conformed] = conform_window(window, scene);
        entry.measures = std::move(conformed.measures);
        if (entry.measures.changed_texels > 0) {
            write_changes(heights, conformed.stored, window, ground_.storage(), result.samples);
            result.imprint = imprint_of(base, result.samples);
            result.base = std::move(heights);
            result.baked = std::move(conformed.stored);
        }
    }
    entry.imprint_texels = result.imprint.texels();
    entry.undeclared_voids = count_undeclared_voids(base, ground_.storage());
    entry.base_hash = content_hash(base);
    entry.samples_hash = entry.imprint_texels == 0 ? entry.base_hash : content_hash(result.samples);
    return result;
}

std::set<ChangedTile> Baker::changes_in(BlockId id, const Samples& baked) const {
    const BakeTarget& target = *target_of(id.terrain);
    const Window window = ground_.store().window_of(id);
    Heights before(window), after(window);
    if (target.last != nullptr && !is_in_place(target)) {
        const BlockStore& last = target.last->store();
        read_heights(last.read({target.last_terrain, id.block}), window,
                     last.terrains()[target.last_terrain].storage, before);
    } else {
        read_heights(ground_.block(id)->now, window, ground_.storage(), before);
    }
    read_heights(baked, window, ground_.storage(), after);
    ChangeFinder finder(terrains_, tile_, window);
    finder.scan([&](int col, int row) { return !is_same_height(before(col, row), after(col, row)); });
    return std::move(finder.found);
}

}  // namespace pathground
