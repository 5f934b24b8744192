#include "pathground/maps/staging.h"

#include <map>

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/raster/raw.h"
#include "pathground/maps/audit.h"

namespace pathground {

namespace fs = std::filesystem;

std::unique_ptr<Writer> stage_raster(Transaction& transaction, const Path& path, const FileFacts& file,
                                     const Path& source, const Path& model) {
    const Path real = resolved(path), georeferencing = with_suffix(real, ".aux.xml");
    for (const char* suffix : {".ovr", ".msk"}) transaction.remove(with_suffix(real, suffix));
    auto writer = open_writer(transaction.stage(real, model), file, source);
    if (writer->sidecar.empty())
        transaction.remove(georeferencing);
    else
        transaction.write(georeferencing, bytes_of(writer->sidecar));
    if (file.format == Format::raw && format_of(source) == Format::raw &&
        extension_of(source) == extension_of(real))
        if (const auto sizes = unreal_size_file(source);
            sizes && !fs::exists(Path(real).replace_extension(".json")))
            transaction.write(Path(real).replace_extension(".json"), bytes_of(read_text(*sizes)));
    return writer;
}

void stage_removal_of_bake(Transaction& transaction, const Path& map, const Path& history) {
    for (const Path& record : {record_path(map, history), record_path(map, {})}) transaction.remove(record);
    if (!has_own_diff(map)) return;
    for (const Path& diff : {diff_path(map), with_suffix(diff_path(map), ".aux.xml")})
        transaction.remove(diff);
}

void keep_foreign_record(Transaction& transaction, const Path& map, const Path& history) {
    const Path record = record_path(map, history);
    if (history.empty() || !fs::exists(record)) return;
    const File file = File::read(record);
    const Bytes bytes = file.read_at(0, file.size());
    transaction.write(with_suffix(record, fmt::format(".replaced-{:08x}", hash_bytes(bytes) >> 32U)), bytes);
}

std::optional<Terrain> inspect_output(const Path& output, const Path& history, bool overwrite,
                                      BlockReader& reader) {
    if (fs::is_directory(output)) fail("{}: this is a folder; name the file to write", output.string());
    std::optional<Terrain> previous;
    std::string loss;
    try {
        if (fs::exists(output) && fs::file_size(output) > 0) {
            loss = "it exists, and is no bake with a restore file";
            if (!find_record(output, history).empty()) {
                Terrain terrain = open_terrain(output, {.history = history});
                audit(terrain, reader);
                loss = terrain.record->manifest.in_place
                           ? "it was baked in place, so its restore file holds the only copy of its ground"
                       : terrain.is_unedited() ? ""
                                               : "it has been edited since it was baked";
                previous = std::move(terrain);
            }
        } else if (const Path record = find_record(output, history);
                   !record.empty() && read_record(record).manifest.in_place) {
            loss = fmt::format("{} holds the only copy of the ground of a map of this name", record.string());
        }
    } catch (const Error& error) {
        loss = fmt::format("what is there cannot be checked ({})", error.what());
    }
    if (!loss.empty() && !overwrite)
        fail("{}: {}; pass --overwrite to replace it, or name another output", output.string(), loss);
    return previous;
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
                fail("{}: writing it would replace {}, which is in use here; name another output",
                     output.string(), input->second->string());
    }
}

void require_no_bake(const Path& output, const Path& history) {
    if (fs::exists(output) && (extension_of(output) == ".restore" || !find_record(output, history).empty()))
        fail("{}: this is part of a bake, which writing it would destroy; name another output",
             output.string());
}

Path output_name(const Terrain& tile) {
    return tile.info.file.format == Format::read_only ? tile.path.filename().replace_extension(".tif")
                                                      : tile.path.filename();
}

}  // namespace pathground
