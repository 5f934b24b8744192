#pragma once

#include "pathground/alignment/layout.h"
#include "support/networks.h"

namespace pathground::test {

/// A network and a ground, for running the stages of a design one at a time. What they make points into it.
struct Stages {
    Stages(std::string_view json, const Surface& surface, const Grid& grid = {201, 201, {2, 2}})
        : network(network_from(json)), base(make_ground(grid, surface)), site(site_on(grid, base)) {}

    Graph graph() { return build_graph(network, site, warnings); }
    Layout layout() { return lay_out(graph(), make_platforms(network, site.grid), site.grid); }

    Network network;
    Heights base;
    Site site;
    std::vector<Warning> warnings;
};

inline double level_ground(Vec2 /*place*/) { return 50; }

}  // namespace pathground::test
