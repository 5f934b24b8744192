#include "pathground/terrain/repair.h"

#include <numeric>

#include <gdal_alg.h>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/terrain/warp.h"

namespace pathground {
namespace {

/// Calls `visit(col, row)` for each texel that has all its neighbours. Rows run at once.
template <class Visit>
void each_inner_texel(const Window& window, const Visit& visit) {
    const Window inner = window.grown(-1);
    parallel_for(inner.empty() ? 0 : static_cast<size_t>(inner.height), [&](size_t i) {
        for (int col = inner.col; col < inner.end_col(); ++col) visit(col, inner.row + static_cast<int>(i));
    });
}

float mean_of_neighbours(const Tile<float>& heights, int col, int row) {
    return (heights(col - 1, row) + heights(col + 1, row) + heights(col, row - 1) + heights(col, row + 1)) /
           4;
}

/// Each pair of opposite neighbours foretells a texel's height. A spike misses all four by much more than
/// they differ, where a ridge or a cliff agrees with one of them, and a peak misses by less than a cell.
bool is_spike(const Tile<float>& heights, int col, int row, float least) {
    float low = std::numeric_limits<float>::max(), high = -low;
    for (const auto& [c, r] : {std::array{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
        const float miss = heights(col, row) - (heights(col - c, row - r) + heights(col + c, row + r)) / 2;
        if (!(std::abs(miss) > least)) return false;
        low = std::min(low, miss);
        high = std::max(high, miss);
    }
    return std::min(std::abs(low), std::abs(high)) > 4 * (high - low);
}

/// Eases what was filled toward the smoothest surface that meets the void's rim.
void relax_fills(Mosaic& mosaic) {
    constexpr float overshoot = 1.8F;
    constexpr size_t most_sweeps = 300, most_work = 100'000'000;
    const Window inner = mosaic.heights.window.grown(-1);
    std::vector<std::array<int, 2>> filled;
    for (int row = inner.row; row < inner.end_row(); ++row)
        for (int col = inner.col; col < inner.end_col(); ++col)
            if (mosaic.provenance(col, row) == Provenance::filled) filled.push_back({col, row});
    for (size_t sweep = 0; sweep < most_sweeps && sweep * filled.size() < most_work; ++sweep)
        for (const auto& [col, row] : filled)
            if (const float mean = mean_of_neighbours(mosaic.heights, col, row); std::isfinite(mean))
                mosaic.heights(col, row) += overshoot * (mean - mosaic.heights(col, row));
}

}  // namespace

uint64_t remove_spikes(Mosaic& mosaic, double cell) {
    const auto least = static_cast<float>(std::max(1.5 * cell, 3.0));
    const Window& window = mosaic.heights.window;
    std::vector<std::vector<int>> found(static_cast<size_t>(window.height));
    each_inner_texel(window, [&](int col, int row) {
        if (is_spike(mosaic.heights, col, row, least))
            found[static_cast<size_t>(row - window.row)].push_back(col);
    });
    uint64_t count = 0;
    for (int row = window.row; row < window.end_row(); ++row)
        for (const int col : found[static_cast<size_t>(row - window.row)]) {
            mosaic.heights(col, row) = mean_of_neighbours(mosaic.heights, col, row);
            ++count;
        }
    return count;
}

void fill_voids(Mosaic& mosaic) {
    std::vector<float>& heights = mosaic.heights.values;
    if (std::none_of(heights.begin(), heights.end(), [](float height) { return std::isnan(height); })) return;
    const GdalScope gdal;
    const GDALDatasetUniquePtr dataset = dataset_over(mosaic.heights);
    dataset->GetRasterBand(1)->SetNoDataValue(unknown);
    CPLStringList options;
    options.SetNameValue("TEMP_FILE_DRIVER", "MEM");
    if (GDALFillNodata(dataset->GetRasterBand(1), nullptr, furthest_fill, 0, 0, options.List(), nullptr,
                       nullptr) != CE_None)
        fail("the voids could not be filled ({})", gdal.reason());
    dataset->FlushCache();
    relax_fills(mosaic);
}

void smooth_terraces(Mosaic& mosaic) {
    constexpr double least_terrace = 0.2;
    constexpr int sweeps = 24;
    if (mosaic.step < least_terrace) return;
    const auto slack = static_cast<float>(mosaic.step / 2);
    const Tile<float> rounded = mosaic.heights;
    Tile<float> next = rounded;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        each_inner_texel(rounded.window, [&](int col, int row) {
            const float eased =
                (mosaic.heights(col, row) + 2 * mean_of_neighbours(mosaic.heights, col, row)) / 3;
            if (std::isfinite(eased))
                next(col, row) = std::clamp(eased, rounded(col, row) - slack, rounded(col, row) + slack);
        });
        std::swap(next, mosaic.heights);
    }
}

void sharpen_for_spline(Tile<float>& heights) {
    const Tile<float> given = heights;
    each_inner_texel(given.window, [&](int col, int row) {
        if (const float mean = mean_of_neighbours(given, col, row); std::isfinite(mean))
            heights(col, row) += (given(col, row) - mean) * 2 / 3;
    });
}

}  // namespace pathground
