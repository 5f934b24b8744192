#include "pathground/raster/gdal_reader.h"

#include <mutex>

#include "pathground/core/fail.h"
#include "pathground/raster/tiff_reader.h"

namespace pathground {
namespace {

[[noreturn]] void fail_coloured() {
    fail(
        "it has colour or transparency, which a bake would lose; save the heights alone, as 16-bit grey, or "
        "if its colours encode heights, pass --encoding");
}

/// Paint programs and optimisers save a grey picture as indices into a palette.
void look_up_greys(const GDALColorTable& palette, Samples& samples) {
    for (std::byte& sample : samples.bytes) {
        const GDALColorEntry* color = palette.GetColorEntry(static_cast<int>(sample));
        if (color == nullptr || color->c1 != color->c2 || color->c1 != color->c3 || color->c4 != 255)
            fail_coloured();
        sample = static_cast<std::byte>(color->c1);
    }
}

class GdalReader : public Reader {
public:
    GdalReader(Path path, FileFacts file) : path_(std::move(path)), file_(std::move(file)) {
        const GdalScope gdal;
        GDALDataset& dataset = *idle_.emplace_back(open_raster(path_, gdal));
        int width = 0, height = 0;
        dataset.GetRasterBand(1)->GetBlockSize(&width, &height);
        // These can only be decoded from the top, so a read from the middle would cost as much as all of it.
        const std::string driver = dataset.GetDriverName();
        const bool is_serial =
            driver == "PNG" || driver == "AAIGrid" || (driver == "GTiff" && is_one_strip(path_));
        chunks_ = is_serial ? chunks_for(file_, file_.cols, file_.rows) : chunks_for(file_, width, height);
        require_decodable(chunks_[0].width, chunks_[0].height);
    }

    Tiling chunks() const override { return chunks_; }

    Samples read(const Window& chunk) const override {
        const GdalScope gdal;
        GDALDatasetUniquePtr dataset = borrow(gdal);
        const int bands = file_.format == Format::png ? dataset->GetRasterCount() : 1;
        Samples samples(chunk, file_.texel_size() * static_cast<size_t>(bands));
        const auto texel = static_cast<GSpacing>(samples.texel_size);
        const int stride = has_prj(file_.format) || chunks_.count() == 1 ? block_side : chunk.height;
        for (int row = chunk.row; row < chunk.end_row(); row += stride) {
            const int rows = std::min(stride, chunk.end_row() - row);
            if (GDALDatasetRasterIOEx(dataset.get(), GF_Read, chunk.col, row, chunk.width, rows,
                                      samples.at(chunk.col, row), chunk.width, rows, gdal_type(file_.type),
                                      bands, nullptr, texel, texel * chunk.width, texel / bands,
                                      nullptr) != CE_None ||
                gdal.failed())
                fail("it is cut short or damaged ({}); export it again", gdal.reason());
            // Pieces are cached by the caller, so GDAL's cache would only be a second copy.
            for (GDALRasterBand* band : dataset->GetBands()) band->FlushCache();
        }
        if (is_palette_png(*dataset)) look_up_greys(*dataset->GetRasterBand(1)->GetColorTable(), samples);
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(dataset));
        return bands == 1 ? std::move(samples) : grey_of(samples, static_cast<size_t>(bands));
    }

private:
    /// A dataset serves one thread at a time.
    GDALDatasetUniquePtr borrow(const GdalScope& gdal) const {
        std::unique_lock lock(mutex_);
        if (idle_.empty()) {
            lock.unlock();
            return open_raster(path_, gdal);
        }
        GDALDatasetUniquePtr dataset = std::move(idle_.back());
        idle_.pop_back();
        return dataset;
    }

    /// Paint programs save a grey picture as RGB, or with an alpha channel.
    Samples grey_of(const Samples& picture, size_t bands) const {
        const size_t size = file_.texel_size(), colours = bands < 3 ? 1 : 3;
        Samples grey(picture.window, size);
        for (size_t i = 0; i < picture.bytes.size(); ++i) {
            const size_t texel = i / picture.texel_size, band = i / size % bands, byte = i % size;
            if (band == 0) grey.bytes[texel * size + byte] = picture.bytes[i];
            if (picture.bytes[i] != (band < colours ? grey.bytes[texel * size + byte] : std::byte{255}))
                fail_coloured();
        }
        return grey;
    }

    Path path_;
    FileFacts file_;
    Tiling chunks_;
    mutable std::mutex mutex_;
    mutable std::vector<GDALDatasetUniquePtr> idle_;
};

}  // namespace

GDALDatasetUniquePtr open_raster(const Path& path, const GdalScope& gdal) {
    std::vector<const char*> drivers{"AAIGrid", "SRTMHGT", "ENVI", "EHdr"};
    const auto format = format_of(path);
    if (format == Format::geotiff || format == Format::png)
        drivers = {format == Format::png ? "PNG" : "GTiff"};
    if (!format) drivers.push_back("GTiff");
    const std::vector<std::string> sidecars{".aux.xml", ".hdr", ".prj",  ".tfw", ".tifw", ".tiffw",
                                            ".tab",     ".pgw", ".pngw", ".blw", ".wld"};
    std::string reason;
    GDALDatasetUniquePtr dataset;
    {
        const GdalScope attempt;
        dataset = open_dataset(path, GDAL_OF_RASTER, drivers, sidecars);
        if (attempt.failed()) reason = attempt.reason();
    }
    if (!dataset && format.value_or(Format::read_only) == Format::read_only) {
        // The rarer formats of elevation models. Unlike a VRT, none is a list of other datasets.
        register_other_drivers();
        dataset = open_dataset(
            path, GDAL_OF_RASTER,
            {"HFA", "DTED", "USGSDEM", "XYZ", "BT", "HF2", "GSAG", "GSBG", "GS7BG", "GRASSASCIIGrid", "ZMap",
             "SIGDEM", "Terragen", "Leveller", "GPKG", "netCDF", "JP2OpenJPEG"},
            sidecars);
        if (dataset) reason.clear();
    }
    if (!dataset || !reason.empty() || gdal.failed() || dataset->GetRasterCount() == 0)
        fail(
            "it cannot be read as a heightmap ({}); if it is cut short or damaged, export it again, and if "
            "it is of another format, convert it to GeoTIFF. Also read are RAW, PNG, EXR, ASCII grid, SRTM, "
            "ENVI, EHdr, Erdas, DTED, USGS DEM, XYZ, BT, HF2, Surfer, GRASS ASCII, ZMap, SIGDEM, "
            "Terragen, Leveller, GeoPackage, netCDF and JPEG 2000",
            reason.empty() ? gdal.reason() : reason);
    return dataset;
}

bool is_palette_png(GDALDataset& dataset) {
    return EQUAL(dataset.GetDriverName(), "PNG") && dataset.GetRasterBand(1)->GetColorTable() != nullptr;
}

GDALDataType gdal_type(SampleType type) {
    // Before 3.7 GDAL has no Int8, and flags a Byte instead.
    const GDALDataType int8 = GDALGetDataTypeByName("Int8");
    const std::array types{GDT_Byte,    int8 == GDT_Unknown ? GDT_Byte : int8,
                           GDT_UInt16,  GDT_Int16,
                           GDT_UInt32,  GDT_Int32,
                           GDT_UInt64,  GDT_Int64,
                           GDT_Float32, GDT_Float64};
    return types[static_cast<size_t>(type)];
}

std::shared_ptr<const Reader> open_gdal_reader(const Path& path, const FileFacts& file) {
    return std::make_shared<GdalReader>(path, file);
}

}  // namespace pathground
