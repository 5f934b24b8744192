#include "pathground/maps/staging.h"

#include <set>

#include "pathground/core/fail.h"
#include "pathground/gis/crs.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

/// An Erdas overview is named for its map's stem alone, and says inside which map it is for.
bool is_overview_of(const Path& overview, const Path& map) {
    if (!std::filesystem::is_regular_file(overview)) return false;
    const File file = File::read(overview);
    constexpr uint64_t piece = 1U << 20U;
    const std::string name = map.filename().string() + '\0';
    for (uint64_t offset = 0; offset < file.size(); offset += piece) {
        const Bytes bytes = file.read_at(offset, std::min(piece + name.size(), file.size() - offset));
        if (offset == 0 && !text_of(bytes).starts_with("EHFA_HEADER_TAG")) return false;
        if (text_of(bytes).find(name) != std::string_view::npos) return true;
    }
    return false;
}

/// GDAL looks for these beside the name that it is given, which may be a link.
void remove_overviews_and_mask(Transaction& transaction, const Path& path) {
    for (const Path& name : std::set{std::filesystem::absolute(path).lexically_normal(), resolved(path)}) {
        for (const char* suffix : {".ovr", ".OVR", ".aux", ".AUX", ".msk", ".MSK"})
            transaction.remove(with_suffix(name, suffix));
        for (const char* extension : {".aux", ".AUX", ".rrd", ".RRD"})
            if (const Path overview = Path(name).replace_extension(extension); is_overview_of(overview, name))
                transaction.remove(overview);
    }
}

/// A .prj may serve a shapefile of the same stem too, so one that is there is never changed.
void stage_prj(Transaction& transaction, const Path& map, const std::string& crs) {
    const Path prj = Path(map).replace_extension(".prj");
    const std::string text = crs.empty() ? "" : esri_wkt(crs), there = crs_beside(map);
    if (!there.empty() && (crs.empty() || !(same_crs(there, crs) || same_crs(there, text))))
        fail(ErrorCode::would_overwrite,
             "{}: it would give {} another CRS; delete it, or name another output", prj.string(),
             map.string());
    if (there.empty() && !crs.empty()) transaction.write(prj, bytes_of(text));
}

}  // namespace

std::unique_ptr<Writer> stage_raster(Transaction& transaction, const Path& path, const FileFacts& file,
                                     const Path& source, const Path& model) {
    auto writer = open_writer(transaction.stage(path, model), file, source);
    remove_overviews_and_mask(transaction, path);
    if (file.format == Format::ascii_grid && file.placement)
        stage_prj(transaction, path, file.placement->crs);
    const Path georeferencing = with_suffix(resolved(path), ".aux.xml");
    if (writer->sidecar.empty())
        transaction.remove(georeferencing);
    else
        transaction.write(georeferencing, bytes_of(writer->sidecar));
    return writer;
}

void stage_removal_of_bake(Transaction& transaction, const Path& map, const Path& history) {
    for (const Path& file : {restore_path_of(map, history), restore_path_of(map, {})})
        transaction.remove(file);
    if (!has_own_diff(map)) return;
    for (const Path& diff : {diff_path(map), with_suffix(diff_path(map), ".aux.xml")})
        transaction.remove(diff);
    remove_overviews_and_mask(transaction, diff_path(map));
}

void keep_foreign_restore_file(Transaction& transaction, const Path& map, const Path& history) {
    const Path path = restore_path_of(map, history);
    if (history.empty() || !std::filesystem::exists(path)) return;
    const File file = File::read(path);
    const Bytes bytes = file.read_at(0, file.size());
    transaction.write(with_suffix(path, fmt::format(".replaced-{:08x}", hash_bytes(bytes) >> 32U)), bytes);
}

Path output_name(const MapFile& tile) {
    return has_prj(tile.info.file.format) ? tile.path.filename().replace_extension(".tif")
                                          : tile.path.filename();
}

}  // namespace pathground
