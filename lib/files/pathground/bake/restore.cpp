#include "pathground/bake/advice.h"
#include "pathground/bake/bake.h"
#include "pathground/bake/overwriting.h"
#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/maps/staging.h"
#include "pathground/raster/output_info.h"
#include "pathground/raster/raw.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

/// Whether every base height fits the map's original sample type. An in-place bake may have taken earlier
/// sculpting into its base, so even a block that is as written can be too fine.
bool fits_original_type(const TiledGround& ground, size_t terrain) {
    const auto& history = ground.store().terrains()[terrain].history;
    if (!history || history->manifest.original.type == ground.storage().type) return true;
    const auto misfits = parallel_map(history->blocks.size(), [&](size_t block) {
        return converts_exactly((*ground.block({terrain, block}))[Layer::base], history->manifest.storage,
                                history->manifest.original)
                   ? 0
                   : 1;
    });
    return std::count(misfits.begin(), misfits.end(), 1) == 0;
}

MapInfo as_it_was(const MapFile& map, bool stays_finer) {
    MapInfo info = map.info;
    info.file.bake.clear();
    if (!map.history) return info;
    const Manifest& manifest = map.history->manifest;
    info.file.is_half = manifest.original_is_half;
    if (stays_finer) return info;
    // The samples may have been given another range or unit since, which the original's take on too.
    Storage original = manifest.original;
    original.scale *= info.storage.scale / manifest.storage.scale;
    original.offset = info.storage.offset;
    return with_storage(info, original);
}

void write_base(const MapStore& maps, const TiledGround& ground, size_t terrain, const MapInfo& output,
                Writer& writer, const Progress& progress) {
    const size_t blocks = maps.blocks(terrain).count();
    ordered_pipeline(blocks, [&](size_t block) {
        const BlockId id{terrain, block};
        Bytes encoded = maps.has_imprint(id) ? Bytes{} : maps.stored_for(id, output.file);
        if (encoded.empty()) {
            Samples base = (*ground.block(id))[Layer::base];
            if (!means_the_same(ground.storage(), output.storage))
                base = converted(base, ground.storage(), output.storage);
            if (output.file.mask == Mask::none) base = without_mask(std::move(base), output.storage);
            encoded = encode_block(output.file, std::move(base));
        }
        return [&, block, bytes = std::move(encoded)] {
            writer.write(block, bytes);
            if (progress) progress("restoring", block + 1, blocks);
        };
    });
    writer.finish();
}

void restore_map(const RestoreRequest& request, const MapStore& maps, const TiledGround& ground,
                 size_t terrain, const Path& path, bool stays_finer, Transaction& transaction) {
    const MapFile& map = maps.maps()[terrain];
    const bool in_place = same_file(map.path, path);
    // Under one --history, an output of the same name has no restore file of its own.
    const bool shares_name = !in_place && restore_path_of(path, request.open.history) == map.restore_path;
    const Path history = shares_name ? Path() : request.open.history;
    if (!in_place) inspect_output(path, history, request.overwrite, maps.reader());

    const MapInfo output = describe_output(as_it_was(map, stays_finer), path, request.open.map, true);
    write_base(maps, ground, terrain, output, *stage_raster(transaction, path, output.file, map.path),
               request.progress);
    if (const auto size_file = in_place ? std::nullopt : size_file_for(map, path, output, request.overwrite))
        transaction.write(*size_file, bytes_of(size_file_text(output.file)));
    if (!in_place || !map.history) keep_foreign_restore_file(transaction, path, history);
    stage_removal_of_bake(transaction, path, history);
}

RestoreResult restore_all(const RestoreRequest& request) {
    const bool is_folder = std::filesystem::is_directory(request.baked);
    const bool is_all_base = request.open.edits == Edits::as_base;
    const Path& target = request.output.empty() ? request.baked : request.output;
    recover(request.baked);
    if (!is_folder) require_file(request.baked);
    Transaction transaction(target, is_folder);
    const MapStore maps = open_maps(request.baked, request.open);
    if (!is_all_base) maps.require_bake();
    const TiledGround ground(maps, {request.open.edits});

    RestoreResult result{.damaged = maps.damaged()};
    // The tiles of a folder must stay alike.
    for (size_t id = 0; id < maps.maps().size() && !result.stays_finer; ++id)
        result.stays_finer = !fits_original_type(ground, id);
    for (size_t id = 0; id < maps.maps().size(); ++id) {
        const MapFile& map = maps.maps()[id];
        const Path path = is_folder ? target / output_name(map) : target;
        if (is_folder && !map.history && !is_all_base && same_file(map.path, path)) continue;
        restore_map(request, maps, ground, id, path, result.stays_finer, transaction);
        ++result.maps;
        for (size_t block = 0; map.history && block < map.history->blocks.size(); ++block) {
            result.kept_edits = result.kept_edits || !ground.audit().is_as_baked({id, block});
            result.texels += map.history->blocks[block].imprint_texels;
        }
    }
    maps.require_all_unchanged();
    transaction.commit();
    return result;
}

}  // namespace

RestoreResult restore(const RestoreRequest& request) {
    return advised([&] { return restore_all(request); });
}

std::vector<Path> find_bakes(const Path& folder, const Path& history) {
    recover(folder);
    std::vector<Path> bakes;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        if (entry.is_regular_file() && !entry.is_symlink() &&
            !find_restore_file(entry.path(), history).empty())
            bakes.push_back(entry.path().lexically_normal());
    std::sort(bakes.begin(), bakes.end());
    return bakes;
}

}  // namespace pathground
