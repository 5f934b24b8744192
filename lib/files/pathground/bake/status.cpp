#include "pathground/bake/advice.h"
#include "pathground/bake/plan.h"
#include "pathground/core/fail.h"
#include "pathground/core/json.h"
#include "pathground/core/version.h"
#include "pathground/readers/read.h"
#include "pathground/roads/config.h"
#include "pathground/system/transaction.h"

namespace pathground {

namespace {

bool has_moved(const MapFile& map) {
    const Manifest& manifest = map.history->manifest;
    const auto is_off = [&](int col, int row) {
        const Vec2 texel{1.0 * col, 1.0 * row},
            then = texel + Vec2{1.0 * manifest.window.col, 1.0 * manifest.window.row};
        return distance(manifest.frame.texel_to_map.solve(map.info.placement.texel_to_map(texel)), then) >
               1e-3;
    };
    const Storage &now = map.info.storage, &then = manifest.storage;
    return is_off(0, 0) || is_off(map.window.width, map.window.height) || is_rescaled(now, then) ||
           std::abs(now.offset - then.offset) > 1e-6 || now.no_data != then.no_data ||
           now.engine_slack > then.engine_slack;
}

std::vector<Status::Ground> changed_ground(const MapStore& maps) {
    const Audit audit(maps);
    std::vector<Status::Ground> changed;
    const auto add = [&](const MapFile& map, const Window& window) {
        changed.push_back(
            {map.name(), window.moved(-map.window.col, -map.window.row), maps.frame().grid.box(window)});
    };
    const std::vector<BlockId> edited = audit.edited();
    auto next = edited.begin();
    for (size_t id = 0; id < maps.maps().size(); ++id) {
        const MapFile& map = maps.maps()[id];
        const bool is_all_new = !map.history || has_moved(map);
        if (is_all_new) add(map, map.window);
        for (; next != edited.end() && next->terrain == id; ++next)
            if (!is_all_new && !audit.is_as_baked(*next)) add(map, maps.window_of(*next));
    }
    return changed;
}

std::vector<std::string> changed_settings(const MapStore& maps, const Settings& wanted) {
    const std::string text = config_text(wanted);
    std::set<std::string> keys, compared{text};
    for (const MapFile& map : maps.maps()) {
        if (!map.history) continue;
        const Manifest& manifest = map.history->manifest;
        if (manifest.revision != revision) keys.insert("revision");
        if (!compared.insert(manifest.settings).second) continue;
        for (const Json& step :
             Json::diff(Json::parse(config_text(settings_of(manifest))), Json::parse(text))) {
            std::string key = step["path"].get<std::string>().substr(1);
            std::replace(key.begin(), key.end(), '/', '.');
            keys.insert(std::move(key));
        }
    }
    return {keys.begin(), keys.end()};
}

/// The parts of `from` that `others` lacks, by hash and name.
std::vector<PartDigest> missing_from(const std::vector<PartDigest>& others,
                                     const std::vector<PartDigest>& from) {
    std::vector<PartDigest> missing;
    std::set_difference(from.begin(), from.end(), others.begin(), others.end(), std::back_inserter(missing),
                        [](const PartDigest& a, const PartDigest& b) { return a.hash < b.hash; });
    return missing;
}

/// The roads are read with the bake's own settings, so that only what changed in them shows.
std::vector<Status::Road> changed_roads(const std::vector<Path>& roads, const MapStore& maps,
                                        const RoadOptions& options) {
    const Manifest& manifest = maps.require_bake().manifest;
    // A tile that is opened alone was baked in the frame of its whole ground.
    Frame frame = manifest.frame;
    frame.axes = maps.frame().axes;
    frame.is_georeferenced = maps.frame().is_georeferenced;
    const auto parts = digest(
        read_roads(load_roads(roads), frame, settings_of(manifest), options,
                   engine_of(parse_interpretation(manifest.map_flags.empty() ? "{}" : manifest.map_flags))),
        frame.grid.cell);

    std::map<std::pair<uint64_t, std::string>, Vec2> added, removed;
    for (size_t id = 0; id < maps.maps().size(); ++id) {
        if (!maps.maps()[id].history) continue;
        const Manifest& own = maps.maps()[id].history->manifest;
        const std::vector<PartDigest> now = parts_reaching(parts, frame.grid.box(own.window));
        for (const PartDigest& part : missing_from(own.parts, now))
            added[{part.hash, part.id}] = from_history(maps, id, part.at);
        for (const PartDigest& part : missing_from(now, own.parts))
            removed[{part.hash, part.id}] = from_history(maps, id, part.at);
    }

    std::vector<Status::Road> changed;
    std::set<std::string> gone, come;
    for (const auto& change : removed) gone.insert(change.first.second);
    for (const auto& [key, at] : added) {
        come.insert(key.second);
        changed.push_back({key.second, gone.contains(key.second) ? "changed" : "added", at});
    }
    for (const auto& [key, at] : removed)
        if (!come.contains(key.second)) changed.push_back({key.second, "removed", at});
    std::stable_sort(changed.begin(), changed.end(),
                     [](const auto& a, const auto& b) { return a.id < b.id; });
    return changed;
}

Status find_status(const StatusRequest& request) {
    recover(request.baked);
    const MapStore maps = open_maps(request.baked, request.open);
    const Recipe wanted = recipe_of(maps.require_bake().manifest, request.overrides);

    Status result{.frame = maps.frame(),
                  .ground = changed_ground(maps),
                  .settings = changed_settings(maps, wanted.settings),
                  .damaged = maps.damaged(),
                  .inputs = maps.files()};
    if (!request.roads.empty()) result.roads = changed_roads(request.roads, maps, wanted.road_options);
    maps.require_all_unchanged();
    result.inputs.insert(result.inputs.end(), request.roads.begin(), request.roads.end());
    return result;
}

}  // namespace

Status status(const StatusRequest& request) {
    return advised([&] { return find_status(request); });
}

}  // namespace pathground
