#pragma once

#include <map>

#include "pathground/bake/destination.h"

namespace pathground {

/// Gives the design its base heights, and keeps them for the restore file. Where the last bake asked for the
/// same places on the same ground, its answers are used, and the block need not be decoded.
class Sampler {
public:
    Sampler(const World& world, const std::vector<Destination>& destinations)
        : world_(world), destinations_(destinations) {}

    std::vector<double> operator()(std::span<const Vec2> places);
    std::vector<Soundings> soundings_in(BlockId id) const;

private:
    Soundings sound(BlockId id, const std::vector<Vec2>& places) const;

    const World& world_;
    const std::vector<Destination>& destinations_;
    std::map<BlockId, std::vector<Soundings>> taken_;
};

}  // namespace pathground
