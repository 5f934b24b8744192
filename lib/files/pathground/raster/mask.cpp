#include "pathground/raster/mask.h"

#include <mutex>

#include "pathground/core/fail.h"
#include "pathground/raster/gdal_reader.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

struct MaskBand {
    GDALDatasetUniquePtr dataset;
    GDALRasterBand* band = nullptr;
};

MaskBand open_mask(const Path& map, const FileFacts& file, const GdalScope& gdal) {
    MaskBand mask{open_raster(map, gdal)};
    GDALRasterBand& heights = *mask.dataset->GetRasterBand(1);
    if (file.mask == Mask::alpha_band || heights.GetMaskFlags() == GMF_PER_DATASET) {
        mask.band = file.mask == Mask::alpha_band ? mask.dataset->GetRasterBand(2) : heights.GetMaskBand();
        return mask;
    }
    // GDAL is never left to open the file beside a map, since it would take a VRT there too.
    mask.dataset = open_dataset(mask_beside(map), GDAL_OF_RASTER, {"GTiff"}, {});
    if (!mask.dataset || mask.dataset->GetRasterCount() != 1 || mask.dataset->GetRasterXSize() != file.cols ||
        mask.dataset->GetRasterYSize() != file.rows)
        fail("its mask {} is no TIFF of its size; make that again, or remove it",
             mask_beside(map).filename().string());
    mask.band = mask.dataset->GetRasterBand(1);
    return mask;
}

void transfer(GDALRasterBand& band, GDALRWFlag direction, GDALDataType type, Samples& samples,
              const GdalScope& gdal) {
    const Window& window = samples.window;
    if (GDALRasterIO(&band, direction, window.col, window.row, window.width, window.height,
                     samples.bytes.data(), window.width, window.height, type, 0, 0) != CE_None ||
        band.FlushCache() != CE_None || gdal.failed())
        fail("its mask could not be {} ({})", direction == GF_Read ? "read" : "written", gdal.reason());
}

class MaskReader : public Reader {
public:
    MaskReader(const Path& map, const FileFacts& file) : chunks_(chunks_for(file, file.cols, block_side)) {
        const GdalScope gdal;
        mask_ = open_mask(map, file, gdal);
    }

    Tiling chunks() const override { return chunks_; }

    Samples read(const Window& chunk) const override {
        const GdalScope gdal;
        const std::lock_guard lock(mutex_);
        Samples samples(chunk, 1);
        transfer(*mask_.band, GF_Read, GDT_Byte, samples, gdal);
        for (GDALRasterBand* band : mask_.dataset->GetBands()) band->FlushCache();
        return samples;
    }

private:
    Tiling chunks_;
    MaskBand mask_;
    mutable std::mutex mutex_;
};

}  // namespace

Path mask_beside(const Path& map) {
    for (const char* suffix : {".msk", ".MSK"})
        if (std::filesystem::exists(with_suffix(map, suffix))) return with_suffix(map, suffix);
    return {};
}

std::shared_ptr<const Reader> open_mask_reader(const Path& map, const FileFacts& file) {
    return std::make_shared<MaskReader>(map, file);
}

void copy_mask(const Path& source, const Path& target, const FileFacts& file) {
    const GdalScope gdal;
    const CPLConfigOptionSetter inside("GDAL_TIFF_INTERNAL_MASK", "YES", false);
    const MaskBand from = open_mask(source, file, gdal);
    GDALDatasetUniquePtr to = open_dataset(target, GDAL_OF_RASTER | GDAL_OF_UPDATE, {"GTiff"}, {});
    const bool is_alpha = file.mask == Mask::alpha_band;
    if (!to || (!is_alpha && to->CreateMaskBand(GMF_PER_DATASET) != CE_None))
        fail(ErrorCode::system, "the mask could not be written ({})", gdal.reason());

    GDALRasterBand& band = is_alpha ? *to->GetRasterBand(2) : *to->GetRasterBand(1)->GetMaskBand();
    const GDALDataType type = band.GetRasterDataType();
    const Tiling rows{file.blocks().whole, file.cols, block_side};
    for (size_t i = 0; i < rows.count(); ++i) {
        Samples samples(rows[i], static_cast<size_t>(GDALGetDataTypeSizeBytes(type)));
        transfer(*from.band, GF_Read, type, samples, gdal);
        for (GDALRasterBand* read : from.dataset->GetBands()) read->FlushCache();
        transfer(band, GF_Write, type, samples, gdal);
    }
    to.reset();
    if (gdal.failed()) fail(ErrorCode::system, "the mask could not be written ({})", gdal.reason());
}

}  // namespace pathground
