#include "pathground/ground/examine.h"

#include <set>

#include "pathground/core/cache.h"
#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"

namespace pathground {

namespace {

/// A block now, and its imprint's two sides on a ground of zeros.
struct Exposed {
    Samples now, before, after;
};

class LevelReader {
public:
    explicit LevelReader(const BlockStore& store) : store_(store) {}

    Levels operator()(const Window& window) const {
        Levels levels{Heights(window, unknown), Heights(window, unknown), Heights(window, unknown)};
        std::vector<BlockId> ids = store_.blocks_in(window);
        // Where terrains overlap, one with an imprint has the last word.
        std::stable_partition(ids.begin(), ids.end(), [&](BlockId id) { return !store_.has_imprint(id); });
        for (const BlockId id : ids) {
            const auto block = blocks_.get(id, [&] { return expose(id); });
            const Storage& storage = store_.terrains()[id.terrain].storage;
            read_heights(block->now, store_.window_of(id), storage, levels.now);
            if (!store_.has_imprint(id)) continue;
            read_heights(block->before, store_.window_of(id), storage, levels.before);
            read_heights(block->after, store_.window_of(id), storage, levels.after);
        }
        for (size_t i = 0; i < levels.now.values.size(); ++i)
            if (levels.before.values[i] == levels.after.values[i])
                levels.before.values[i] = levels.after.values[i] = unknown;
        return levels;
    }

private:
    Cache<BlockId, Exposed>::Loaded expose(BlockId id) const {
        const auto block = std::make_shared<Exposed>(Exposed{store_.read(id)});
        if (store_.has_imprint(id)) {
            const auto imprint = store_.imprint(id);
            block->before = block->after = Samples(store_.window_of(id), imprint->texel_size);
            overlay(*imprint, imprint->before, store_.window_of(id), block->before);
            overlay(*imprint, imprint->after, store_.window_of(id), block->after);
        }
        return {block, block->now.bytes.size() + 2 * block->before.bytes.size()};
    }

