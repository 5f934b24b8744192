#pragma once

#include <functional>
#include <set>
#include <span>

#include "pathground/core/geometry.h"
#include "pathground/system/posix.h"

namespace pathground {

struct OsmWay {
    int64_t id = 0;
    bool is_deleted = false;
    std::vector<int64_t> nodes;
    std::vector<std::pair<std::string_view, std::string_view>> tags;
};

/// Reads an OpenStreetMap file, XML or PBF, from start to end. Either callback may be empty, which is
/// quicker.
void scan_osm(const Path& path, const std::function<void(int64_t id, Vec2 place)>& on_node,
              const std::function<void(const OsmWay&)>& on_way);

/// The ways that an editor has marked for deletion, and saved with the rest.
std::set<int64_t> ways_marked_deleted(const Path& path);

}  // namespace pathground
