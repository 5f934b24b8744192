#pragma once

#include "pathground/maps/map_store.h"

namespace pathground {

/// Elevation models whose texels lie on one grid, which is that of the first.
struct ModelGroup {
    std::vector<const MapStore*> models;
    std::vector<Window> windows;

    const Frame& frame() const { return models[0]->frame(); }
};

/// Finest first.
std::vector<ModelGroup> group_by_grid(std::span<const MapStore> models);

/// From worst to best.
enum class Provenance : uint8_t { uncovered, filled, measured };

/// Part of a group, as one raster in metres.
struct Mosaic {
    Tile<float> heights;  ///< NaN where there is none.
    Tile<Provenance> provenance;
    double step = 0;  ///< Between the heights that its files can store. 0 for floats.
};

/// No data that reaches the edge of the models is ground that they do not cover. Any other is a void, to be
/// filled.
Mosaic read_mosaic(const ModelGroup& group, const Window& window);

}  // namespace pathground
