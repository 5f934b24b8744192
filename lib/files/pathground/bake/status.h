#pragma once

#include <functional>

#include "pathground/maps/terrain.h"

namespace pathground {

struct StatusRequest {
    Path baked;
    std::vector<Path> roads;  ///< Empty: the roads are not compared.
    OpenOptions open;
    /// These change what the bake remembered into what is wanted now. Either may be empty.
    std::function<void(Settings&)> adjust_settings;
    std::function<void(RoadOptions&)> adjust_road_options;
};

struct Status {
    struct Ground {
        std::string terrain;
        Window window;  ///< In the terrain's texels.
        Box area;       ///< In plan.
    };
    struct Road {
        std::string id;
        const char* change;  ///< "added", "removed" or "changed".
        Vec2 at;
    };

    Frame frame;
    std::vector<Ground> ground;
    std::vector<Road> roads;
    std::vector<std::string> settings;  ///< Such as "tiers.road.width".
    std::vector<Path> inputs;           ///< Every file that was read.

    bool is_stale() const { return !ground.empty() || !roads.empty() || !settings.empty(); }
};

/// What has changed since a map, or a folder of maps, was baked.
Status status(const StatusRequest& request);

}  // namespace pathground
