#include "pathground/bake/advice.h"
#include "pathground/bake/bake.h"
#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/maps/map_store.h"
#include "pathground/readers/read_obj.h"
#include "pathground/system/files.h"
#include "pathground/system/transaction.h"
#include "pathground/verify/clearance.h"

namespace pathground {

namespace {

/// Metres. A mesh that was saved with four decimals is still the same mesh.
constexpr double mesh_tolerance = 1e-4;

std::vector<Footprint> surfaces_for(const VerifyRequest& request, const MapStore& maps) {
    std::vector<Footprint> footprints = maps.require_footprints();
    if (request.surface.empty()) return footprints;
    if (extension_of(request.surface) != ".obj")
        fail("{}: the surface to measure against must be an .obj", request.surface.string());
    std::erase_if(footprints, [](const Footprint& footprint) { return footprint.role != Role::protect; });
    const std::string text = read_text(request.surface);
    for (Footprint& surface : within(request.surface.string(),
                                     [&] { return parse_obj(text, maps.frame(), {"mesh"}, request.groups); }))
        footprints.push_back(std::move(surface));
    return footprints;
}

const char* name_of(Exemption exemption) {
    return std::array{"", "tunnel", "protected", "no_data"}[static_cast<size_t>(exemption)];
}

Verification measure_map(const VerifyRequest& request) {
    recover(request.baked);
    const MapStore maps = open_maps(request.baked, request.open, {.needs_base = request.surface.empty()});
    const bool is_baked = maps.first_history() != nullptr || request.surface.empty();
    Verification result{maps.frame(),
                        request.bed.value_or(is_baked ? maps.require_bake().manifest.bed : Settings{}.bed)};

    const TiledGround ground(maps);
    const std::vector<Footprint> footprints = surfaces_for(request, maps);
    const Grid& grid = ground.grid();
    const Gauge gauge(footprints, grid);
    const Tiling blocks{grid.window(), block_side, block_side};
    std::map<std::pair<std::string, Exemption>, Clearance> exempt;
    std::vector<std::pair<Clearance, std::string>> failures;
    ordered_pipeline(blocks.count(), [&](size_t block) {
        const Window window = blocks[block];
        const Window corners =
            overlap(grid.window(), {window.col, window.row, window.width + 1, window.height + 1});
        Clearances found =
            gauge.reaches(window) ? gauge.measure(window, ground.heights(corners, Layer::now)) : Clearances{};
        return [&, block, clearances = std::move(found)] {
            std::map<std::string, Clearance> failed;
            for (const auto& [key, clearance] : clearances) {
                const std::string& road = footprints[key.first].name;
                if (key.second != Exemption::none) {
                    exempt[{road, key.second}] = std::min(exempt[{road, key.second}], clearance);
                    continue;
                }
                result.least_clearance = std::min(result.least_clearance, clearance.metres);
                if (clearance.metres < result.bed - mesh_tolerance)
                    failed[road] = std::min(failed[road], clearance);
            }
            for (const auto& [road, clearance] : failed) failures.emplace_back(clearance, road);
            if (request.progress) request.progress("measuring", block + 1, blocks.count());
        };
    });
    if (!request.surface.empty() && !footprints.empty() && result.least_clearance == infinity &&
        exempt.empty())
        fail(
            "{}: no part of it lies over {}, so there is nothing to measure; check its coordinates and "
            "--axes",
            request.surface.string(), request.baked.string());

    std::stable_sort(failures.begin(), failures.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [clearance, road] : failures)
        result.failures.push_back({road, clearance.metres, clearance.at});
    for (const auto& [key, clearance] : exempt)
        result.exempt.push_back({key.first, clearance.metres, clearance.at, name_of(key.second)});
    maps.require_all_unchanged();
    result.inputs = maps.files();
    result.inputs.push_back(request.surface);
    return result;
}

}  // namespace

Verification verify(const VerifyRequest& request) {
    return advised([&] { return measure_map(request); });
}

}  // namespace pathground