    const BlockStore& store_;
    mutable Cache<BlockId, Exposed> blocks_{64U << 20U};
};

const std::string& name_at(const BlockStore& store, int col, int row) {
    return store.terrains()[store.block_at(col, row).value_or(BlockId{}).terrain].name;
}

void require_same_bake(const BlockStore& store, const std::vector<BlockId>& edited) {
    parallel_for(edited.size(), [&](size_t i) {
        const BlockId id = edited[i];
        const Terrain& terrain = store.terrains()[id.terrain];
        const std::vector<uint64_t>& earlier = terrain.history->manifest.earlier_blocks;
        const bool is_older =
            !earlier.empty() && std::count(earlier.begin(), earlier.end(), content_hash(store.read(id))) > 0;
        const Box area = store.frame().grid.box(store.window_of(id));
        if (is_older || store.shows_another_bake(id))
            fail(ErrorCode::foreign_history,
                 "{}: from {} to {} it holds another bake than its restore file describes; put back the two "
                 "of one bake",
                 terrain.name, describe_place(store.frame(), area.low),
                 describe_place(store.frame(), area.high));
    });
}

/// Before and after are samples, so they no longer apply once every sample has been given a new meaning.
void require_same_scale(const BlockStore& store, const std::vector<BlockId>& edited) {
    for (size_t id = 0; id < store.terrains().size(); ++id) {
        const Terrain& terrain = store.terrains()[id];
        if (!terrain.history || !is_rescaled(terrain.storage, terrain.history->manifest.storage)) continue;
        uint64_t moved = 0, imprinted = 0;
        for (const BlockEntry& entry : terrain.history->blocks) imprinted += entry.imprint_texels;
        for (const BlockId block : edited)
            if (block.terrain == id && store.has_imprint(block))
                moved += take_out(*store.imprint(block), store.read(block), store.window_of(block),
                                  terrain.storage, {})
                             .moved;
        if (2 * moved > imprinted)
            fail(ErrorCode::foreign_history,
                 "{}: its samples and its height range have both changed since its bake, which can no longer "
                 "be taken "
                 "out; export it with the range that it had",
                 terrain.name);
    }
}

/// The squares in which any texel of the imprint has moved, whatever the size of the store's blocks.
std::vector<size_t> squares_with_moves(const BlockStore& store, const std::vector<BlockId>& edited,
                                       const Tiling& squares) {
    std::vector<size_t> found = parallel_concat(edited.size(), [&](size_t i) {
        std::vector<size_t> own;
        if (!store.has_imprint(edited[i])) return own;
        const Window window = store.window_of(edited[i]);
        const Storage& storage = store.terrains()[edited[i].terrain].storage;
        const auto imprint = store.imprint(edited[i]);
        Samples samples = store.read(edited[i]);
        Heights now(window), after(window);
        read_heights(samples, window, storage, now);
        overlay(*imprint, imprint->after, samples.window, samples);
        read_heights(samples, window, storage, after);

        const double tolerance = precision_of(storage).tolerance;
        for (const size_t square : squares.touching(window)) {
            const Window part = overlap(window, squares[square]);
            bool has_moved = false;
            for (int row = part.row; row < part.end_row() && !has_moved; ++row)
                for (int col = part.col; col < part.end_col(); ++col)
                    has_moved |= std::abs(now(col, row) - after(col, row)) > tolerance;
            if (has_moved) own.push_back(square);
        }
        return own;
    });
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

/// What has become of the ground under one road, where its bake moved that at all.
struct RoadTally {
    size_t imprinted = 0, put_back = 0, baked = 0;
    std::array<int, 2> texel{};
};

std::map<std::string, RoadTally> tally_roads(const BlockStore& store, const LevelReader& levels_in,
                                             double tolerance) {
    const std::vector<Footprint> footprints = recorded_footprints(store).value_or(std::vector<Footprint>{});
    const Grid& grid = store.frame().grid;
    std::vector<Vec2> places;
    std::vector<const Footprint*> owners;
    for (const Footprint& footprint : footprints)
        for (const auto& [a, b, c] : footprint.triangles) {
            places.push_back(plan(footprint.vertices[a] + footprint.vertices[b] + footprint.vertices[c]) *
                             (1.0 / 3));
            owners.push_back(&footprint);
        }

    std::map<std::string, RoadTally> roads;
    for (const auto& [block, indices] : bin_places(store, places, false)) {
        if (!store.has_imprint(block)) continue;
        const Levels levels = levels_in(store.window_of(block));
        for (const uint32_t i : indices) {
            const int col = floor_int(grid.texel(places[i]).x), row = floor_int(grid.texel(places[i]).y);
            if (!levels.now.window.contains(col, row)) continue;
            const double before = levels.before(col, row), after = levels.after(col, row),
                         now = levels.now(col, row);
            if (!known(after) || std::abs(after - before) <= 2 * tolerance) continue;
            RoadTally& road = roads[owners[i]->name];
            ++road.imprinted;
            road.baked += std::abs(now - after) <= tolerance ? 1 : 0;
            if (std::abs(now - before) <= tolerance && road.put_back++ == 0) road.texel = {col, row};
        }
    }
    return roads;
}

/// No brush takes out one road exactly and leaves the rest, but a bake without that road does.
void require_no_road_missing(const BlockStore& store, const LevelReader& levels_in, double tolerance) {
    const auto roads = tally_roads(store, levels_in, tolerance);
    const auto stands = [](const auto& road) { return 2 * road.second.baked > road.second.imprinted; };
    if (std::none_of(roads.begin(), roads.end(), stands)) return;
    for (const auto& [name, road] : roads) {
        // The earthworks of the roads that it meets, or that took its place, may cover some of it.
        constexpr size_t fewest = 8;
        if (road.put_back < fewest || 3 * road.put_back < 2 * road.imprinted) continue;
        const auto [col, row] = road.texel;
        fail(ErrorCode::unclear_edits,
             "{}: the ground under the road {} is back at its base, as at {}, while other roads stand, so it "
             "looks "
             "like another bake than its restore file describes; put back the two of one bake",
             name_at(store, col, row), in_quotes(name),
             describe_place(store.frame(), store.frame().grid.place(col, row)));
    }
}

}  // namespace

Remains examine(const Audit& audit, bool must_decide) {
    const BlockStore& store = audit.store();
    const std::vector<BlockId> edited = audit.edited();
    require_same_bake(store, edited);
    require_same_scale(store, edited);

    const Grid& grid = store.frame().grid;
    const Storage& storage = store.terrains()[0].storage;
    const LevelReader levels_in(store);
    const std::vector<size_t> squares =
        squares_with_moves(store, edited, {grid.window(), block_side, block_side});
    Findings findings = find_remains(grid.window(), squares, std::cref(levels_in), storage, must_decide);
    if (!must_decide && findings.put_back_texels > 0)
        require_no_road_missing(store, levels_in, precision_of(storage).tolerance);
    if (findings.unclear) {
        const auto [col, row] = *findings.unclear;
        fail(ErrorCode::unclear_edits,
             "{}: round {} the ground has changed since its bake, and is neither plainly sculpted, nor "
             "levelled, nor "
             "its old ground again",
             name_at(store, col, row), describe_place(store.frame(), grid.place(col, row)));
    }
    return std::move(findings.remains);
}

void require_own_history(const Manifest& manifest, const Window& size, SampleType type) {
    if (manifest.window.width != size.width || manifest.window.height != size.height ||
        manifest.storage.type != type)
        fail(ErrorCode::foreign_history,
             "its restore file belongs to another map, of {} x {} samples of {} bits; put back the right one",
             manifest.window.width, manifest.window.height, 8 * sample_size(manifest.storage.type));
}

std::vector<uint64_t> earlier_blocks(std::vector<uint64_t> earlier, std::span<const BlockEntry> last,
                                     std::span<const BlockEntry> fresh) {
    // Several whole bakes of a large map, or thousands of edits, in 128 KB.
    constexpr size_t most = 16384;
    for (const BlockEntry& entry : last)
        if (entry.imprint_texels > 0 && entry.samples_hash != 0) earlier.push_back(entry.samples_hash);

    // What is now the map, or its base, is no sign of an older one.
    std::set<uint64_t> seen;
    for (const BlockEntry& entry : fresh) seen.insert({entry.samples_hash, entry.base_hash});
    std::vector<uint64_t> kept;
    for (auto hash = earlier.rbegin(); hash != earlier.rend() && kept.size() < most; ++hash)
        if (seen.insert(*hash).second) kept.push_back(*hash);
    std::reverse(kept.begin(), kept.end());
    return kept;
}

}  // namespace pathground
