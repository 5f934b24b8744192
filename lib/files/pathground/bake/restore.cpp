#include "pathground/bake/restore.h"

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/raster/output_info.h"
#include "pathground/maps/audit.h"
#include "pathground/maps/staging.h"
#include "pathground/maps/world.h"

namespace pathground {
namespace {

/// Whether every base height fits the map's original sample type. An in-place bake may have taken earlier
/// sculpting into its base, so even a block that is as written can be too fine.
bool fits_original_type(const World& world, size_t id) {
    const Terrain& terrain = world.terrains[id];
    if (!terrain.record || terrain.record->manifest.original.type == world.storage.type) return true;
    const auto misfits = parallel_map(terrain.intact.size(), [&](size_t block) {
        return converts_exactly((*world.block({id, block}))[Layer::base], world.storage,
                                terrain.record->manifest.original)
                   ? 0
                   : 1;
    });
    return std::find(misfits.begin(), misfits.end(), 1) == misfits.end();
}

MapInfo as_it_was(const Terrain& terrain, bool stays_finer) {
    MapInfo info = terrain.info;
    info.file.bake.clear();
    if (!terrain.record) return info;
    info.file.is_half = terrain.record->manifest.original_is_half;
    return stays_finer ? info : with_storage(info, terrain.record->manifest.original);
}

void write_base(const World& world, size_t id, const MapInfo& output, Writer& writer,
                const Progress& progress) {
    const Terrain& terrain = world.terrains[id];
    const size_t blocks = terrain.blocks().count();
    ordered_pipeline(blocks, [&](size_t block) {
        const bool is_base = !terrain.record || terrain.record->blocks[block].edits_size == 0;
        Bytes encoded;
        if (is_base && shares_blocks(terrain.info.file, output.file))
            encoded = world.reader().read_encoded(terrain.path, terrain.info.file, block);
        if (encoded.empty()) {
            const auto decoded = world.block({id, block});
            const Samples& base = (*decoded)[Layer::base];
            encoded = encode_block(output.file, means_the_same(world.storage, output.storage)
                                                    ? base
                                                    : converted(base, world.storage, output.storage));
        }
        return [&, block, bytes = std::move(encoded)] {
            writer.write(block, bytes);
            if (progress) progress("restoring", block + 1, blocks);
        };
    });
    writer.finish();
}

}  // namespace

RestoreResult restore(const RestoreRequest& request) {
    const bool is_folder = std::filesystem::is_directory(request.baked);
    const Path& target = request.output.empty() ? request.baked : request.output;
    settle(request.baked);
    if (!is_folder) require_file(request.baked);
    Transaction transaction(target, is_folder);

    World world(request.baked, request.open);
    if (request.open.edits != Edits::as_base) world.require_bake();
    world.audit_all(request.open.edits);
    RestoreResult result;
    // The tiles of a folder must stay alike.
    for (size_t id = 0; id < world.terrains.size() && !result.stays_finer; ++id)
        result.stays_finer = !fits_original_type(world, id);
    for (size_t id = 0; id < world.terrains.size(); ++id) {
        const Terrain& terrain = world.terrains[id];
        const Path path = is_folder ? target / output_name(terrain) : target;
        const bool in_place = same_file(terrain.path, path);
        if (in_place && is_folder && !terrain.record && request.open.edits != Edits::as_base) continue;
        // Under one --history, an output of the same name has no restore file of its own.
        const bool shares_record =
            !in_place && terrain.record && record_path(path, request.open.history) == terrain.record->path;
        const Path history = shares_record ? Path() : request.open.history;
        if (!in_place) inspect_output(path, history, request.overwrite, world.reader());

        const MapInfo original = as_it_was(terrain, result.stays_finer);
        MapInfo output = describe_output(original, path, request.open.map, true);
        if (output.file.format == original.file.format && output.file.type == original.file.type)
            output.storage = original.storage;
        write_base(world, id, output, *stage_raster(transaction, path, output.file, terrain.path),
                   request.progress);
        if (!in_place || !terrain.record) keep_foreign_record(transaction, path, history);
        stage_removal_of_bake(transaction, path, history);
        ++result.maps;
        if (!terrain.record) continue;
        for (size_t block = 0; block < terrain.intact.size() && !result.kept_edits; ++block)
            result.kept_edits = !is_as_baked(terrain, block, world.reader());
        for (const BlockEntry& entry : terrain.record->blocks) result.texels += entry.measures.changed_texels;
    }
    world.require_all_unchanged();
    transaction.commit();
    return result;
}

std::vector<Path> find_bakes(const Path& folder, const Path& history) {
    settle(folder);
    std::vector<Path> bakes;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        if (entry.is_regular_file() && !entry.is_symlink() && !find_record(entry.path(), history).empty())
            bakes.push_back(entry.path().lexically_normal());
    std::sort(bakes.begin(), bakes.end());
    return bakes;
}

}  // namespace pathground
