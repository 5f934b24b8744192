#include "pathground/bake/reuse.h"

#include "pathground/core/error.h"
#include "pathground/core/version.h"
#include "pathground/raster/output_info.h"
#include "pathground/raster/writer.h"

namespace pathground {
namespace {

uint64_t recipe_of(const World& world, const Terrain& source, double bed) {
    const Grid& grid = world.frame.grid;
    const auto numbers = [](const Storage& s) {
        return std::array{static_cast<double>(s.type), s.scale, s.offset, s.no_data.value_or(infinity),
                          s.engine_slack};
    };
    uint64_t hash = hash_of(numbers(world.storage), hash_of(version()));
    hash = hash_of(std::array{grid.cell.x, grid.cell.y, bed, world.frame.height_unit}, hash);
    return hash_of(std::array{grid.window(), source.window}, hash);
}

bool has_same_base(const World& world, const Destination& destination, size_t block) {
    const Terrain& source = world.terrains[destination.terrain];
    const BlockEntry& entry = destination.previous->record->blocks[block];
    if (destination.in_place && source.intact[block] != 0) return true;
    const bool is_plain = !source.record && shares_blocks(source.info.file, destination.info.file);
    if (is_plain && entry.source_hash != 0 &&
        hash_bytes(world.reader().read_encoded(source.path, source.info.file, block)) == entry.source_hash)
        return true;
    return entry.base_hash != 0 &&
           hash_bytes((*world.block({destination.terrain, block}))[Layer::base].bytes) == entry.base_hash;
}

bool is_diff_intact(const World& world, const Destination& destination, const Path& diff,
                    const FileFacts& facts, size_t block) {
    try {
        const Bytes encoded = world.reader().read_encoded(diff, facts, block);
        return (encoded.empty() ? 0 : hash_bytes(encoded)) ==
               destination.previous->record->blocks[block].diff_hash;
    } catch (const Error&) {
        return false;  // A diff that is missing or damaged is simply made again.
    }
}

}  // namespace

const Destination* destination_of(const std::vector<Destination>& destinations, size_t terrain) {
    const auto found = std::partition_point(destinations.begin(), destinations.end(),
                                            [&](const Destination& d) { return d.terrain < terrain; });
    return found != destinations.end() && found->terrain == terrain ? &*found : nullptr;
}

FileFacts describe_diff(const Path& map, const MapInfo& info) {
    FileFacts diff = describe_picture(Format::geotiff, info.file.blocks().whole, SampleType::float32,
                                      {"baked minus base"}, info.placement);
    diff.unit = info.file.unit;
    diff.metadata = {diff_label(map)};
    return diff;
}

void compare_bases(const BakeRequest& request, const World& world, std::vector<Destination>& destinations) {
    parallel_for(destinations.size(), [&](size_t i) {
        Destination& destination = destinations[i];
        const Terrain& source = world.terrains[destination.terrain];
        destination.manifest.recipe = recipe_of(world, source, request.settings.bed);
        const bool is_comparable = destination.previous && destination.previous->record->manifest.recipe ==
                                                               destination.manifest.recipe;
        destination.same_base = parallel_map(source.blocks().count(), [&](size_t block) -> uint8_t {
            return is_comparable && has_same_base(world, destination, block) ? 1 : 0;
        });
    });
}

bool is_base_unchanged(const World& world, const std::vector<Destination>& destinations,
                       const Window& window) {
    const std::vector<BlockId> ids = world.blocks_in(window);
    return std::all_of(ids.begin(), ids.end(), [&](BlockId id) {
        const Destination* destination = destination_of(destinations, id.terrain);
        return destination != nullptr && destination->same_base[id.block] != 0;
    });
}

void find_kept_blocks(const World& world, const Scene& scene, std::vector<Destination>& destinations) {
    parallel_for(destinations.size(), [&](size_t i) {
        Destination& destination = destinations[i];
        const Path diff = destination.previous ? diff_path(destination.previous->path) : Path();
        const FileFacts facts = describe_diff(destination.path, destination.info);
        destination.kept = parallel_map(destination.same_base.size(), [&](size_t block) -> uint8_t {
            if (destination.same_base[block] == 0 || destination.previous->intact[block] == 0) return 0;
            const Window window = world.window_of({destination.terrain, block});
            const uint64_t fingerprint = scene.fingerprint(window);
            return fingerprint == destination.previous->record->blocks[block].fingerprint &&
                           (fingerprint == 0 || is_base_unchanged(world, destinations, window.grown(halo))) &&
                           is_diff_intact(world, destination, diff, facts, block)
                       ? 1
                       : 0;
        });
    });
}

}  // namespace pathground
