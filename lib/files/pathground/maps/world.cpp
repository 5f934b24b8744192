#include "pathground/maps/world.h"

#include <set>

#include "pathground/core/error.h"
#include "pathground/core/parallel.h"
#include "pathground/gis/crs.h"
#include "pathground/history/imprint.h"
#include "pathground/maps/audit.h"
#include "pathground/maps/folder.h"

namespace pathground {
namespace {

/// A map of up to 4097 x 4097 floats is kept whole, and so decoded once for draping and baking both. A larger
/// one needs only the three rows of blocks round the one that is being baked.
size_t cache_bytes(const Window& whole, size_t widest_row) {
    constexpr size_t least = 32U << 20U, most = 68U << 20U;
    return whole.size() * sizeof(float) <= most ? most
                                                : std::clamp(widest_row * block_side * 7 / 2, least, most);
}

/// A tile that is new, or was restored alone, takes the flags that its baked neighbours remember.
std::vector<Terrain> open_terrains(const std::vector<Path>& paths, const OpenOptions& options) {
    std::vector<Terrain> terrains = parallel_map(paths.size(), [&](size_t i) {
        const bool is_baked =
            options.edits != Edits::as_base && !find_record(paths[i], options.history).empty();
        return is_baked ? open_terrain(paths[i], options) : Terrain{};
    });
    OpenOptions unbaked = options;
    if (const auto baked = std::find_if(terrains.begin(), terrains.end(), [](auto& t) { return t.record; });
        baked != terrains.end()) {
        unbaked.map = merged(options.map, baked->record->manifest.map_options);
        unbaked.map.placement.reset();
    }
    parallel_for(paths.size(), [&](size_t i) {
        if (!terrains[i].record) terrains[i] = open_terrain(paths[i], unbaked);
    });
    return terrains;
}

Box texel_box(const Window& window) { return Grid{}.box(window); }

}  // namespace

World::World(const Path& path, const OpenOptions& options)
    : is_folder(std::filesystem::is_directory(path)), path_(path) {
    const std::vector<Path> paths = is_folder ? list_tiles(path) : std::vector{path};
    terrains = open_terrains(paths, options);
    const MapInfo& first = terrains[0].info;
    const Placement placement = is_folder ? arrange(terrains) : first.placement;
    Window whole;
    std::vector<Box> boxes;
    size_t widest_row = 0;
    for (const Terrain& terrain : terrains) {
        whole = hull(whole, terrain.window);
        boxes.push_back(texel_box(terrain.window));
        widest_row =
            std::max(widest_row, static_cast<size_t>(terrain.window.width) * terrain.info.file.texel_size());
    }
    frame = within(path.string(), [&] {
        return make_frame(whole.width, whole.height, placement.texel_to_map, placement.crs);
    });
    frame.height_unit = first.height_unit;
    frame.axes = first.options.axes.value_or(Axes::map);
    storage = first.storage;
    index_ = BoxIndex(std::move(boxes), std::max(first.file.cols, first.file.rows));
    reader_ = std::make_unique<BlockReader>(widest_row);
    blocks_ = std::make_unique<Cache<BlockId, Block>>(
        cache_bytes(whole, widest_row * (terrains[0].record ? 2 : 1)));
}

std::vector<BlockId> World::blocks_in(const Window& window) const {
    std::vector<BlockId> ids;
    for (const uint32_t terrain : index_.find(texel_box(window)))
        for (const size_t block : terrains[terrain].blocks().touching(window))
            ids.push_back({terrain, block});
    return ids;
}

std::optional<BlockId> World::block_at(int col, int row) const {
    size_t first = terrains.size();
    index_.each(texel_box({col, row, 1, 1}), [&](size_t terrain) { first = std::min(first, terrain); });
    if (first == terrains.size()) return std::nullopt;
    return BlockId{first, terrains[first].blocks().at(col, row)};
}

std::shared_ptr<const Block> World::block(BlockId id) const {
    return blocks_->get(id, [&] {
        const Terrain& terrain = terrains[id.terrain];
        const Storage& own = terrain.info.storage;
        const auto block =
            std::make_shared<Block>(Block{reader_->read(terrain.path, terrain.info.file, id.block)});
        if (const Bytes edits = terrain.record ? read_edits(*terrain.record, id.block) : Bytes{};
            !edits.empty())
            block->unbaked = within(terrain.record->path.string(),
                                    [&] { return undo_edits(edits, block->now, own).base; });
        if (!means_the_same(own, storage))
            within(terrain.path.string(), [&] {
                block->now = converted(block->now, own, storage);
                if (block->unbaked) block->unbaked = converted(*block->unbaked, own, storage);
            });
        return Cache<BlockId, Block>::Loaded{block, block->now.bytes.size() * (block->unbaked ? 2 : 1)};
    });
}

Heights World::heights(const Window& window, Layer layer, std::span<const Window> needs) const {
    Heights result(window, unknown);
    std::vector<BlockId> ids = blocks_in(window);
    std::erase_if(ids, [&](BlockId id) {
        const auto touches = [&](const Window& need) { return !overlap(need, window_of(id)).empty(); };
        return !needs.empty() && std::none_of(needs.begin(), needs.end(), touches);
    });
    // Blocks that another thread is decoding come last, by when it is likely done.
    std::stable_partition(ids.begin(), ids.end(), [&](BlockId id) { return !blocks_->has(id); });
    for (const BlockId id : ids) read_heights((*block(id))[layer], window_of(id), storage, result);
    return result;
}

void World::audit_all(std::optional<Edits> edits) {
    parallel_for(terrains.size(), [&](size_t i) {
        if (!terrains[i].record) return;
        audit(terrains[i], *reader_);
        if (edits) require_undoable(terrains[i], *edits, *reader_);
    });
}

void World::require_borders_agree(size_t terrain) const {
    for (const uint32_t other : index_.find(texel_box(terrains[terrain].window))) {
        const Tiling shared{overlap(terrains[terrain].window, terrains[other].window), block_side,
                            block_side};
        for (size_t piece = 0; piece < shared.count() && other != terrain; ++piece) {
            const Window window = shared[piece];
            std::array<Heights, 2> sides{Heights(window), Heights(window)};
            for (const BlockId id : blocks_in(window))
                if (id.terrain == terrain || id.terrain == other)
                    read_heights((*block(id))[Layer::base], window_of(id), storage,
                                 sides[id.terrain == other ? 1 : 0]);
            const auto [a, b] =
                std::mismatch(sides[0].values.begin(), sides[0].values.end(), sides[1].values.begin(),
                              [](double x, double y) { return x == y || (!known(x) && !known(y)); });
            if (a == sides[0].values.end()) continue;
            const std::div_t offset = std::div(static_cast<int>(a - sides[0].values.begin()), window.width);
            const int col = window.col + offset.rem, row = window.row + offset.quot;
            fail(
                "{} and {} disagree on their shared border at {}, column {} and row {} of the first: {:.3f} "
                "m against {:.3f} m; export the tiles again, with shared edges, or pass --abutting if they "
                "share none",
                terrains[terrain].path.string(), terrains[other].name(),
                describe_place(frame, frame.grid.place(col, row)), col - terrains[terrain].window.col,
                row - terrains[terrain].window.row, *a, *b);
        }
    }
}

const Manifest& World::require_bake() const {
    for (const Terrain& terrain : terrains)
        if (terrain.record) return terrain.record->manifest;
    fail(
        "{}: it has no restore file, so it is not baked; run conform on it, or pass --history DIR if that is "
        "kept elsewhere",
        path_.string());
}

void World::require_all_unchanged() const {
    for (const Terrain& terrain : terrains) require_unchanged(terrain);
}

std::vector<Path> World::files() const {
    std::vector<Path> paths;
    for (const Terrain& terrain : terrains) {
        paths.push_back(terrain.path);
        if (terrain.record) paths.push_back(terrain.record->path);
    }
    return paths;
}

Vec2 World::shift_of(const Terrain& terrain) const {
    const Window& recorded = terrain.record->manifest.window;
    return frame.grid.place(terrain.window.col - recorded.col, terrain.window.row - recorded.row);
}

std::vector<Footprint> World::recorded_footprints() const {
    std::vector<Footprint> footprints;
    std::set<uint64_t> seen;
    for (const Terrain& terrain : terrains)
        for (Footprint& footprint :
             terrain.record ? read_footprints(*terrain.record) : std::vector<Footprint>{}) {
            const Vec3 shift = at_height(shift_of(terrain), 0);
            for (Vec3& vertex : footprint.vertices) vertex = vertex + shift;
            if (seen.insert(content_hash(footprint)).second) footprints.push_back(std::move(footprint));
        }
    return footprints;
}

}  // namespace pathground
