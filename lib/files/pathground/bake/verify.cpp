#include "pathground/bake/verify.h"

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/system/transaction.h"
#include "pathground/readers/read_obj.h"
#include "pathground/maps/world.h"

namespace pathground {
namespace {

/// Metres. A mesh that was saved with four decimals is still the same mesh.
constexpr double tolerance = 1e-4;

std::vector<Footprint> surfaces_for(const VerifyRequest& request, const World& world) {
    std::vector<Footprint> footprints = world.recorded_footprints();
    if (request.surface.empty()) return footprints;
    if (extension_of(request.surface) != ".obj")
        fail("{}: the surface to measure against must be an .obj", request.surface.string());
    std::erase_if(footprints, [](const Footprint& footprint) { return footprint.role != Role::protect; });
    const std::string text = read_text(request.surface);
    for (Footprint& surface : within(request.surface.string(),
                                     [&] { return parse_obj(text, world.frame, {"mesh"}, request.groups); }))
        footprints.push_back(std::move(surface));
    return footprints;
}

}  // namespace

const char* name_of(Exemption exemption) {
    return std::array{"none", "tunnel", "protected", "no_data"}[static_cast<size_t>(exemption)];
}

Verdict verify(const VerifyRequest& request) {
    settle(request.baked);
    OpenOptions options = request.open;
    options.record_is_optional = !request.surface.empty();
    const World world(request.baked, options);
    const bool is_baked = std::any_of(world.terrains.begin(), world.terrains.end(),
                                      [](const Terrain& terrain) { return terrain.record; });
    const double baked_bed =
        is_baked || request.surface.empty() ? world.require_bake().settings.bed : Settings{}.bed;
    Verdict verdict{world.frame, request.bed.value_or(baked_bed)};

    const std::vector<Footprint> footprints = surfaces_for(request, world);
    const Grid& grid = world.frame.grid;
    const Gauge gauge(footprints, grid);
    const Tiling blocks{grid.window(), block_side, block_side};
    std::map<std::pair<std::string, Exemption>, Clearance> exempt;
    ordered_pipeline(blocks.count(), [&](size_t block) {
        const Window window = blocks[block];
        const Window corners =
            overlap(grid.window(), {window.col, window.row, window.width + 1, window.height + 1});
        Clearances found =
            gauge.reaches(window) ? gauge.measure(window, world.heights(corners, Layer::now)) : Clearances{};
        return [&, block, clearances = std::move(found)] {
            std::map<std::string, Clearance> failed;
            for (const auto& [key, clearance] : clearances) {
                const std::string& road = footprints[key.first].name;
                if (key.second != Exemption::none) {
                    exempt[{road, key.second}] = std::min(exempt[{road, key.second}], clearance);
                    continue;
                }
                verdict.least = std::min(verdict.least, clearance);
                if (clearance.metres < verdict.bed - tolerance)
                    failed[road] = std::min(failed[road], clearance);
            }
            for (const auto& [road, clearance] : failed) verdict.failures.push_back({road, clearance});
            if (request.progress) request.progress("measuring", block + 1, blocks.count());
        };
    });
    if (!request.surface.empty() && !footprints.empty() && verdict.least.metres == infinity && exempt.empty())
        fail(
            "{}: no part of it lies over {}, so there is nothing to measure; check its coordinates and "
            "--axes",
            request.surface.string(), request.baked.string());
    std::stable_sort(verdict.failures.begin(), verdict.failures.end(),
                     [](const auto& a, const auto& b) { return a.clearance < b.clearance; });
    for (const auto& [key, clearance] : exempt) verdict.exempt.push_back({key.first, clearance, key.second});
    world.require_all_unchanged();
    verdict.inputs = world.files();
    verdict.inputs.push_back(request.surface);
    return verdict;
}

}  // namespace pathground
