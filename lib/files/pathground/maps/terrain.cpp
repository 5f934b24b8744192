#include "pathground/maps/terrain.h"

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/raster/gdal_facts.h"

namespace pathground {
namespace {

namespace fs = std::filesystem;

auto stamp_of(const Path& path) { return std::pair(fs::file_size(path), fs::last_write_time(path)); }

/// Only a GeoTIFF can say that it is baked. For the others, a diff beside the map gives it away.
bool shows_a_bake(const Path& path, const FileFacts& file) {
    return file.format == Format::geotiff ? !file.bake.empty() : has_own_diff(path);
}

void require_own_record(const Terrain& terrain) {
    const Manifest& manifest = terrain.record->manifest;
    const FileFacts& file = terrain.info.file;
    if (manifest.window.width != file.cols || manifest.window.height != file.rows ||
        manifest.storage.type != file.type || (!file.bake.empty() && file.bake != manifest.bake))
        fail(
            "{}: this restore file belongs to another map, or to another bake, than {}; put back the right "
            "one, or pass --as-base to take the map as new ground",
            terrain.record->path.string(), terrain.path.string());
}

}  // namespace

Path record_path(const Path& map, const Path& history) {
    const Path real = resolved(map);
    return with_suffix(history.empty() ? real : history / real.filename(), ".restore");
}

Path find_record(const Path& map, const Path& history) {
    for (const Path& candidate : {record_path(map, history), record_path(map, {})})
        if (fs::exists(candidate)) return candidate;
    return {};
}

Path diff_path(const Path& map) { return resolved(map).replace_extension(".diff.tif"); }

std::string diff_label(const Path& map) { return "PATHGROUND_DIFF_OF=" + extension_of(resolved(map)); }

bool has_own_diff(const Path& map) {
    if (!fs::exists(diff_path(map))) return false;
    try {
        const std::vector<std::string> items = gdal_facts(diff_path(map)).metadata;
        return std::find(items.begin(), items.end(), diff_label(map)) != items.end();
    } catch (const Error&) {
        return false;
    }
}

Terrain open_terrain(const Path& path, const OpenOptions& options) {
    require_file(path);
    Terrain terrain{path};
    terrain.stamp = stamp_of(path);
    const Path record = options.edits == Edits::as_base ? Path() : find_record(path, options.history);
    if (!record.empty()) terrain.record = std::make_shared<Record>(read_record(record));
    terrain.info = describe_map(
        path, terrain.record ? merged(options.map, terrain.record->manifest.map_options) : options.map);
    terrain.window = terrain.info.file.blocks().whole;
    if (terrain.record) {
        require_own_record(terrain);
    } else if (options.edits == Edits::as_sculpt) {
        fail(
            "{}: --as-sculpt needs its restore file, and there is no {}; pass --history DIR if it is kept "
            "elsewhere, or --as-base if the map is not baked",
            path.string(), record_path(path, options.history).string());
    } else if (options.edits == Edits::ask && !options.record_is_optional &&
               shows_a_bake(path, terrain.info.file)) {
        fail(
            "{}: it is baked, but its restore file {} is missing; pass --history DIR if that is kept "
            "elsewhere, or --as-base to take the map, roads and all, as new ground",
            path.string(), record_path(path, options.history).string());
    }
    return terrain;
}

void require_unchanged(const Terrain& terrain) {
    if (!fs::exists(terrain.path) || stamp_of(terrain.path) != terrain.stamp)
        fail("{}: it was saved again while it was being read; run the command again", terrain.path.string());
}

}  // namespace pathground
