#pragma once

#include "pathground/core/samples.h"
#include "pathground/export/coverage.h"
#include "pathground/export/palette.h"
#include "pathground/roads/network.h"

/// Masks and the colour map, one window at a time.
namespace pathground {

/// Asphalt, dirt, and then any other material in use.
std::vector<std::string> materials_of(const Settings& settings, const Network& network);

/// The materials, then shoulder, cut and fill.
std::vector<std::string> mask_names(std::vector<std::string> materials);

/// One tile for each of the mask names. They sum to at most 255, so they serve as a splat map's weights: cut
/// and fill take only what the roads and shoulders leave. `cover` comes from `coverage`.
std::vector<Tile<uint8_t>> paint_masks(const Window& window, std::vector<Tile<uint8_t>> cover,
                                       const Heights& base, const Heights& baked);

/// RGB. No data is black.
Samples paint_colors(const Window& window, const Heights& heights, const Palette& palette,
                     const std::vector<Tile<uint8_t>>& cover, const std::vector<Color>& material_colors);

/// Tiles of one window, as the bands of a picture.
Samples interleaved(std::span<const Tile<uint8_t>> bands);

}  // namespace pathground
