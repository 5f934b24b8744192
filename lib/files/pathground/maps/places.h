#pragma once

#include <map>

#include "pathground/maps/world.h"

/// Reading a world at scattered places.
namespace pathground {

/// The places in each block, as indices, by block. Places off every terrain are left out, unless `clamp`.
std::map<BlockId, std::vector<uint32_t>> bin_places(const World& world, std::span<const Vec2> places,
                                                    bool clamp);

/// Reads single texels, and keeps hold of the last block.
class TexelReader {
public:
    TexelReader(const World& world, Layer layer) : world_(world), layer_(layer) {}
    double operator()(int col, int row);

private:
    const World& world_;
    Layer layer_;
    Window window_;
    std::shared_ptr<const Block> block_;
};

}  // namespace pathground
