#include "pathground/bake/status.h"

#include <map>
#include <set>

#include "pathground/bake/maps.h"
#include "pathground/roads/config.h"
#include "pathground/readers/read.h"
#include "pathground/maps/audit.h"

namespace pathground {
namespace {

bool has_moved(const World& world, const Terrain& terrain) {
    const Manifest& manifest = terrain.record->manifest;
    const auto is_off = [&](int col, int row) {
        const Vec2 texel{1.0 * col, 1.0 * row},
            then = texel + Vec2{1.0 * manifest.window.col, 1.0 * manifest.window.row};
        return distance(manifest.frame.texel_to_map.solve(terrain.info.placement.texel_to_map(texel)), then) >
               1e-3;
    };
    const Storage &now = world.storage, &then = manifest.storage;
    return is_off(0, 0) || is_off(terrain.window.width, terrain.window.height) || is_rescaled(now, then) ||
           std::abs(now.offset - then.offset) > 1e-6;
}

void compare_ground(const World& world, Status& status) {
    for (const Terrain& terrain : world.terrains) {
        const auto add = [&](const Window& window) {
            status.ground.push_back({terrain.name(), window.moved(-terrain.window.col, -terrain.window.row),
                                     world.frame.grid.box(window)});
        };
        if (!terrain.record || has_moved(world, terrain))
            add(terrain.window);
        else
            for (size_t block = 0; block < terrain.intact.size(); ++block)
                if (!is_as_baked(terrain, block, world.reader())) add(terrain.blocks()[block]);
    }
}

void compare_settings(const Settings& baked, const Settings& wanted, std::set<std::string>& keys) {
    for (const Json& step : Json::diff(Json::parse(config_text(baked)), Json::parse(config_text(wanted)))) {
        std::string key = step["path"].get<std::string>().substr(1);
        std::replace(key.begin(), key.end(), '/', '.');
        keys.insert(std::move(key));
    }
}

using Changes = std::map<std::pair<uint64_t, std::string>, Vec2>;

void add_missing(const std::vector<PartDigest>& from, const std::vector<PartDigest>& others, Vec2 shift,
                 Changes& changes) {
    std::vector<PartDigest> missing;
    std::set_difference(from.begin(), from.end(), others.begin(), others.end(), std::back_inserter(missing),
                        [](const PartDigest& a, const PartDigest& b) { return a.hash < b.hash; });
    for (const PartDigest& part : missing) changes[{part.hash, part.id}] = part.at + shift;
}

/// The roads are read with the bake's own settings, so that only what changed in them shows.
void compare_roads(const StatusRequest& request, const World& world, const Manifest& manifest,
                   Status& status) {
    RoadOptions options = manifest.road_options;
    if (request.adjust_road_options) request.adjust_road_options(options);
    const Grid& grid = manifest.frame.grid;
    const auto parts =
        digest(read_roads(load_roads(request.roads, options), manifest.frame, manifest.settings, options),
               grid.cell);
    Changes added, removed;
    for (const Terrain& terrain : world.terrains) {
        if (!terrain.record) continue;
        const Manifest& own = terrain.record->manifest;
        const std::vector<PartDigest> now = parts_reaching(parts, grid, own.window);
        add_missing(now, own.parts, world.shift_of(terrain), added);
        add_missing(own.parts, now, world.shift_of(terrain), removed);
    }
    std::set<std::string> gone, come;
    for (const auto& change : removed) gone.insert(change.first.second);
    for (const auto& [key, at] : added) {
        come.insert(key.second);
        status.roads.push_back({key.second, gone.contains(key.second) ? "changed" : "added", at});
    }
    for (const auto& [key, at] : removed)
        if (!come.contains(key.second)) status.roads.push_back({key.second, "removed", at});
    std::stable_sort(status.roads.begin(), status.roads.end(),
                     [](const auto& a, const auto& b) { return a.id < b.id; });
}

}  // namespace

Status status(const StatusRequest& request) {
    settle(request.baked);
    World world(request.baked, request.open);
    const Manifest& manifest = world.require_bake();
    world.audit_all(std::nullopt);
    Status result{world.frame};
    compare_ground(world, result);

    Settings wanted = manifest.settings;
    if (request.adjust_settings) request.adjust_settings(wanted);
    std::set<std::string> keys;
    for (const Terrain& terrain : world.terrains)
        if (terrain.record) compare_settings(terrain.record->manifest.settings, wanted, keys);
    result.settings.assign(keys.begin(), keys.end());

    if (!request.roads.empty()) compare_roads(request, world, manifest, result);
    world.require_all_unchanged();
    result.inputs = world.files();
    result.inputs.insert(result.inputs.end(), request.roads.begin(), request.roads.end());
    return result;
}

}  // namespace pathground
