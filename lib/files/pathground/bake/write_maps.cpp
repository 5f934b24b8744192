#include "pathground/bake/write_maps.h"

#include "pathground/conform/faults.h"
#include "pathground/core/parallel.h"
#include "pathground/ground/describe.h"
#include "pathground/ground/examine.h"
#include "pathground/maps/staging.h"
#include "pathground/raster/output_info.h"
#include "pathground/raster/raw.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

/// One map's bake, and what of the last one it takes over.
struct MapJob {
    const Output* output = nullptr;
    Description description;
    FileFacts file, diff;
    const Audit* last_audit =
        nullptr;  // Of the store that holds the last bake, as its terrain `last_terrain`.
    const MapStore* last_maps = nullptr;
    size_t last_terrain = 0;
    std::vector<uint8_t> kept;  // By block.
    bool writes_rasters = true;

    BlockId id(size_t block) const { return {output->terrain, block}; }
    BlockId last_id(size_t block) const { return {last_terrain, block}; }
    const MapFile& last() const { return last_maps->maps()[last_terrain]; }
};

/// One block's share of each file, ready to write.
struct EncodedBlock {
    Bytes map, diff, imprint;
    BlockEntry entry;
    std::set<ChangedTile> changed;
};

/// Adds how the map is stored and was asked for to what the core says of its bake.
void complete_manifest(const Job& job, const Output& output, Manifest& manifest) {
    const MapFile& source = job.input.maps()[output.terrain];
    manifest.in_place = output.in_place;
    manifest.original =
        original_storage(output.info, source.info.file.format,
                         source.history ? source.history->manifest.original : source.info.storage);
    manifest.original_is_half =
        source.history ? source.history->manifest.original_is_half : source.info.file.is_half;
    manifest.keep_type = job.plan.recipe.keep_type;
    manifest.road_options = road_options_text(job.plan.recipe.road_options);
    manifest.map_flags = interpretation_text(output.info.how);
    manifest.recipe = job.baker.recipe(output.terrain);
}

bool has_same_header(const MapJob& map) {
    const auto facts = [](const FileFacts& f) {
        return std::tie(f.bake, f.big_endian, f.scale, f.offset, f.unit, f.metadata, f.band_metadata,
                        f.other_metadata, f.epoch, f.tiff.compression, f.tiff.tiled, f.mask);
    };
    // An EXR's other channels, or an alpha band, may be new.
    const bool may_hold_more = map.file.format == Format::exr || map.file.mask == Mask::alpha_band;
    return map.last().history->manifest.bake == map.description.manifest.bake &&
           facts(map.last().info.file) == facts(map.file) && (map.output->in_place || !may_hold_more);
}

void find_kept_blocks(const Job& job, MapJob& map) {
    const size_t count = map.file.blocks().count();
    map.kept.assign(count, 0);
    if (map.last_maps == nullptr) return;
    enum Standing : uint8_t { replaced, as_baked, intact };
    const auto standing = parallel_map(count, [&](size_t block) {
        if (!job.baker.would_repeat(map.id(block), job.scene)) return replaced;
        const auto diff = map.last_maps->stored_diff(map.last_id(block));
        if (!diff || (diff->empty() ? 0 : hash_bytes(*diff)) != job.baker.last_entry(map.id(block)).diff_hash)
            return replaced;
        if (map.last_audit->is_intact(map.last_id(block))) return intact;
        return map.last_audit->is_as_baked(map.last_id(block)) ? as_baked : replaced;
    });
    // A map that an engine has only rounded again is up to date, and stays as it is.
    map.writes_rasters = std::count(standing.begin(), standing.end(), replaced) > 0 || !has_same_header(map);
    for (size_t block = 0; block < count; ++block)
        map.kept[block] = !map.writes_rasters || standing[block] == intact ? 1 : 0;
}

