#include "pathground/raster/reader.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/raster/exr.h"
#include "pathground/raster/gdal_reader.h"
#include "pathground/raster/raw.h"
#include "pathground/raster/terrain_rgb.h"
#include "pathground/raster/tiff_reader.h"

namespace pathground {

std::shared_ptr<const Reader> open_reader(const Path& path, const FileFacts& file) {
    if (file.encoding) return open_terrain_rgb_reader(path, file);
    if (file.format == Format::raw) return open_raw_reader(path, file);
    if (file.format == Format::exr) return open_exr_reader(path, file);
    auto direct = file.format == Format::geotiff ? open_tiff_reader(path, file) : nullptr;
    return direct ? direct : open_gdal_reader(path, file);
}

void require_decodable(int cols, int rows) {
    if (Window{0, 0, cols, rows}.size() > limits::decoded_texels)
        fail(ErrorCode::over_limit,
             "{} x {} texels of it must be decoded at once, which is over the limit of {}; convert it to a "
             "tiled GeoTIFF, or cut it into a folder of tiles",
             cols, rows, limits::decoded_texels);
}

Tiling chunks_for(const FileFacts& file, int tile_width, int tile_height) {
    const auto at_least = [](int wanted, int step) { return (wanted + step - 1) / step * step; };
    const bool is_striped = tile_width >= file.cols;
    return {file.blocks().whole, at_least(block_side, tile_width),
            at_least(is_striped && file.cols > block_side ? 32 : block_side, tile_height)};
}

}  // namespace pathground
