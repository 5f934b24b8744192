#include "pathground/raster/terrain_rgb.h"

#include "pathground/core/fail.h"
#include "pathground/raster/gdal_facts.h"
#include "pathground/raster/gdal_reader.h"

namespace pathground {
namespace {

class TerrainRgbReader : public Reader {
public:
    TerrainRgbReader(Path path, FileFacts file) : path_(std::move(path)), file_(std::move(file)) {}

    Tiling chunks() const override { return chunks_for(file_, file_.cols, file_.rows); }

    Samples read(const Window& chunk) const override {
        const GdalScope gdal;
        const auto dataset = open_raster(path_, gdal);
        const GDALColorTable* palette = dataset->GetRasterBand(1)->GetColorTable();
        // Each texel's four bytes hold its colour, and then in their place its height.
        Samples samples(chunk, sizeof(float));
        std::fill(samples.bytes.begin(), samples.bytes.end(), std::byte{255});
        if (GDALDatasetRasterIOEx(dataset.get(), GF_Read, chunk.col, chunk.row, chunk.width, chunk.height,
                                  samples.bytes.data(), chunk.width, chunk.height, GDT_Byte,
                                  dataset->GetRasterCount(), nullptr, 4, GSpacing{4} * chunk.width, 1,
                                  nullptr) != CE_None ||
            gdal.failed())
            fail("it is cut short or damaged ({}); download it again", gdal.reason());
        for (size_t i = 0; i < chunk.size(); ++i) {
            const auto bytes = load<std::array<uint8_t, 4>>(samples.bytes.data(), i);
            const GDALColorEntry own{bytes[0], bytes[1], bytes[2], bytes[3]};
            const GDALColorEntry* color = palette != nullptr ? palette->GetColorEntry(bytes[0]) : &own;
            store(samples.bytes.data(), i, static_cast<float>(height_of(color)));
        }
        return samples;
    }

private:
    double height_of(const GDALColorEntry* color) const {
        if (color == nullptr || color->c4 == 0) return unknown;
        const double number = color->c1 * 65536.0 + color->c2 * 256.0 + color->c3;
        return file_.encoding == Encoding::mapbox ? number / 10 - 10000 : number / 256 - 32768;
    }

    Path path_;
    FileFacts file_;
};

}  // namespace

FileFacts terrain_rgb_facts(const Path& path, Encoding encoding) {
    const GdalScope gdal;
    const auto dataset = open_raster(path, gdal);
    const int bands = dataset->GetRasterCount();
    const bool has_colours = bands == 3 || bands == 4 || (bands == 1 && is_palette_png(*dataset));
    if (!has_colours || dataset->GetRasterBand(1)->GetRasterDataType() != GDT_Byte)
        fail("--encoding is for pictures with three colours of 8 bits, and this is none; leave it out");
    FileFacts file{Format::read_only, dataset->GetRasterXSize(), dataset->GetRasterYSize()};
    require_decodable(file.cols, file.rows);
    file.encoding = encoding;
    file.unit = "m";
    file.placement = placement_of(*dataset, path);
    return file;
}

std::shared_ptr<const Reader> open_terrain_rgb_reader(const Path& path, const FileFacts& file) {
    return std::make_shared<TerrainRgbReader>(path, file);
}

}  // namespace pathground
