#include "pathground/bake/overwriting.h"

#include <map>

#include <fmt/ranges.h>

#include "pathground/bake/report.h"
#include "pathground/core/fail.h"
#include "pathground/export/centerlines.h"
#include "pathground/export/frozen.h"
#include "pathground/export/gltf.h"
#include "pathground/gis/gdal.h"
#include "pathground/raster/gdal_facts.h"
#include "pathground/raster/raw.h"
#include "pathground/readers/obj_statements.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_overwrite(const Path& output, const std::string& loss) {
    fail(ErrorCode::would_overwrite, "{}: {}; pass --overwrite to replace it, or name another output",
         output.string(), loss);
}

bool has_contents(const Path& path) { return fs::is_regular_file(path) && fs::file_size(path) > 0; }

/// Each kind of output says near its start that pathground wrote it.
bool is_our_extra(const Path& path) {
    const auto format = format_of(path);
    if (format == Format::png || format == Format::geotiff) return !read_marks(path).picture_of.empty();
    if (extension_of(path) == ".glb") return is_our_glb(path);
    const File file = File::read(path);
    const Bytes start = file.read_at(0, std::min<uint64_t>(file.size(), 256));
    return text_of(start).starts_with(obj_first_line) || text_of(start).starts_with(centerlines_start) ||
           text_of(start).starts_with(plain_json_start) || is_start_of_report(text_of(start));
}

std::shared_ptr<const LastBake> open_last_bake(const Path& output, const Path& history,
                                               const std::shared_ptr<BlockReader>& reader) {
    std::vector<MapFile> maps = open_map_files({output}, {.history = history}, {});
    const Frame frame{{maps[0].window.width, maps[0].window.height}};
    return std::make_shared<LastBake>(MapStore(output, frame, std::move(maps), reader));
}

}  // namespace

std::shared_ptr<const LastBake> inspect_output(const Path& output, const Path& history, bool overwrite,
                                               const std::shared_ptr<BlockReader>& reader) {
    if (fs::is_directory(output)) fail("{}: this is a folder; name the file to write", output.string());
    const Path restore_path = find_restore_file(output, history);
    std::shared_ptr<const LastBake> last;
    std::string loss;
    try {
        if (!has_contents(output)) {
            if (!restore_path.empty() && open_restore_file(restore_path)->manifest.in_place)
                loss = fmt::format("{} holds the only copy of the ground of a map of this name",
                                   restore_path.string());
        } else if (restore_path.empty()) {
            loss = "it exists, and is no bake with a restore file";
        } else {
            const auto opened = open_last_bake(output, history, reader);
            if (!opened->audit.edited().empty()) loss = "it has been edited since it was baked";
            if (opened->maps.require_bake().manifest.in_place)
                loss = "it was baked in place, so its restore file holds the only copy of its ground";
            last = opened;
        }
    } catch (const Error& error) {
        loss = fmt::format("what is there cannot be checked ({})", error.what());
    }
    if (!loss.empty() && !overwrite) fail_to_overwrite(output, loss);
    return last;
}

void require_free_diff(const Path& map, bool overwrite) {
    const Path diff = diff_path(map);
    if (overwrite || !has_contents(diff)) return;
    const std::string extension = read_marks(diff).diff_of;
    if (extension.empty())
        fail_to_overwrite(
            diff,
            fmt::format("the diff of {} goes here, and pathground did not write this file", map.string()));
    if (extension == extension_of(resolved(map))) return;
    if (const Path owner = sidecar_of(resolved(map), extension); !owner.empty())
        fail_to_overwrite(diff, fmt::format("this is the diff of {}, and that of {} has the same name",
                                            owner.filename().string(), map.string()));
}

void require_replaceable(const Path& output, const Path& history, bool overwrite) {
    if (!fs::is_regular_file(output)) return;
    if (extension_of(output) == ".restore" || !find_restore_file(output, history).empty())
        fail(ErrorCode::would_overwrite,
             "{}: this is part of a bake, which writing it would destroy; name another output",
             output.string());
    require_writable(output);
    if (!overwrite && has_contents(output) && !is_our_extra(output))
        fail_to_overwrite(output, "it exists, and is no picture, mesh or report that pathground wrote");
}

std::optional<Path> size_file_for(const MapFile& source, const Path& output, const MapInfo& info,
                                  bool overwrite) {
    const Path path = size_file_of(output);
    if (info.file.format != Format::raw || read_size_file(path) == std::array{info.file.cols, info.file.rows})
        return std::nullopt;
    if (engine_of(info.how) != Engine::unreal) {
        const bool had_one =
            source.info.file.format == Format::raw && read_size_file(size_file_of(source.path));
        return had_one && !fs::exists(path) ? std::optional(path) : std::nullopt;
    }
    if (has_contents(path) && !overwrite)
        fail_to_overwrite(
            path,
            fmt::format(
                "Unreal reads the size of {} from a file of this name, and this one holds something else",
                output.string()));
    return path;
}

void require_apart(const std::vector<Path>& inputs, const std::vector<Path>& outputs) {
    // Files can be the same only if their sizes and times are, which keeps a folder of thousands linear.
    const auto key = [](const Path& path) {
        return std::pair(fs::file_size(path), fs::last_write_time(path));
    };
    std::multimap<std::pair<uintmax_t, fs::file_time_type>, const Path*> known_inputs;
    for (const Path& input : inputs)
        if (fs::is_regular_file(input)) known_inputs.emplace(key(input), &input);
    for (const Path& output : outputs) {
        if (!fs::is_regular_file(output)) continue;
        for (auto [input, end] = known_inputs.equal_range(key(output)); input != end; ++input)
            if (same_file(*input->second, output))
                fail(ErrorCode::would_overwrite,
                     "{}: writing it would replace {}, which is in use here; name another output",
                     output.string(), input->second->string());
    }
}

void require_extension(const Path& output, const char* flag, const std::vector<std::string>& extensions) {
    if (!output.empty() && std::count(extensions.begin(), extensions.end(), extension_of(output)) == 0)
        fail("{}: {} writes a {}; name it so", output.string(), flag, fmt::join(extensions, " or a "));
}

}  // namespace pathground
