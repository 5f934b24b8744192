#include "pathground/bake/maps.h"

#include <fmt/format.h>

#include "pathground/bake/reuse.h"
#include "pathground/conform/faults.h"
#include "pathground/system/files.h"
#include "pathground/raster/output_info.h"
#include "pathground/maps/staging.h"

namespace pathground {
namespace {

/// The manifest with the warnings that its blocks' measures add.
Manifest completed(Manifest manifest, const Measures& measures, const Scene& scene) {
    for (Warning& warning : warnings_from(measures, scene)) manifest.warnings.push_back(std::move(warning));
    return manifest;
}

Measures recorded_measures(const Record& record) {
    Measures measures;
    for (const BlockEntry& entry : record.blocks) measures.add(entry.measures);
    return measures;
}

/// Whether the map and its diff would come out just as they are.
bool rasters_stand(const Destination& destination) {
    if (std::find(destination.kept.begin(), destination.kept.end(), 0) != destination.kept.end())
        return false;
    const Terrain& previous = destination.previous.value();
    const auto facts = [](const FileFacts& f) {
        return std::tuple(f.bake, f.big_endian, f.scale, f.offset, f.unit, f.metadata, f.band_metadata,
                          f.other_metadata, f.epoch, f.tiff.compression, f.tiff.tiled);
    };
    return previous.record->manifest.bake == destination.manifest.bake &&
           facts(previous.info.file) == facts(destination.info.file) &&
           resolved(previous.path) == resolved(destination.path) &&
           (destination.in_place ||
            destination.info.file.format != Format::exr);  // Its other channels may be new.
}

bool record_stands(const Job& job, const Destination& destination) {
    const Record& record = *destination.previous.value().record;
    return record.path == record_path(destination.path, job.request.open.history) &&
           hash_of(manifest_text(completed(destination.manifest, recorded_measures(record), job.scene))) ==
               record.manifest_hash;
}

/// The files of the destination that is being written.
class Outputs {
public:
    Outputs(const Job& job, const Destination& destination, bool with_rasters, Transaction& transaction) {
        const Path &history = job.request.open.history, &map = destination.path;
        if (with_rasters) {
            map_ = stage_raster(transaction, map, destination.info.file,
                                job.world.terrains[destination.terrain].path);
            diff_ = stage_raster(transaction, diff_path(map), describe_diff(map, destination.info), {}, map);
        }
        if (!history.empty()) transaction.make_folder(history);
        if (!destination.previous && (destination.in_place || job.request.overwrite))
            keep_foreign_record(transaction, map, history);
        if (!same_file(record_path(map, history), record_path(map, {})))
            transaction.remove(record_path(map, {}));
        record_.emplace(transaction.stage(record_path(map, history), map));
    }

    void write(size_t block, BakedBlock baked) {
        if (map_) map_->write(block, baked.map);
        if (diff_ && !baked.diff.empty()) diff_->write(block, baked.diff);
        measures.add(baked.entry.measures);
        record_->add(std::move(baked.entry), baked.edits);
    }

    void finish(const Destination& destination, const Scene& scene) {
        if (map_) map_->finish();
        if (diff_) diff_->finish();
        record_->finish(completed(destination.manifest, measures, scene),
                        encode_footprints(destination.footprints));
    }

    Measures measures;

private:
    std::unique_ptr<Writer> map_, diff_;
    std::optional<RecordWriter> record_;
};

}  // namespace

std::vector<PartDigest> parts_reaching(const std::vector<PartDigest>& parts, const Grid& grid,
                                       const Window& window) {
    std::vector<PartDigest> near;
    std::copy_if(parts.begin(), parts.end(), std::back_inserter(near),
                 [&](const PartDigest& part) { return part.reach.overlaps(grid.box(window)); });
    return near;
}

void describe_bakes(const BakeRequest& request, const World& world, const Network& network,
                    const Design& design, std::vector<Destination>& destinations) {
    const Grid& grid = world.frame.grid;
    const std::vector<PartDigest> parts = digest(network, grid.cell);
    const auto hashes =
        parallel_map(design.footprints.size(), [&](size_t i) { return content_hash(design.footprints[i]); });
    const BoxIndex reaches(
        parallel_map(hashes.size(),
                     [&](size_t i) {
                         return bounds(design.footprints[i]).grown(reach(design.footprints[i], grid.cell));
                     }),
        block_side * length(grid.cell));
    for (Destination& destination : destinations) {
        const Terrain& source = world.terrains[destination.terrain];
        Manifest& manifest = destination.manifest;
        uint64_t sum =
            hash_of(std::array{world.frame.texel_to_map}, hash_of(world.frame.crs, manifest.recipe));
        for (const uint32_t i : reaches.find(grid.box(source.window))) {
            destination.footprints.push_back(&design.footprints[i]);
            sum += hashes[i];
        }
        manifest.bake = fmt::format("{:016x}", sum);
        if (destination.info.file.format == Format::geotiff) destination.info.file.bake = manifest.bake;
        manifest.in_place = destination.in_place;
        manifest.frame = world.frame;
        manifest.window = source.window;
        manifest.storage = world.storage;
        manifest.original =
            original_storage(destination.info, source.info.file.format,
                             source.record ? source.record->manifest.original : source.info.storage);
        manifest.original_is_half =
            source.record ? source.record->manifest.original_is_half : source.info.file.is_half;
        manifest.map_options = destination.info.options;
        manifest.road_options = request.road_options;
        manifest.settings = request.settings;
        manifest.parts = parts_reaching(parts, grid, source.window);
        const Box area = grid.box(source.window).grown(length(grid.cell));
        std::copy_if(design.warnings.begin(), design.warnings.end(), std::back_inserter(manifest.warnings),
                     [&](const Warning& warning) { return area.contains(warning.at); });
    }
}

void write_maps(const Job& job, const Sampler& sampler, const std::vector<Destination>& destinations,
                Transaction& transaction, BakeResult& result) {
    struct Item {
        const Destination* destination;
        size_t block;
        bool with_rasters;
    };
    std::vector<Item> items;
    for (const Destination& destination : destinations) {
        result.blocks += destination.kept.size();
        result.blocks_kept +=
            static_cast<size_t>(std::count(destination.kept.begin(), destination.kept.end(), 1));
        const bool with_rasters = !rasters_stand(destination);
        result.wrote_maps = result.wrote_maps || with_rasters;
        if (!with_rasters && record_stands(job, destination))
            result.measures.add(recorded_measures(*destination.previous.value().record));
        else
            for (size_t block = 0; block < destination.kept.size(); ++block)
                items.push_back({&destination, block, with_rasters});
    }
    std::optional<Outputs> outputs;
    ordered_pipeline(items.size(), [&](size_t i) {
        const Item& item = items[i];
        auto baked =
            std::make_shared<BakedBlock>(bake_block(job, *item.destination, item.block, item.with_rasters));
        baked->entry.soundings = sampler.soundings_in({item.destination->terrain, item.block});
        return [&, i, baked] {
            const auto& [destination, block, with_rasters] = items[i];
            if (block == 0) outputs.emplace(job, *destination, with_rasters, transaction);
            result.changed_tiles.merge(baked->changed);
            outputs.value().write(block, std::move(*baked));
            if (job.request.progress) job.request.progress("baking", i + 1, items.size());
            if (block + 1 < destination->kept.size()) return;
            outputs.value().finish(*destination, job.scene);
            result.measures.add(outputs.value().measures);
            outputs.reset();
        };
    });
}

}  // namespace pathground
