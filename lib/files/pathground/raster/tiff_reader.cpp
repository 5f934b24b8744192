#include "pathground/raster/tiff_reader.h"

#include "pathground/core/fail.h"
#include "pathground/raster/tiff_codec.h"
#include "pathground/raster/tiff_file.h"

namespace pathground {
namespace {

Tiling tiling_of(const TiffFile& tiff) {
    const auto number = [&](uint32_t tag, int otherwise) {
        return static_cast<int>(
            std::clamp(tiff.field<uint32_t>(tag, static_cast<uint32_t>(otherwise)), 1U, 1U << 30U));
    };
    const int cols = number(TIFFTAG_IMAGEWIDTH, 0), rows = number(TIFFTAG_IMAGELENGTH, 0);
    if (TIFFIsTiled(tiff.get()) != 0)
        return {{0, 0, cols, rows}, number(TIFFTAG_TILEWIDTH, 0), number(TIFFTAG_TILELENGTH, 0)};
    return {{0, 0, cols, rows}, cols, std::min(rows, number(TIFFTAG_ROWSPERSTRIP, rows))};
}

/// Whether a decompressed piece holds the samples just as they lie in memory.
bool is_native(const TiffFile& tiff, SampleType type) {
    return TIFFIsByteSwapped(tiff.get()) == 0 &&
           tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE) == 8 * sample_size(type) &&
           tiff.field<uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB;
}

class TiffReader : public Reader {
public:
    TiffReader(const Path& path, FileFacts file) : pieces_(path), file_(std::move(file)) {}

    Tiling chunks() const override {
        return chunks_for(file_, pieces_.tiling().tile_width, pieces_.tiling().tile_height);
    }

    Samples read(const Window& chunk) const override {
        const Tiling& tiling = pieces_.tiling();
        Samples result;
        for (const size_t id : tiling.touching(chunk)) {
            const Window on_map = tiling[id];
            Samples piece({on_map.col, on_map.row, tiling.tile_width, tiling.tile_height},
                          file_.texel_size());
            const size_t needed = Window{0, 0, tiling.tile_width, on_map.height}.size() * piece.texel_size;
            decode_tiff(file_.tiff, pieces_.read(id), needed, piece);
            if (piece.window == chunk) return piece;
            if (result.bytes.empty()) result = Samples(chunk, piece.texel_size);
            paste(piece, result);
        }
        return result;
    }

private:
    TiffPieces pieces_;
    FileFacts file_;
};

}  // namespace

TiffLayout tiff_layout(const Path& path, SampleType type) {
    const TiffFile tiff(File::read(path), "r");
    TiffLayout layout{tiff.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)};
    if (layout.compression == COMPRESSION_DEFLATE) layout.compression = COMPRESSION_ADOBE_DEFLATE;
    // Only these codecs know the tag.
    for (const int codec : {COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZW, COMPRESSION_ZSTD, COMPRESSION_LZMA})
        if (layout.compression == codec)
            layout.predictor = tiff.field<uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE);
    if (layout.predictor < PREDICTOR_NONE ||
        layout.predictor > (is_whole(type) ? PREDICTOR_HORIZONTAL : PREDICTOR_FLOATINGPOINT))
        fail("its predictor {} does not suit its samples; export it again", layout.predictor);
    // GDAL pays the tag no heed, and paint programs do.
    if (tiff.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) != ORIENTATION_TOPLEFT)
        fail("its Orientation tag turns or mirrors it, which programs disagree on; save it without that tag");
    const Tiling tiling = tiling_of(tiff);
    require_decodable(tiling.tile_width, tiling.tile_height);
    layout.tiled = TIFFIsTiled(tiff.get()) != 0;
    layout.big = TIFFIsBigTIFF(tiff.get()) != 0;
    layout.in_blocks = layout.tiled && tiling.tile_width == block_side && tiling.tile_height == block_side &&
                       is_native(tiff, type);
    return layout;
}

bool is_one_strip(const Path& path) { return tiling_of(TiffFile(File::read(path), "r")).count() == 1; }

TiffPieces::TiffPieces(const Path& path) : file_(File::read(path)) {
    const TiffFile tiff(File::read(path), "r");
    tiling_ = tiling_of(tiff);
    for (uint32_t id = 0; id < tiling_.count(); ++id)
        extents_.push_back({TIFFGetStrileOffset(tiff.get(), id), TIFFGetStrileByteCount(tiff.get(), id)});
}

Bytes TiffPieces::read(size_t piece) const {
    return file_.read_at(extents_.at(piece)[0], extents_.at(piece)[1]);
}

std::shared_ptr<const Reader> open_tiff_reader(const Path& path, const FileFacts& file) {
    const TiffFile tiff(File::read(path), "r");
    if (!decodes_directly(file.tiff) || file.mask == Mask::alpha_band || !is_native(tiff, file.type))
        return nullptr;
    for (uint32_t id = 0, count = static_cast<uint32_t>(tiling_of(tiff).count()); id < count; ++id)
        if (TIFFGetStrileByteCount(tiff.get(), id) == 0) return nullptr;
    return std::make_shared<TiffReader>(path, file);
}

}  // namespace pathground
