#include "pathground/maps/map_store.h"

#include "pathground/core/fail.h"
#include "pathground/gis/crs.h"
#include "pathground/maps/folder.h"
#include "pathground/raster/output_info.h"
#include "pathground/raster/tiff_codec.h"
#include "pathground/raster/writer.h"

namespace pathground {

namespace {

std::vector<Terrain> terrains_of(const std::vector<MapFile>& maps) {
    std::vector<Terrain> terrains;
    for (const MapFile& map : maps)
        terrains.push_back({map.path.string(), map.window, map.info.storage, map.history});
    return terrains;
}

void require_tied_histories(const MapStore& maps) {
    const Audit audit(maps);
    for (size_t id = 0; id < maps.maps().size(); ++id) {
        const MapFile& map = maps.maps()[id];
        if (!map.history || !map.history->manifest.in_place ||
            map.restore_path == restore_path_of(map.path, {}) || !map.info.file.bake.empty())
            continue;
        bool has_imprint = false, shows_imprint = false;
        for (size_t block = 0; block < map.history->blocks.size() && !shows_imprint; ++block) {
            has_imprint |= maps.has_imprint({id, block});
            shows_imprint = maps.has_imprint({id, block}) && audit.is_intact({id, block});
        }
        if (has_imprint && !shows_imprint && !has_own_diff(map.path))
            fail(
                "{}: nothing shows that {} is its own, and not another map's of the same name; give each map "
                "its "
                "own --history, or pass --as-sculpt if it is its own, or --as-base",
                map.path.string(), map.restore_path.string());
    }
}

}  // namespace

MapStore::MapStore(Path path, Frame frame, std::vector<MapFile> maps, std::shared_ptr<BlockReader> reader)
    : BlockStore(std::move(frame), terrains_of(maps), block_side),
      path_(std::move(path)),
      is_folder_(std::filesystem::is_directory(path_)),
      maps_(std::move(maps)),
      reader_(std::move(reader)) {}

Samples MapStore::read(BlockId id) const {
    return reader_->read(maps_[id.terrain].path, maps_[id.terrain].info.file, id.block);
}

uint64_t MapStore::stored_hash(BlockId id) const {
    const Bytes stored = stored_for(id, maps_[id.terrain].info.file);
    return stored.empty() ? 0 : hash_bytes(stored);
}

Bytes MapStore::stored_for(BlockId id, const FileFacts& target) const {
    const MapFile& map = maps_[id.terrain];
    return shares_blocks(map.info.file, target) ? reader_->read_encoded(map.path, map.info.file, id.block)
                                                : Bytes{};
}

std::optional<Bytes> MapStore::stored_diff(BlockId id) const {
    const MapFile& map = maps_[id.terrain];
    try {
        return reader_->read_encoded(diff_path(map.path), {Format::geotiff}, id.block);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

bool MapStore::shows_another_bake(BlockId id) const {
    const MapFile& map = maps_[id.terrain];
    const Bytes stored = stored_diff(id).value_or(Bytes{});
    if (stored.empty() || hash_bytes(stored) == entry(id)->diff_hash) return false;

    Samples samples = read(id);
    const Window& window = samples.window;
    Samples diff({window.col, window.row, block_side, block_side}, sizeof(float));
    try {
        decode_tiff(describe_diff(map.path, map.info).tiff, stored, diff.bytes.size(), diff);
    } catch (const Error&) {
        return false;
    }
    Heights now(window), base(window);
    read_heights(samples, window, map.info.storage, now);
    read_heights(diff, diff.window, {SampleType::float32, map.info.height_unit}, base);
    for (size_t i = 0; i < base.values.size(); ++i) base.values[i] = now.values[i] - base.values[i];
    write_changes(now, base, window, map.info.storage, samples);
    return content_hash(samples) == entry(id)->base_hash;
}

const History* MapStore::first_history() const {
    for (const MapFile& map : maps_)
        if (map.history) return map.history.get();
    return nullptr;
}

const History& MapStore::require_bake() const {
    if (const History* history = first_history()) return *history;
    fail(
        "{}: it has no restore file, so it is not baked; run conform on it, or pass --history DIR if that is "
        "kept elsewhere",
        path_.string());
}

void MapStore::require_all_unchanged() const {
    for (const MapFile& map : maps_) require_unchanged(map);
}

std::vector<Path> MapStore::files() const {
    std::vector<Path> paths;
    for (const MapFile& map : maps_) {
        paths.push_back(map.path);
        if (map.history) paths.push_back(map.restore_path);
    }
    return paths;
}

std::vector<std::string> MapStore::damaged() const {
    std::vector<std::string> all;
    for (const MapFile& map : maps_)
        for (const std::string& section : map.history ? map.history->damaged : std::vector<std::string>{})
            all.push_back(fmt::format("{}: {}", map.restore_path.filename().string(), section));
    return all;
}

std::vector<Footprint> MapStore::require_footprints() const {
    auto footprints = recorded_footprints(*this);
    if (!footprints)
        fail(
            "{}: the road surfaces in its restore file are damaged; no height is lost, and conform makes "
            "them again",
            path_.string());
    return std::move(*footprints);
}

MapStore open_maps(const Path& path, const OpenOptions& options, const Purpose& purpose) {
    const bool is_folder = std::filesystem::is_directory(path);
    std::vector<MapFile> maps =
        open_map_files(is_folder ? list_tiles(path) : std::vector{path}, options, purpose);
    const bool is_georeferenced = maps[0].info.placement.is_georeferenced();
    const Placement placement = is_folder ? arrange(maps) : maps[0].info.placement;

    Window whole;
    size_t widest_row = 0;
    for (const MapFile& map : maps) {
        whole = hull(whole, map.window);
        widest_row = std::max(widest_row,
                              static_cast<size_t>(map.window.width) *
                                  (map.info.file.texel_size() + (map.info.file.mask != Mask::none ? 1 : 0)));
    }
    Frame frame = within(path.string(), [&] {
        return make_frame(whole.width, whole.height, placement.texel_to_map, placement.crs);
    });
    frame.height_unit = maps[0].info.height_unit;
    frame.axes = maps[0].info.how.axes.value_or(Axes::map);
    frame.is_georeferenced = is_georeferenced;
    MapStore store(path, std::move(frame), std::move(maps), std::make_shared<BlockReader>(widest_row));
    if (purpose.needs_base && options.edits == Edits::judge) require_tied_histories(store);
    return store;
}

}  // namespace pathground
