#include "pathground/raster/writer.h"

#include "pathground/raster/ascii_writer.h"
#include "pathground/raster/exr.h"
#include "pathground/raster/mask.h"
#include "pathground/raster/png.h"
#include "pathground/raster/raw.h"
#include "pathground/raster/tiff_codec.h"
#include "pathground/raster/tiff_writer.h"

namespace pathground {

namespace {

class MaskedTiffWriter : public Writer {
public:
    MaskedTiffWriter(Path path, FileFacts file, Path source)
        : path_(std::move(path)),
          source_(std::move(source)),
          file_(std::move(file)),
          heights_(open_tiff_writer(path_, file_)) {
        sidecar = heights_->sidecar;
    }

    void write(size_t block, ByteView encoded) override { heights_->write(block, encoded); }

    void finish() override {
        heights_->finish();
        heights_.reset();
        copy_mask(source_, path_, file_);
    }

private:
    Path path_, source_;
    FileFacts file_;
    std::unique_ptr<Writer> heights_;
};

}  // namespace

std::unique_ptr<Writer> open_writer(const Path& path, const FileFacts& file, const Path& source) {
    if (file.mask != Mask::none) return std::make_unique<MaskedTiffWriter>(path, file, source);
    switch (file.format) {
        case Format::raw: return open_raw_writer(path, file);
        case Format::ascii_grid: return open_ascii_writer(path, file);
        case Format::png: return open_png_writer(path, file);
        case Format::exr: return open_exr_writer(path, file, source);
        default: return open_tiff_writer(path, file);
    }
}

Bytes encode_block(const FileFacts& file, Samples block) {
    if (file.format != Format::geotiff || !file.tiff.tiled) return std::move(block.bytes);
    const Window whole{block.window.col, block.window.row, block_side, block_side};
    if (block.window == whole) return encode_tiff(file, std::move(block));
    Samples padded(whole, block.texel_size);
    paste(block, padded);
    return encode_tiff(file, std::move(padded));
}

bool shares_blocks(const FileFacts& a, const FileFacts& b) {
    const auto packing = [](const FileFacts& f) {
        return std::tuple(f.format, f.type, f.tiff.in_blocks, f.tiff.compression, f.tiff.predictor);
    };
    return a.format == Format::geotiff && a.tiff.in_blocks && packing(a) == packing(b);
}

void BandWriter::write(size_t block, ByteView encoded) {
    const Window window = blocks_[block];
    if (window.col == 0) {
        band_.window = {0, window.row, blocks_.whole.width, window.height};
        band_.texel_size = texel_size_;
        band_.bytes.resize(band_.window.size() * texel_size_);
    }
    const size_t row_size = static_cast<size_t>(window.width) * texel_size_;
    for (int row = 0; row < window.height; ++row)
        std::memcpy(band_.at(window.col, window.row + row), &encoded[static_cast<size_t>(row) * row_size],
                    row_size);
    if (window.end_col() == blocks_.whole.width) write_band(band_);
}

}  // namespace pathground
