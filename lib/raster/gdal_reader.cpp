#include "pathground/raster/gdal_reader.h"

#include <mutex>

#include "pathground/core/error.h"
#include "pathground/core/files.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/gis/gdal.h"
#include "pathground/raster/tiff_reader.h"

namespace pathground {
namespace {

GDALDatasetUniquePtr open_raster(const Path& path, const GdalScope& gdal) {
    std::vector<const char*> drivers{"AAIGrid", "SRTMHGT", "ENVI", "EHdr"};
    const auto format = format_of(path);
    if (format == Format::geotiff || format == Format::png)
        drivers = {format == Format::png ? "PNG" : "GTiff"};
    if (!format) drivers.push_back("GTiff");
    auto dataset = open_dataset(path, GDAL_OF_RASTER, drivers,
                                {".aux.xml", ".hdr", ".prj", ".tfw", ".pgw", ".blw", ".wld"});
    if (!dataset || gdal.failed() || dataset->GetRasterCount() == 0)
        fail(
            "it cannot be read as a heightmap ({}); if it is cut short or damaged, export it again, and if "
            "it is of "
            "another format, convert it to GeoTIFF",
            gdal.reason());
    return dataset;
}

SampleType sample_type_of(GDALRasterBand& band) {
    const char* pixel_type =
        band.GetRasterDataType() == GDT_Byte && GDAL_VERSION_NUM < GDAL_COMPUTE_VERSION(3, 7, 0)
            ? band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE")
            : nullptr;
    if (pixel_type != nullptr && EQUAL(pixel_type, "SIGNEDBYTE")) return SampleType::int8;
    for (auto i = 0; i <= static_cast<int>(SampleType::float64); ++i)
        if (gdal_type(static_cast<SampleType>(i)) == band.GetRasterDataType())
            return static_cast<SampleType>(i);
    const std::string name = GDALGetDataTypeName(band.GetRasterDataType());
    if (name != "Float16")
        fail("its samples are {}, and no heights; convert it with gdal_translate -ot Float32", name);
    return SampleType::float32;
}

/// Statistics go stale with the first changed texel.
std::vector<std::string> lasting_metadata(CSLConstList items) {
    std::vector<std::string> kept;
    for (; items != nullptr && *items != nullptr; ++items) {
        const std::string_view item = *items;
        if (!item.starts_with("STATISTICS_") && !item.starts_with("TIFFTAG_MINSAMPLE") &&
            !item.starts_with("TIFFTAG_MAXSAMPLE") && !item.starts_with(bake_key))
            kept.emplace_back(item);
    }
    return kept;
}

std::optional<Placement> placement_of(GDALDataset& dataset, const Path& path) {
    std::array<double, 6> t{};
    if (GDALGetGeoTransform(&dataset, t.data()) != CE_None || t == std::array<double, 6>{0, 1, 0, 0, 0, 1}) {
        if (dataset.GetGCPCount() > 0)
            fail("it is placed by control points, and not on a grid; resample it with gdalwarp");
        return std::nullopt;
    }
    const Affine corner{{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
    Placement placement{
        {corner({0.5, 0.5}), corner.x_axis, corner.y_axis}, to_wkt(dataset.GetSpatialRef()), corner.origin};
    // GDAL passes over a .prj that it cannot read, such as one with a byte order mark or in upper case.
    for (const char* suffix : {".prj", ".PRJ"})
        if (const Path prj = Path(path).replace_extension(suffix);
            placement.crs.empty() && format_of(path) == Format::read_only && std::filesystem::exists(prj)) {
            OGRSpatialReference crs;
            if (crs.importFromWkt(std::string(trimmed(read_text(prj))).c_str()) != OGRERR_NONE)
                fail("{} holds no CRS that can be read; export it again, or remove it",
                     prj.filename().string());
            placement.crs = to_wkt(&crs);
        }
    return placement;
}

/// GDAL reads a word that is no number as 0, and so too the last number of a text grid that is cut before it.
void require_whole_text(const Path& path, const FileFacts& facts) {
    const File file = File::read(path);
    const auto decimals = [](std::string_view word) {
        return word.size() - std::min(word.find_first_of(".,"), word.size());
    };
    size_t numbers = 0, keys = 0, most_decimals = 0;
    std::string word;
    const auto end_word = [&] {
        if (word.empty()) return;
        const bool is_number = word.find_first_not_of("0123456789+-.,eE") == std::string::npos ||
                               folded(word).ends_with("nan") || folded(word).ends_with("inf") ||
                               folded(word) == "null";
        if (!is_number && numbers != keys)
            fail("{} is among its heights, and is no number; correct it", in_quotes(word));
        if (numbers >= keys && is_number) most_decimals = std::max(most_decimals, decimals(word));
        ++(is_number ? numbers : keys);
        word.clear();
    };
    for (uint64_t offset = 0, size = file.size(); offset < size; offset += 1U << 20U)
        for (const std::byte byte : file.read_at(offset, std::min<uint64_t>(size - offset, 1U << 20U))) {
            if (byte <= std::byte{' '}) end_word();
            if (byte > std::byte{' '}) word += static_cast<char>(byte);
        }
    const bool may_be_cut = !word.empty() && decimals(word) < std::max<size_t>(most_decimals, 2);
    end_word();
    if (numbers != keys + facts.blocks().whole.size())
        fail("its heights are not the {} x {} that its header calls for; if it is cut short, export it again",
             facts.cols, facts.rows);
    if (may_be_cut)
        fail(
            "it stops in or right after a number, so it may be cut short; if it is whole, end it with a line "
            "break");
}

/// GDAL reads what is missing from an ENVI file as zeros.
void require_whole_envi(const Path& path, GDALDataset& dataset, const FileFacts& file) {
    const char* offset = dataset.GetMetadataItem("header_offset", "ENVI");
    const double needed = parse_number(offset != nullptr ? offset : "0").value_or(0) +
                          static_cast<double>(file.blocks().whole.size() * file.texel_size());
    if (static_cast<double>(std::filesystem::file_size(path)) < needed)
        fail("it is cut short: its header calls for {:.0f} bytes; export it again", needed);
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
        const int bands = dataset->GetRasterCount();
        Samples samples(chunk, file_.texel_size() * static_cast<size_t>(bands));
        const auto texel = static_cast<GSpacing>(samples.texel_size);
        const int stride =
            file_.format == Format::read_only || chunks_.count() == 1 ? block_side : chunk.height;
        for (int row = chunk.row; row < chunk.end_row(); row += stride) {
            const int rows = std::min(stride, chunk.end_row() - row);
            if (GDALDatasetRasterIOEx(dataset.get(), GF_Read, chunk.col, row, chunk.width, rows,
                                      samples.at(chunk.col, row), chunk.width, rows, gdal_type(file_.type),
                                      bands, nullptr, texel, texel * chunk.width, texel / bands,
                                      nullptr) != CE_None ||
                gdal.failed())
                fail("it is cut short or damaged ({}); export it again", gdal.reason());
            // Pieces are cached by the caller, so GDAL's cache would only be a second copy.
            for (int band = 1; band <= bands; ++band) dataset->GetRasterBand(band)->FlushCache();
        }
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
                fail(
                    "it has colour or transparency, which a bake would lose; save the heights alone, as "
                    "16-bit grey");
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

std::array<double, 6> geotransform_of(const Placement& placement) {
    const Affine& grid = placement.texel_to_map;
    const Vec2 corner = placement.corner.value_or(grid({-0.5, -0.5}));
    return {corner.x, grid.x_axis.x, grid.y_axis.x, corner.y, grid.x_axis.y, grid.y_axis.y};
}

FileFacts gdal_facts(const Path& path) {
    const GdalScope gdal;
    const auto dataset = open_raster(path, gdal);
    const std::string driver = dataset->GetDriverName();
    GDALRasterBand& band = *dataset->GetRasterBand(1);
    FileFacts file{driver == "GTiff" ? Format::geotiff
                   : driver == "PNG" ? Format::png
                                     : Format::read_only,
                   dataset->GetRasterXSize(), dataset->GetRasterYSize(), sample_type_of(band)};
    if (file.format != Format::png &&
        (dataset->GetRasterCount() > 1 || band.GetMaskFlags() == GMF_PER_DATASET ||
         dataset->GetMetadata("SUBDATASETS") != nullptr))
        fail(
            "it has a mask, or more bands or pages than its heights, which a bake would lose; take the "
            "heights alone, "
            "with "
            "gdal_translate -b 1 -mask none");
    if (file.format == Format::png &&
        (band.GetColorTable() != nullptr || band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE") != nullptr))
        fail("it is a picture with a palette, or with under 8 bits; save the heights as 16-bit grey");
    if (driver == "AAIGrid") require_whole_text(path, file);
    if (driver == "ENVI") require_whole_envi(path, *dataset, file);
    if (file.format == Format::geotiff) file.tiff = tiff_layout(path, file.type);

    int has_no_data = 0;
    const double no_data =
        file.type == SampleType::int64    ? static_cast<double>(band.GetNoDataValueAsInt64(&has_no_data))
        : file.type == SampleType::uint64 ? static_cast<double>(band.GetNoDataValueAsUInt64(&has_no_data))
                                          : band.GetNoDataValue(&has_no_data);
    if (has_no_data != 0) file.no_data = no_data;
    file.scale = band.GetScale();
    file.offset = band.GetOffset();
    file.unit = band.GetUnitType();
    file.bands = {band.GetDescription()};
    file.placement = placement_of(*dataset, path);
    file.metadata = lasting_metadata(dataset->GetMetadata());
    file.band_metadata = lasting_metadata(band.GetMetadata());
    if (const char* bake = dataset->GetMetadataItem(bake_key);
        bake != nullptr && file.format == Format::geotiff)
        file.bake = bake;
    return file;
}

std::shared_ptr<const Reader> open_gdal_reader(const Path& path, const FileFacts& file) {
    return std::make_shared<GdalReader>(path, file);
}

}  // namespace pathground
