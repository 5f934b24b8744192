#include "pathground/ground/describe.h"

#include <fmt/format.h>

#include "pathground/core/parallel.h"
#include "pathground/core/version.h"
#include "pathground/roads/config.h"

namespace pathground {

std::vector<Description> describe_bake(const Frame& frame, const Storage& storage,
                                       std::span<const Window> terrains, const Baking& baking) {
    const Grid& grid = frame.grid;
    const auto footprints = baking.footprints;
    const auto hashes =
        parallel_map(footprints.size(), [&](size_t i) { return content_hash(footprints[i]); });
    const BoxIndex reaches(
        parallel_map(footprints.size(),
                     [&](size_t i) { return bounds(footprints[i]).grown(reach(footprints[i], grid.cell)); }),
        block_side * length(grid.cell));
    const std::string settings = config_text(baking.settings);

    return parallel_map(terrains.size(), [&](size_t id) {
        const Window& window = terrains[id];
        Description result{{.window = window,
                            .storage = storage,
                            .original = storage,
                            .frame = frame,
                            .bed = baking.settings.bed,
                            .settings = settings,
                            .revision = revision,
                            .parts = parts_reaching(baking.parts, grid.box(window))}};
        uint64_t sum =
            hash_of(std::array{baking.settings.bed, storage.scale, storage.offset, storage.engine_slack},
                    hash_of(std::array{frame.texel_to_map},
                            hash_of(frame.crs, hash_of(std::array{window}, revision))));
        for (const uint32_t i : reaches.find(grid.box(window))) {
            result.footprints.push_back(&footprints[i]);
            sum += hashes[i];
        }
        result.manifest.bake = fmt::format("{:016x}", sum);

        const Box area = grid.box(window).grown(length(grid.cell));
        std::copy_if(baking.warnings.begin(), baking.warnings.end(),
                     std::back_inserter(result.manifest.warnings),
                     [&](const Warning& warning) { return area.contains(warning.at); });
        return result;
    });
}

}  // namespace pathground
