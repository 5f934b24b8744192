#include "pathground/bake/destination.h"

#include "pathground/bake/extras.h"
#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/export/paint.h"
#include "pathground/history/imprint.h"
#include "pathground/raster/output_info.h"
#include "pathground/maps/staging.h"

namespace pathground {
namespace {

namespace fs = std::filesystem;

bool writes_one_file(const BakeRequest& request) {
    return !fs::is_directory(request.input) ||
           (!request.only.empty() && format_of(request.output) && !fs::is_directory(request.output));
}

bool is_chosen(const BakeRequest& request, const Terrain& terrain) {
    return request.only.empty() || request.only.filename() == terrain.path.filename();
}

Path output_of(const BakeRequest& request, const Terrain& terrain) {
    return writes_one_file(request) ? request.output : request.output / output_name(terrain);
}

/// With one --history for both, a map and an output of the same name would share a restore file.
void require_own_history(const BakeRequest& request, const Terrain& source, const Destination& destination,
                         BlockReader& reader) {
    const Path shared = record_path(destination.path, request.open.history);
    if (destination.in_place || shared != record_path(source.path, request.open.history) ||
        !fs::exists(shared))
        return;
    const Record record = read_record(shared);
    const auto edited = std::find_if(record.blocks.begin(), record.blocks.end(),
                                     [](const BlockEntry& entry) { return entry.edits_size > 0; });
    const auto block = static_cast<size_t>(edited - record.blocks.begin());
    const bool is_the_sources =
        edited != record.blocks.end() && record.blocks.size() == source.blocks().count() &&
        hash_bytes(reader.read(source.path, source.info.file, block).bytes) == edited->samples_hash;
    if (is_the_sources || record.manifest.in_place)
        fail(
            "{}: this restore file would serve both {} and {}; give the output another name, or another "
            "--history",
            shared.string(), source.path.string(), destination.path.string());
}

Destination plan_destination(const BakeRequest& request, const World& world, size_t id) {
    const Terrain& source = world.terrains[id];
    Destination destination{id, output_of(request, source)};
    destination.in_place = same_file(source.path, destination.path);
    if (source.info.file.format == Format::read_only &&
        (destination.in_place || same_file(request.input, request.output)))
        fail(
            "{}: pathground reads this format but cannot write it, so it cannot bake in place; name another "
            "output",
            source.path.string());
    if (!world.is_folder && source.record && source.record->manifest.frame.grid.window() != source.window)
        fail(
            "{}: it is one tile of a larger ground, and baked alone it would not meet its neighbours; name "
            "its folder",
            source.path.string());
    destination.info = describe_output(source.info, destination.path, request.open.map, request.keep_type);
    require_own_history(request, source, destination, world.reader());
    if (!destination.in_place)
        destination.previous =
            inspect_output(destination.path, request.open.history, request.overwrite, world.reader());
    else if (source.record)
        destination.previous = source;
    if (destination.previous &&
        destination.previous->info.file.blocks().whole != source.info.file.blocks().whole)
        destination.previous.reset();
    return destination;
}

}  // namespace

std::pair<Path, bool> subject_of(const BakeRequest& request) {
    if (request.only.empty()) return {request.output, fs::is_directory(request.input)};
    if (!fs::is_directory(request.input))
        fail("{}: --only picks one tile from a folder, and this is no folder", request.input.string());
    if (same_file(request.input, request.output))
        fail(
            "{}: --only needs its neighbours unbaked, so it cannot bake in place; name another output folder",
            request.output.string());
    return {writes_one_file(request) ? request.output : request.output / request.only.filename(), false};
}

std::vector<Destination> plan_destinations(const BakeRequest& request, World& world) {
    std::vector<size_t> chosen;
    for (size_t id = 0; id < world.terrains.size(); ++id)
        if (is_chosen(request, world.terrains[id])) chosen.push_back(id);
    if (chosen.empty())
        fail("{}: this folder has no tile {}; check --only", request.input.string(),
             request.only.filename().string());
    auto destinations =
        parallel_map(chosen.size(), [&](size_t i) { return plan_destination(request, world, chosen[i]); });
    world.storage = destinations[0].info.storage;
    return destinations;
}

void require_unbaked_input(const BakeRequest& request, const World& world, const Destination& destination) {
    const Terrain& source = world.terrains[destination.terrain];
    if (source.record || !destination.previous || request.open.edits == Edits::as_base ||
        !means_the_same(destination.previous->info.storage, world.storage))
        return;
    const Record& record = *destination.previous->record;
    std::vector<size_t> edited;
    for (size_t block = 0; block < record.blocks.size(); ++block)
        if (record.blocks[block].edits_size > 0) edited.push_back(block);
    // A few blocks from all over the map tell as well as all of them.
    uint64_t baked = 0, recorded = 0;
    for (size_t i = 0; i < edited.size(); i += edited.size() / 16 + 1) {
        const size_t block = edited[i];
        recorded += record.blocks[block].measures.changed_texels;
        if (destination.same_base[block] == 0)
            baked += undo_edits(read_edits(record, block), world.block({destination.terrain, block})->now,
                                world.storage)
                         .baked;
    }
    if (2 * baked > recorded)
        fail(
            "{0}: it already holds the roads that were baked into {1}; save it as {1} and bake that in "
            "place, or pass --as-base to take those roads as ground",
            source.path.string(), destination.path.string());
}

void require_distinct_files(const BakeRequest& request, const World& world, const Network& network) {
    std::vector<Path> others = request.roads, maps, sidecars;
    others.push_back(request.config);
    for (const Terrain& terrain : world.terrains) maps.push_back(terrain.path);
    std::vector<Path> outputs, in_place;
    for (const Terrain& terrain : world.terrains) {
        if (!is_chosen(request, terrain)) continue;
        const Path output = output_of(request, terrain);
        (same_file(terrain.path, output) ? in_place : outputs).push_back(output);
        sidecars.insert(sidecars.end(), {diff_path(output), record_path(output, request.open.history)});
    }
    require_apart(others, in_place);
    others.insert(others.end(), maps.begin(), maps.end());
    require_apart(others, outputs);
    require_apart(others, sidecars);
    for (const Path& file : world.files()) others.push_back(file);
    others.insert(others.end(), outputs.begin(), outputs.end());
    others.insert(others.end(), sidecars.begin(), sidecars.end());
    const std::vector<Path> extras =
        extra_paths(request.extras, mask_names(materials_of(request.settings, network)));
    require_apart(others, extras);
    for (const Path& extra : extras) require_no_bake(extra, request.open.history);
}

}  // namespace pathground
