#include "pathground/terrain/warp.h"

#include <gdalwarper.h>

#include "pathground/core/fail.h"
#include "pathground/gis/crs.h"

namespace pathground {
namespace {

constexpr int lattice_step = 16;

struct WarpedTile {
    const Registration* registration;
    Vec2 first_in_level, first_in_model;
};

/// GDAL counts from a raster's corner, and pathground from its first texel's centre.
int to_model(void* data, int is_to_source, int count, double* x, double* y, double* /*z*/, int* succeeded) {
    const WarpedTile& tile = *static_cast<const WarpedTile*>(data);
    const Vec2 half{0.5, 0.5};
    for (int i = 0; i < count; ++i) {
        const Vec2 p = tile.registration->in_model(Vec2{x[i], y[i]} - half + tile.first_in_level) -
                       tile.first_in_model + half;
        x[i] = p.x;
        y[i] = p.y;
        succeeded[i] = is_to_source != 0 && known(p.x) ? TRUE : FALSE;
    }
    return TRUE;
}

}  // namespace

Registration::Registration(const Frame& level, const Frame& model)
    : lattice_({0, 0, level.grid.cols / lattice_step + 2, level.grid.rows / lattice_step + 2}) {
    for (int row = 0; row < lattice_.window.height; ++row)
        for (int col = 0; col < lattice_.window.width; ++col)
            lattice_(col, row) = level.texel_to_map(Vec2{1.0 * col, 1.0 * row} * lattice_step);
    if (!reproject(level.crs, model.crs, lattice_.values)) fail_unknown_datum(model.crs, level.crs);
    wrap_longitudes(model, lattice_.values);
    for (Vec2& place : lattice_.values) place = model.texel_to_map.solve(place);
    stride_ = {level.grid.cell.x / model.grid.cell.x, level.grid.cell.y / model.grid.cell.y};
}

Vec2 Registration::in_model(Vec2 texel) const {
    const Vec2 p = texel * (1.0 / lattice_step);
    const int col = std::clamp(floor_int(p.x), 0, lattice_.window.width - 2),
              row = std::clamp(floor_int(p.y), 0, lattice_.window.height - 2);
    const auto along = [&](int r) { return mix(lattice_(col, r), lattice_(col + 1, r), p.x - col); };
    return mix(along(row), along(row + 1), p.y - row);
}

Window Registration::under(const Window& window) const {
    Box box;
    for (int row = window.row; row < window.end_row() + lattice_step; row += lattice_step)
        for (int col = window.col; col < window.end_col() + lattice_step; col += lattice_step) {
            const Vec2 p =
                in_model({1.0 * std::min(col, window.end_col()), 1.0 * std::min(row, window.end_row())});
            if (length(p) < 1e8) box.add(p);
        }
    if (box.empty()) return {};
    const int col = floor_int(box.low.x), row = floor_int(box.low.y);
    return {col, row, ceil_int(box.high.x) - col + 1, ceil_int(box.high.y) - row + 1};
}

GDALDatasetUniquePtr dataset_over(const Tile<float>& heights) {
    GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
        "", heights.window.width, heights.window.height, 0, GDT_Float32, nullptr));
    CPLStringList options;
    options.SetNameValue("DATAPOINTER", fmt::format("{}", fmt::ptr(heights.values.data())).c_str());
    if (!dataset || dataset->AddBand(GDT_Float32, options.List()) != CE_None) throw std::bad_alloc();
    return dataset;
}

int kernel_margin(const Registration& registration) {
    return ceil_int(2 * std::max({registration.stride().x, registration.stride().y, 1.0})) + 2;
}

Tile<float> warp(const Tile<float>& model, const Registration& registration, const Window& window) {
    Tile<float> result(window, static_cast<float>(unknown));
    const Window part = overlap(registration.under(window).grown(kernel_margin(registration)), model.window);
    if (part.empty()) return result;

    const GdalScope gdal;
    const GDALDatasetUniquePtr source = dataset_over(model);
    WarpedTile tile{&registration,
                    {1.0 * window.col, 1.0 * window.row},
                    {1.0 * model.window.col, 1.0 * model.window.row}};
    const std::unique_ptr<GDALWarpOptions, void (*)(GDALWarpOptions*)> options(GDALCreateWarpOptions(),
                                                                               GDALDestroyWarpOptions);
    options->hSrcDS = source.get();
    GDALWarpInitDefaultBandMapping(options.get(), 1);
    options->eWorkingDataType = GDT_Float32;
    options->eResampleAlg = is_magnified(registration) ? GRA_CubicSpline : GRA_Cubic;
    options->pfnTransformer = to_model;
    options->pTransformerArg = &tile;
    // Else each tile would guess its own, and their borders would show.
    for (const auto& [key, stride] :
         {std::pair{"XSCALE", registration.stride().x}, {"YSCALE", registration.stride().y}})
        options->papszWarpOptions =
            CSLSetNameValue(options->papszWarpOptions, key, fmt::format("{}", 1 / stride).c_str());
    GDALWarpOperation operation;
    if (operation.Initialize(options.get()) != CE_None ||
        operation.WarpRegionToBuffer(0, 0, window.width, window.height, result.values.data(), GDT_Float32,
                                     part.col - model.window.col, part.row - model.window.row, part.width,
                                     part.height) != CE_None)
        fail("the ground could not be resampled ({})", gdal.reason());
    return result;
}

}  // namespace pathground