MapJob prepare(const Job& job, const Output& output, Description description) {
    MapJob map{&output, std::move(description), output.info.file, describe_diff(output.path, output.info)};
    complete_manifest(job, output, map.description.manifest);
    map.file.bake =
        map.file.format == Format::raw || has_prj(map.file.format) ? "" : map.description.manifest.bake;
    if (output.last) {
        map.last_maps = &output.last->maps;
        map.last_audit = &output.last->audit;
    } else if (output.in_place && job.input.maps()[output.terrain].history) {
        map.last_maps = &job.input;
        map.last_audit = &job.ground.audit();
        map.last_terrain = output.terrain;
    }
    find_kept_blocks(job, map);
    return map;
}

EncodedBlock keep_block(const Job& job, const MapJob& map, size_t block) {
    EncodedBlock result{.imprint = map.last().history->packed_imprint(block),
                        .entry = job.baker.last_entry(map.id(block))};
    if (!map.writes_rasters) return result;
    result.map = map.last_maps->stored_for(map.last_id(block), map.file);
    if (result.map.empty()) {
        Samples samples = map.last_maps->read(map.last_id(block));
        result.entry.samples_hash = content_hash(samples);
        result.map = encode_block(map.file, std::move(samples));
    }
    if (result.entry.diff_hash != 0) result.diff = map.last_maps->stored_diff(map.last_id(block)).value();
    return result;
}

EncodedBlock make_block(const Job& job, const MapJob& map, size_t block) {
    const BlockId id = map.id(block);
    const Window window = job.input.window_of(id);
    const bool wants_changes = !job.request.extras.report.empty();
    Bytes stored = job.input.has_imprint(id) ? Bytes{} : job.input.stored_for(id, map.file);
    const bool is_large = map.file.blocks().whole.size() > job.request.most_texels_decoded;
    const bool must_compare = wants_changes && map.output->last;
    if (is_large && !stored.empty() && !must_compare && job.scene.fingerprint(window) == 0)
        return {.map = std::move(stored), .entry = job.baker.unread_entry(id)};

    BakedBlock baked = job.baker.bake(id, job.scene);
    EncodedBlock result{.imprint = pack_imprint(baked.imprint), .entry = std::move(baked.entry)};
    if (!baked.baked.values.empty()) {
        result.diff = encode_block(
            map.diff, difference(baked.base, baked.baked, window, job.input.frame().height_unit));
        result.entry.diff_hash = hash_bytes(result.diff);
    }
    if (wants_changes) result.changed = job.baker.changes_in(id, baked.samples);
    result.map = result.imprint.empty() && !stored.empty() ? std::move(stored)
                                                           : encode_block(map.file, std::move(baked.samples));
    return result;
}

EncodedBlock encode(const Job& job, const MapJob& map, size_t block) {
    EncodedBlock result = map.kept[block] != 0 ? keep_block(job, map, block) : make_block(job, map, block);
    if (map.writes_rasters)
        result.entry.stored_hash =
            map.file.format == Format::geotiff && map.file.tiff.in_blocks ? hash_bytes(result.map) : 0;
    result.entry.soundings = job.baker.soundings_in(map.id(block));
    return result;
}

/// The manifest, with what is known only once its blocks are.
Manifest finished_manifest(const Job& job, const MapJob& map, const std::vector<BlockEntry>& blocks) {
    Manifest manifest = map.description.manifest;
    for (Warning& warning : warnings_from(total_measures(blocks), job.scene))
        manifest.warnings.push_back(std::move(warning));
    if (map.last_maps != nullptr) {
        const History& last = *map.last().history;
        manifest.earlier_blocks = earlier_blocks(last.manifest.earlier_blocks, last.blocks, blocks);
    }
    return manifest;
}

bool restore_file_stands(const Job& job, const MapJob& map) {
    const MapFile& last = map.last();
    return last.restore_path == restore_path_of(map.output->path, job.request.open.history) &&
           last.history->already_says(finished_manifest(job, map, last.history->blocks));
}

