#include "pathground/raster/tiff_writer.h"

#include <atomic>
#include <map>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/gis/crs.h"
#include "pathground/gis/gdal.h"
#include "pathground/raster/gdal_facts.h"
#include "pathground/raster/gdal_reader.h"
#include "pathground/raster/tiff_codec.h"
#include "pathground/raster/tiff_file.h"

namespace pathground {
namespace {

constexpr int strip_rows = 16;

CPLStringList creation_options(const FileFacts& file) {
    static const std::map<int, const char*> codecs{
        {COMPRESSION_NONE, "NONE"}, {COMPRESSION_PACKBITS, "PACKBITS"},
        {COMPRESSION_LZW, "LZW"},   {COMPRESSION_ADOBE_DEFLATE, "DEFLATE"},
        {COMPRESSION_ZSTD, "ZSTD"}, {COMPRESSION_LZMA, "LZMA"}};
    // LZW can make noise half as large again, and a classic TIFF ends at 4 GB.
    const bool is_big = file.tiff.big || file.blocks().count() * block_side * block_side * file.texel_size() *
                                                 (file.mask == Mask::alpha_band ? 2 : 1) >
                                             2'700'000'000;
    CPLStringList options;
    options.SetNameValue("SPARSE_OK", "YES");
    options.SetNameValue("COMPRESS", codecs.at(file.tiff.compression));
    options.SetNameValue("BIGTIFF", is_big ? "YES" : "NO");
    options.SetNameValue("TILED", file.tiff.tiled ? "YES" : "NO");
    options.SetNameValue("BLOCKYSIZE", std::to_string(file.tiff.tiled ? block_side : strip_rows).c_str());
    // The heights come first in the file, whole, and an alpha band is copied in after them.
    options.SetNameValue("INTERLEAVE", file.mask == Mask::alpha_band ? "BAND" : "PIXEL");
    if (file.mask == Mask::alpha_band) options.SetNameValue("ALPHA", "YES");
    options.SetNameValue("PHOTOMETRIC",
                         file.bands[0] == "red" && file.bands.size() == 3 ? "RGB" : "MINISBLACK");
    if (file.tiff.tiled) options.SetNameValue("BLOCKXSIZE", std::to_string(block_side).c_str());
    if (file.tiff.predictor != PREDICTOR_NONE)
        options.SetNameValue("PREDICTOR", std::to_string(file.tiff.predictor).c_str());
    if (file.type == SampleType::int8 && gdal_type(file.type) == GDT_Byte)
        options.SetNameValue("PIXELTYPE", "SIGNEDBYTE");
    return options;
}

CPLStringList listed(const std::vector<std::string>& items) {
    CPLStringList list;
    for (const std::string& item : items) list.AddString(item.c_str());
    return list;
}

void set_no_data(GDALRasterBand& band, SampleType type, double value) {
    // The largest 64-bit numbers come back from a double one too high.
    if (type == SampleType::int64)
        band.SetNoDataValueAsInt64(value >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(value));
    else if (type == SampleType::uint64)
        band.SetNoDataValueAsUInt64(value >= 0x1p64 ? UINT64_MAX : static_cast<uint64_t>(value));
    else
        band.SetNoDataValue(value);
}

void describe(GDALDataset& dataset, const FileFacts& file) {
    CPLStringList metadata = listed(file.metadata);
    for (const auto& [key, member] : marks)
        if (!(file.*member).empty()) metadata.SetNameValue(key, (file.*member).c_str());
    dataset.SetMetadata(metadata.List());
    for (const auto& [domain, items] : file.other_metadata)
        dataset.SetMetadata(listed(items).List(), domain.c_str());
    if (file.placement) {
        GDALSetGeoTransform(&dataset, geotransform_of(*file.placement).data());
        OGRSpatialReference crs;
        if (!file.placement->crs.empty()) {
            parse_crs(file.placement->crs, crs);
            crs.SetCoordinateEpoch(file.epoch);
            dataset.SetSpatialRef(&crs);
        }
    }
    for (size_t i = 0; i < file.bands.size(); ++i)
        dataset.GetRasterBand(static_cast<int>(i) + 1)->SetDescription(file.bands[i].c_str());
    GDALRasterBand& band = *dataset.GetRasterBand(1);
    band.SetMetadata(listed(file.band_metadata).List());
    if (file.no_data) set_no_data(band, file.type, *file.no_data);
    if (file.scale != 1 || file.offset != 0) {
        band.SetScale(file.scale);
        band.SetOffset(file.offset);
    }
    if (!file.unit.empty()) band.SetUnitType(file.unit.c_str());
}

/// The contents of one of GDAL's files in memory, which is deleted. Empty if there is none.
std::string take_from_memory(const std::string& name) {
    vsi_l_offset size = 0;
    const std::unique_ptr<GByte, void (*)(void*)> bytes(VSIGetMemFileBuffer(name.c_str(), &size, TRUE),
                                                        VSIFree);
    return bytes ? std::string(bytes.get(), bytes.get() + size) : "";
}

/// Starts `path` as a GeoTIFF with every tag and no samples.
File with_header(const Path& path, const FileFacts& file, std::string& sidecar) {
    static std::atomic<uint64_t> count = 0;
    const std::string name = fmt::format("/vsimem/pathground-{}.tif", count++);
    const GdalScope gdal;
    GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        name.c_str(), file.cols, file.rows,
        static_cast<int>(file.bands.size()) + (file.mask == Mask::alpha_band ? 1 : 0), gdal_type(file.type),
        creation_options(file).List()));
    if (dataset) describe(*dataset, file);
    dataset.reset();
    const std::string header = take_from_memory(name);
    sidecar = take_from_memory(name + ".aux.xml");
    if (header.empty() || gdal.failed()) fail("GDAL could not make a GeoTIFF header ({})", gdal.reason());
    File target = File::write(path);
    target.write_at(0, std::as_bytes(std::span(header)));
    return target;
}

