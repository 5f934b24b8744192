#pragma once

#include <functional>
#include <set>
#include <span>

#include "pathground/core/geometry.h"
#include "pathground/core/json.h"
#include "pathground/system/posix.h"

namespace pathground {

struct OsmWay {
    int64_t id = 0;
    bool is_deleted = false;
    std::vector<int64_t> nodes;
    std::vector<std::pair<std::string_view, std::string_view>> tags;
};

struct OsmSource {
    Path path;
    const Json* overpass = nullptr;  ///< Its contents, if they are JSON.
};

bool is_overpass(const Json& document);

/// Reads OpenStreetMap data from start to end. A way that carries its nodes' places, as Overpass's `out geom`
/// writes it, comes after those nodes. Either callback may be empty, which is
/// quicker.
void scan_osm(const OsmSource& source, const std::function<void(int64_t id, Vec2 place)>& on_node,
              const std::function<void(const OsmWay&)>& on_way);

/// The ways that an editor has marked for deletion, and saved with the rest.
std::set<int64_t> ways_marked_deleted(const Path& path);

}  // namespace pathground
