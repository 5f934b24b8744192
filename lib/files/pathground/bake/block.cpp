#include "pathground/bake/block.h"

#include "pathground/bake/reuse.h"
#include "pathground/history/imprint.h"
#include "pathground/raster/writer.h"

namespace pathground {
namespace {

/// On a map of more texels than this, a block that no road reaches is never decoded, and is known only by the
/// hash of its compressed bytes. A smaller map can afford to tell a recompressed block from an edited one.
constexpr size_t most_texels_hashed = 32'000'000;

BakedBlock keep_block(const Job& job, const Destination& destination, size_t block, bool with_rasters) {
    const Terrain& previous = destination.previous.value();
    BlockReader& reader = job.world.reader();
    BakedBlock result{.edits = read_edits(*previous.record, block), .entry = previous.record->blocks[block]};
    if (!with_rasters) return result;
    if (shares_blocks(previous.info.file, destination.info.file))
        result.map = reader.read_encoded(previous.path, previous.info.file, block);
    if (result.map.empty()) {
        Samples samples = reader.read(previous.path, previous.info.file, block);
        result.entry.samples_hash = hash_bytes(samples.bytes);
        result.map = encode_block(destination.info.file, std::move(samples));
    }
    if (result.entry.diff_hash != 0)
        result.diff = reader.read_encoded(diff_path(previous.path),
                                          describe_diff(destination.path, destination.info), block);
    return result;
}

/// Compares with what an engine has loaded: the output's last bake, or else the input.
std::set<ChangedTile> find_changes(const Job& job, const Destination& destination, size_t block,
                                   const Samples& baked) {
    const Window window = job.world.window_of({destination.terrain, block});
    Heights before(window), after(window);
    if (const auto& previous = destination.previous; previous && !destination.in_place)
        read_heights(job.world.reader().read(previous->path, previous->info.file, block), window,
                     previous->info.storage, before);
    else
        read_heights(job.world.block({destination.terrain, block})->now, window, job.world.storage, before);
    read_heights(baked, window, job.world.storage, after);
    ChangeFinder finder(job.terrains, job.request.tile, window);
    finder.scan([&](int col, int row) {
        return before(col, row) != after(col, row) && (known(before(col, row)) || known(after(col, row)));
    });
    return std::move(finder.found);
}

BakedBlock make_block(const Job& job, const Destination& destination, size_t block) {
    const World& world = job.world;
    const Terrain& source = world.terrains[destination.terrain];
    const Window window = source.blocks()[block];
    const bool wants_changes = !job.request.extras.report.empty();
    const bool was_baked = source.record && source.record->blocks[block].edits_size > 0;

    BakedBlock result;
    BlockEntry& entry = result.entry;
    entry.fingerprint = job.scene.fingerprint(window);
    Bytes stored;
    if (!was_baked && shares_blocks(source.info.file, destination.info.file))
        stored = world.reader().read_encoded(source.path, source.info.file, block);
    if (!stored.empty()) entry.source_hash = hash_bytes(stored);
    const bool must_compare = wants_changes && destination.previous;
    if (entry.fingerprint == 0 && !stored.empty() && source.window.size() > most_texels_hashed &&
        !must_compare) {
        result.map = std::move(stored);
        return result;
    }

    const auto decoded = world.block({destination.terrain, block});
    const Samples& base = (*decoded)[Layer::base];
    Samples baked = base;
    if (entry.fingerprint != 0) {
        auto [heights, ground] = conform_window(job, window);
        entry.measures = std::move(ground.measures);
        if (entry.measures.changed_texels > 0) {
            write_changes(heights, ground.stored, window, world.storage, baked);
            result.edits = encode_edits(base, baked);
            result.diff = encode_block(describe_diff(destination.path, destination.info),
                                       difference(heights, ground.stored, window, world.frame.height_unit));
            entry.diff_hash = hash_bytes(result.diff);
        }
    }
    entry.base_hash = hash_bytes(base.bytes);
    entry.samples_hash = result.edits.empty() ? entry.base_hash : hash_bytes(baked.bytes);
    if (wants_changes) result.changed = find_changes(job, destination, block, baked);
    result.map = result.edits.empty() && !stored.empty()
                     ? std::move(stored)
                     : encode_block(destination.info.file, std::move(baked));
    return result;
}

}  // namespace

ConformedWindow conform_window(const Job& job, const Window& window) {
    Heights base = job.world.heights(padded(job.scene.grid(), window), Layer::base, job.scene.needs(window));
    Conformed ground = conform_in_tiles(job.scene, window, base, job.request.settings.bed, job.world.storage,
                                        job.request.tile);
    return {std::move(base), std::move(ground)};
}

BakedBlock bake_block(const Job& job, const Destination& destination, size_t block, bool with_rasters) {
    BakedBlock result = destination.kept[block] != 0 ? keep_block(job, destination, block, with_rasters)
                                                     : make_block(job, destination, block);
    const FileFacts& file = destination.info.file;
    if (with_rasters)
        result.entry.encoded_hash =
            file.format == Format::geotiff && file.tiff.in_blocks ? hash_bytes(result.map) : 0;
    return result;
}

}  // namespace pathground