/// libtiff takes a pointer that it could write through, but does not.
void* for_libtiff(ByteView bytes) { return const_cast<std::byte*>(bytes.data()); }

class TileWriter : public Writer {
public:
    TileWriter(const Path& path, const FileFacts& file) : tiff_(with_header(path, file, sidecar), "r+") {}

    void write(size_t block, ByteView encoded) override {
        tiff_.check(TIFFWriteRawTile(tiff_.get(), static_cast<uint32_t>(block), for_libtiff(encoded),
                                     static_cast<tmsize_t>(encoded.size())) >= 0);
    }
    void finish() override { tiff_.check(TIFFFlush(tiff_.get()) == 1); }

private:
    TiffFile tiff_;
};

class StripWriter : public BandWriter {
public:
    StripWriter(const Path& path, const FileFacts& file)
        : BandWriter(file), tiff_(with_header(path, file, sidecar), "r+"), file_(file) {}
    void finish() override { tiff_.check(TIFFFlush(tiff_.get()) == 1); }

private:
    void write_band(Samples& band) override {
        const Tiling strips{band.window, band.window.width, strip_rows};
        const auto encode = [&](size_t i) {
            Samples strip(strips[i], band.texel_size);
            paste(band, strip);
            return encode_tiff(file_, std::move(strip));
        };
        for (const Bytes& strip : parallel_map(strips.count(), encode))
            tiff_.check(TIFFWriteRawStrip(tiff_.get(), next_++, for_libtiff(strip),
                                          static_cast<tmsize_t>(strip.size())) >= 0);
    }

    TiffFile tiff_;
    FileFacts file_;
    uint32_t next_ = 0;
};

}  // namespace

std::unique_ptr<Writer> open_tiff_writer(const Path& path, const FileFacts& file) {
    if (file.tiff.tiled) return std::make_unique<TileWriter>(path, file);
    return std::make_unique<StripWriter>(path, file);
}

}  // namespace pathground
