#include <set>

#include "pathground/bake/advice.h"
#include "pathground/bake/bake.h"
#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/export/obj.h"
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
    std::set<std::string> trails;  // A mesh has no tiers, but one that was exported has their names.
    for (const Footprint& footprint : footprints)
        if (footprint.tier == "trail") trails.insert(group_name(footprint));
    std::erase_if(footprints, [](const Footprint& footprint) { return footprint.role != Role::protect; });
    const std::string text = read_text(request.surface);
    for (Footprint& surface : within(request.surface.string(), [&] {
             return parse_obj(text, maps.frame(), {"mesh"}, request.groups);
         })) {
        if (trails.contains(surface.name)) surface.tier = "trail";
        footprints.push_back(std::move(surface));
    }
    return footprints;
}

const char* name_of(Exemption exemption) {
    return std::array{"", "tunnel", "protected", "no_data"}[static_cast<size_t>(exemption)];
}

/// What is found in all the blocks, as they come in.
struct Tally {
    std::span<const Footprint> footprints;
    std::optional<int> lod;
    Verification& result;
    std::vector<Burial> burials;
    std::map<std::pair<std::string, Exemption>, Clearance> exempt;

    /// The highest level that a footprint must keep the promise at.
    int lod_of(const Footprint& footprint) const {
        return footprint.tier == "trail" ? footprint.lod : lod.value_or(footprint.lod);
    }

    void add(int level, const Gauging& findings) {
        const auto index = static_cast<size_t>(level);
        const auto counts = [&](size_t id) {
            return footprints[id].tier != "trail" || level <= footprints[id].lod;
        };
        std::map<std::string, Clearance> failed;
        for (const auto& [key, clearance] : findings.clearances) {
            const std::string& road = footprints[key.first].name;
            if (key.second != Exemption::none) {
                if (level == 0) exempt[{road, key.second}] = std::min(exempt[{road, key.second}], clearance);
                continue;
            }
            if (counts(key.first))
                result.levels[index].least_clearance =
                    std::min(result.levels[index].least_clearance, clearance.metres);
            if (level > lod_of(footprints[key.first])) continue;
            result.least_clearance = std::min(result.least_clearance, clearance.metres);
            if (clearance.metres < result.bed - mesh_tolerance)
                failed[road] = std::min(failed[road], clearance);
        }
        for (const auto& [road, clearance] : failed)
            result.failures.push_back({road, clearance.metres, clearance.at, "", level});
        for (const auto& [id, burial] : findings.burials)
            if (counts(id))
                burials[index] = {burials[index].whole + burial.whole, burials[index].buried + burial.buried};
    }
};

/// What is found at each level, in the cells that start in a window.
std::vector<std::pair<int, Gauging>> measure_levels(const Gauge& gauge, const TiledGround& ground,
                                                    const Window& window, int top) {
    const int stride = 1 << top;
    if (!gauge.reaches(window, stride)) return {};
    const Heights heights =
        ground.heights(overlap(ground.grid().window(),
                               {window.col, window.row, window.width + stride, window.height + stride}),
                       Layer::now);
    std::vector<std::pair<int, Gauging>> found{{0, gauge.measure(window, heights)}};
    for (const Terrain& terrain : ground.store().terrains())
        for (int level = 1; level <= top && !overlap(terrain.window, window).empty(); ++level)
            for (const CoarseGrid& coarse : coarse_grids(terrain.window, level))
                if (!coarse.within(window).empty())
                    found.emplace_back(level, gauge.measure(window, heights, coarse));
    return found;
}

Verification measure_map(const VerifyRequest& request) {
    recover(request.baked);
    const MapStore maps = open_maps(request.baked, request.open, {.needs_base = request.surface.empty()});
    const bool is_baked = maps.first_history() != nullptr || request.surface.empty();
    Verification result{maps.frame(),
                        request.bed.value_or(is_baked ? maps.require_bake().manifest.bed : Settings{}.bed)};
    const TiledGround ground(maps);
    const std::vector<Footprint> footprints = surfaces_for(request, maps);
    Tally tally{footprints, request.lod, result};
    int top = std::max(request.levels_measured, request.lod.value_or(0));
    for (const Footprint& footprint : footprints) top = std::max(top, tally.lod_of(footprint));
    if (top > limits::lod || request.lod.value_or(0) < 0) fail("a lod is from 0 to {}", limits::lod);
    result.levels.resize(static_cast<size_t>(top) + 1);
    tally.burials.resize(result.levels.size());

    const Gauge gauge(footprints, ground.grid());
    const Tiling blocks{ground.grid().window(), block_side, block_side};
    ordered_pipeline(blocks.count(), [&](size_t block) {
        return [&, block, found = measure_levels(gauge, ground, blocks[block], top)] {
            for (const auto& [level, findings] : found) tally.add(level, findings);
            if (request.progress) request.progress("measuring", block + 1, blocks.count());
        };
    });
    for (size_t level = 0; level < result.levels.size(); ++level)
        if (tally.burials[level].whole > 0)
            result.levels[level].buried = tally.burials[level].buried / tally.burials[level].whole;

    if (!request.surface.empty() && !footprints.empty() && result.least_clearance == infinity &&
        tally.exempt.empty())
        fail(
            "{}: no part of it lies over {}, so there is nothing to measure; check its coordinates and "
            "--axes",
            request.surface.string(), request.baked.string());

    std::stable_sort(result.failures.begin(), result.failures.end(), [](const auto& a, const auto& b) {
        return std::tie(a.clearance, a.at) < std::tie(b.clearance, b.at);
    });
    for (const auto& [key, clearance] : tally.exempt)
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
