#pragma once

#include "pathground/core/frame.h"
#include "pathground/gis/gdal.h"

namespace pathground {

/// Where the texels of a level lie among those of a model. It is exact on a lattice, and linear between.
class Registration {
public:
    /// It fails if PROJ knows no shift between their datums.
    Registration(const Frame& level, const Frame& model);

    /// Both are fractional columns and rows. Unknown where the model's CRS has no place for it.
    Vec2 in_model(Vec2 texel) const;
    /// The model's texels under a window of the level.
    Window under(const Window& window) const;
    /// The model's texels in one step of the level, along the model's columns and rows.
    Vec2 stride() const { return stride_; }

private:
    Tile<Vec2> lattice_;
    Vec2 stride_;
};

/// A dataset whose one band is the tile's own memory. It needs a GdalScope.
GDALDatasetUniquePtr dataset_over(const Tile<float>& heights);

/// Whether the model is the coarser, so that it is taken through a cubic B-spline, which leaves no creases.
/// Else it is filtered by cubic convolution.
inline bool is_magnified(const Registration& registration) {
    return std::max(registration.stride().x, registration.stride().y) < 0.75;
}

/// The model's texels that the kernel reaches, past those under a window.
int kernel_margin(const Registration& registration);

/// A window of the level, through GDAL's warper. NaN where the model does not reach.
Tile<float> warp(const Tile<float>& model, const Registration& registration, const Window& window);

}  // namespace pathground
