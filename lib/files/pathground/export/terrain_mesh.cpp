#include "pathground/export/terrain_mesh.h"

#include "pathground/core/parallel.h"
#include "pathground/export/palette.h"

namespace pathground {
namespace {

constexpr size_t most_samples = 1'100'000;

Heights samples_of(const BakedGround& ground, const CoarseGrid& coarse, const Window& window) {
    Heights samples(coarse.within(window), unknown);
    const Tiling parts{window, 256, 256};
    parallel_for(parts.count(), [&](size_t i) {
        paste(subsampled(ground.read(parts[i]), coarse), samples, coarse.within(parts[i]));
    });
    return samples;
}

}  // namespace

TerrainMesh terrain_mesh(const BakedGround& ground, const Window& window, const std::set<RowAndCol>& holes,
                         const Settings& settings) {
    int stride = 1;
    while (window.size() > most_samples * static_cast<size_t>(stride * stride)) stride *= 2;
    const CoarseGrid coarse{
        0, 0, (ground.grid.cols - 1) / stride + 1, (ground.grid.rows - 1) / stride + 1, stride, stride};
    const Heights samples = samples_of(ground, coarse, window);
    const Window& size = samples.window;
    HeightRange range{};
    for (const double height : samples.values) range.add({height, height});
    TerrainMesh mesh;
    if (!known(range.low)) return mesh;

    const Palette palette(settings, range.low, range.high);
    Tile<uint8_t> is_drawn(size);
    for (int row = size.row; row < size.end_row(); ++row)
        for (int col = size.col; col < size.end_col(); ++col) {
            const double height = known(samples(col, row)) ? samples(col, row) : range.low;
            mesh.surface.vertices.push_back(at_height(ground.grid.place(col * stride, row * stride), height));
            mesh.colors.push_back(palette.at(height));
            // Only single cells are covered by the portals.
            is_drawn(col, row) =
                known(samples(col, row)) && (stride > 1 || !holes.contains({row, col})) ? 1 : 0;
        }
    for (int row = size.row; row + 1 < size.end_row(); ++row)
        for (int col = size.col; col + 1 < size.end_col(); ++col) {
            const auto first = static_cast<uint32_t>(size.index(col, row)),
                       below = first + static_cast<uint32_t>(size.width);
            if ((is_drawn(col, row) & is_drawn(col + 1, row) & is_drawn(col, row + 1) &
                 is_drawn(col + 1, row + 1)) == 0)
                continue;
            mesh.surface.triangles.insert(mesh.surface.triangles.end(),
                                          {{first, first + 1, below + 1}, {first, below + 1, below}});
        }
    return mesh;
}

}  // namespace pathground