/// The files of the map that is being written.
class MapWriter {
public:
    MapWriter(const Job& job, const MapJob& map, Transaction& transaction) {
        const Path &history = job.request.open.history, &path = map.output->path;
        if (map.writes_rasters) {
            map_ = stage_raster(transaction, path, map.file, job.input.maps()[map.output->terrain].path);
            diff_ = stage_raster(transaction, diff_path(path), map.diff, {}, path);
        }
        if (!history.empty()) transaction.make_folder(history);
        if (map.last_maps == nullptr && (map.output->in_place || job.request.overwrite))
            keep_foreign_restore_file(transaction, path, history);
        if (!same_file(restore_path_of(path, history), restore_path_of(path, {})))
            transaction.remove(restore_path_of(path, {}));
        const auto file =
            std::make_shared<File>(File::write(transaction.stage(restore_path_of(path, history), path)));
        restore_ = std::make_unique<RestoreWriter>([file](ByteView bytes) { file->append(bytes); });
    }

    void write(size_t block, EncodedBlock encoded) {
        if (map_) map_->write(block, encoded.map);
        if (diff_ && !encoded.diff.empty()) diff_->write(block, encoded.diff);
        restore_->add(std::move(encoded.entry), encoded.imprint);
    }

    const std::vector<BlockEntry>& finish(const Job& job, const MapJob& map) {
        if (map_) map_->finish();
        if (diff_) diff_->finish();
        restore_->finish(finished_manifest(job, map, restore_->blocks()), map.description.footprints);
        return restore_->blocks();
    }

private:
    std::unique_ptr<Writer> map_, diff_;
    std::unique_ptr<RestoreWriter> restore_;
};

std::vector<MapJob> prepare_all(const Job& job) {
    const std::vector<Output>& outputs = job.plan.outputs;
    std::vector<Window> windows;
    for (const Output& output : outputs) windows.push_back(job.input.maps()[output.terrain].window);
    const std::vector<PartDigest> parts = digest(job.network, job.ground.grid().cell);
    std::vector<Description> descriptions =
        describe_bake(job.input.frame(), job.ground.storage(), windows,
                      {job.plan.recipe.settings, parts, job.design.footprints, job.design.warnings});
    return parallel_map(outputs.size(),
                        [&](size_t i) { return prepare(job, outputs[i], std::move(descriptions[i])); });
}

}  // namespace

Measures write_maps(const Job& job, Transaction& transaction, BakeResult& result) {
    Measures measures;
    const auto add_up = [&](const std::vector<BlockEntry>& blocks) {
        measures.add(total_measures(blocks));
        for (const BlockEntry& entry : blocks) result.undeclared_voids += entry.undeclared_voids;
    };

    const std::vector<MapJob> maps = prepare_all(job);
    std::vector<std::pair<const MapJob*, size_t>> blocks;
    for (const MapJob& map : maps) {
        result.blocks += map.kept.size();
        result.blocks_kept += static_cast<size_t>(std::count(map.kept.begin(), map.kept.end(), 1));
        result.wrote_maps = result.wrote_maps || map.writes_rasters;
        if (const auto& path = map.output->size_file)
            transaction.write(*path, bytes_of(size_file_text(map.file)));
        if (!map.writes_rasters && restore_file_stands(job, map))
            add_up(map.last().history->blocks);
        else
            for (size_t block = 0; block < map.kept.size(); ++block) blocks.emplace_back(&map, block);
    }

    std::unique_ptr<MapWriter> writer;
    ordered_pipeline(blocks.size(), [&](size_t i) {
        auto encoded = std::make_shared<EncodedBlock>(encode(job, *blocks[i].first, blocks[i].second));
        return [&, i, encoded] {
            const auto& [map, block] = blocks[i];
            if (block == 0) writer = std::make_unique<MapWriter>(job, *map, transaction);
            result.changed_tiles.merge(encoded->changed);
            writer->write(block, std::move(*encoded));
            if (job.request.progress) job.request.progress("baking", i + 1, blocks.size());
            if (block + 1 < map->kept.size()) return;
            add_up(writer->finish(job, *map));
            writer.reset();
        };
    });
    return measures;
}

}  // namespace pathground
