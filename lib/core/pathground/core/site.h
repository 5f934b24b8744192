#pragma once

#include <functional>
#include <span>

#include "pathground/core/grid.h"
#include "pathground/core/storage.h"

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

/// How high a draped surface lies over ground that it leaves unchanged.
inline double lift(const Site& site) { return site.bed + site.storage.engine_slack; }

}  // namespace pathground
