#include "pathground/maps/map_file.h"

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/ground/examine.h"
#include "pathground/raster/gdal_facts.h"
#include "pathground/raster/height_unit.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

namespace fs = std::filesystem;

auto stamp_of(const Path& path) { return std::pair(fs::file_size(path), fs::last_write_time(path)); }

/// A history that the library wrote has no flags, but its grid and storage give the same.
Interpretation implied_by(const Manifest& manifest, const Path& map) {
    const Format format = format_of(map).value_or(Format::read_only);
    const Storage& storage = manifest.storage;
    Interpretation how{.size = {{manifest.window.width, manifest.window.height}}};
    how.placement = {manifest.frame.texel_to_map};
    how.placement->texel_to_map.origin =
        manifest.frame.texel_to_map({1.0 * manifest.window.col, 1.0 * manifest.window.row});
    if (is_whole(storage.type) && format != Format::geotiff)
        how.height_range = {storage.height(0), storage.height(sample_size(storage.type) == 1 ? 255 : 65535)};
    return how;
}

Interpretation remembered_by(const MapFile& map, const OpenOptions& options) {
    const Manifest& manifest = map.history->manifest;
    if (manifest.map_flags.empty()) return implied_by(manifest, map.path);
    const Interpretation how =
        within(map.restore_path.string(), [&] { return parse_interpretation(manifest.map_flags); });
    return options.forgets_flags ? without_flags(how, options.map.auto_range) : how;
}

/// A RAW cannot say that it is baked, and a PNG or EXR that an engine has saved no longer does. The diff
/// beside them still gives it away.
bool shows_a_bake(const MapFile& map) {
    return !map.info.file.bake.empty() || (map.info.file.format != Format::geotiff && has_own_diff(map.path));
}

void require_matching_history(const MapFile& map, const OpenOptions& options, const Purpose& purpose) {
    const FileFacts& file = map.info.file;
    const std::string name = map.path.string();
    if (map.history) {
        within(name, [&] { require_own_history(map.history->manifest, map.window, file.type); });
        if (!file.bake.empty() && file.bake != map.history->manifest.bake)
            fail(ErrorCode::foreign_history,
                 "{}: this restore file belongs to another map, or to another bake, than {}; put back the "
                 "right one",
                 map.restore_path.string(), name);
    } else if (options.edits == Edits::as_sculpt) {
        fail(
            "{}: --as-sculpt needs its restore file, and there is no {}; pass --history DIR if it is kept "
            "elsewhere, or --as-base if the map is not baked",
            name, restore_path_of(map.path, options.history).string());
    } else if (options.edits == Edits::judge && purpose.needs_base && shows_a_bake(map)) {
        fail(
            "{}: it is baked, but its restore file {} is missing; pass --history DIR if that is kept "
            "elsewhere, or --as-base to take the map, roads and all, as new ground",
            name, restore_path_of(map.path, options.history).string());
    }
}

/// The unit that a map was baked in still holds where its file leaves that open.
void take_unit_from_history(MapFile& map) {
    if (!map.history || map.info.how.height_unit) return;
    try {
        height_unit_of(map.info.file);
    } catch (const Error&) {
        map.info.how.height_unit = map.history->manifest.frame.height_unit;
    }
}

}  // namespace

Path restore_path_of(const Path& map, const Path& history) {
    const Path real = resolved(map);
    return with_suffix(history.empty() ? real : history / real.filename(), ".restore");
}

Path find_restore_file(const Path& map, const Path& history) {
    for (const Path& candidate : {restore_path_of(map, history), restore_path_of(map, {})})
        if (fs::exists(candidate)) return candidate;
    return {};
}

Path diff_path(const Path& map) { return resolved(map).replace_extension(".diff.tif"); }

bool has_own_diff(const Path& map) {
    return fs::is_regular_file(diff_path(map)) &&
           read_marks(diff_path(map)).diff_of == extension_of(resolved(map));
}

std::shared_ptr<const RestoreFile> open_restore_file(const Path& path) {
    // It is opened for each read, since a folder may have more tiles than a process may have files.
    const auto read = [path](uint64_t offset, uint64_t count) {
        return File::read(path).read_at(offset, count);
    };
    return within(path.string(), [&] {
        return std::make_shared<RestoreFile>(ByteSource{File::read(path).size(), read});
    });
}

std::vector<MapFile> open_map_files(const std::vector<Path>& paths, const OpenOptions& options,
                                    const Purpose& purpose) {
    std::vector<MapFile> maps = parallel_map(paths.size(), [&](size_t i) {
        require_file(paths[i]);
        MapFile map{.path = paths[i], .stamp = stamp_of(paths[i])};
        if (options.edits != Edits::as_base) map.restore_path = find_restore_file(map.path, options.history);
        if (!map.restore_path.empty()) map.history = open_restore_file(map.restore_path);
        return map;
    });

    // A tile that is new, or was restored alone, takes the flags that its baked neighbours remember.
    const auto baked =
        std::find_if(maps.begin(), maps.end(), [](const MapFile& map) { return map.history != nullptr; });
    Interpretation shared = baked != maps.end() ? remembered_by(*baked, options) : Interpretation{};
    shared.placement.reset();
    const bool range_is_for_output =
        purpose.range_is_for_output && !shared.height_range && shared.engine != Engine::unreal;

    // A range that was not remembered may be meant only for the output, if floats are heights already.
    const auto are_heights = parallel_map(maps.size(), [&](size_t i) -> uint8_t {
        MapFile& map = maps[i];
        map.info.how = interpret_flags(options.map, map.history ? remembered_by(map, options) : shared);
        if (paths.size() > 1 && (options.map.center || options.map.crs))
            fail(
                "--center and --crs place one map, and not a folder; give its tiles a CRS with "
                "gdal_translate");
        return within(map.path.string(), [&] {
            const FileFacts& file = map.info.file = read_facts(map.path, map.info.how);
            const bool is_open = map.info.how.height_range && !shared.height_range && !is_whole(file.type);
            return has_own_heights(file, range_is_for_output) || (is_open && !holds_shares(map.path, file))
                       ? 1
                       : 0;
        });
    });
    const bool has_heights = std::count(are_heights.begin(), are_heights.end(), 1) > 0;

    parallel_for(maps.size(), [&](size_t i) {
        MapFile& map = maps[i];
        if (has_heights) map.info.how.height_range.reset();
        take_unit_from_history(map);
        map.info =
            within(map.path.string(), [&] { return resolve_map(map.info.file, map.info.how, has_heights); });
        map.window = map.info.file.blocks().whole;
        require_matching_history(map, options, purpose);
    });
    return maps;
}

void require_unchanged(const MapFile& map) {
    if (!fs::exists(map.path) || stamp_of(map.path) != map.stamp)
        fail(ErrorCode::system, "{}: it was saved again while it was being read; run the command again",
             map.path.string());
}

}  // namespace pathground
