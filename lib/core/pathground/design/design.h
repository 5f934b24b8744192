#pragma once

#include <functional>
#include <span>

#include "pathground/core/error.h"
#include "pathground/core/grid.h"
#include "pathground/core/storage.h"
#include "pathground/roads/network.h"

namespace pathground {

/// Gives the base ground's bilinear height at each place: unknown off the map and where there is no data.
using GroundSampler = std::function<std::vector<double>(std::span<const Vec2> places)>;

/// The ground that a network is designed for.
struct Site {
    Grid grid;
    Storage storage;
    double bed = 0.05;
    GroundSampler sample;
    /// If set, only the roads that can affect this area are designed. They come out as in the whole design.
    std::optional<Box> focus;
};

/// A road's solved line, in the direction that it was drawn.
struct Centerline {
    std::string id, tier;
    Role role = Role::ground;
    std::vector<Vec3> points;
    std::vector<double> widths, banks;
};

struct Design {
    std::vector<Footprint> footprints;
    std::vector<Centerline> centerlines;  ///< Only if asked for.
    std::vector<Warning> warnings;
    size_t roads = 0, junctions = 0;
    double length = 0;  ///< Metres of road on the map.
};

/// Turns lines into surfaces. Nothing depends on the order of the network's parts, or on threads.
/// It fails for an authored height that is far from the ground, or that the storage cannot hold.
Design design(const Network& network, const Site& site, bool with_centerlines = false);

}  // namespace pathground
