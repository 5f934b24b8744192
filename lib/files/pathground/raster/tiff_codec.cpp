#include "pathground/raster/tiff_codec.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include "pathground/core/fail.h"
#include "pathground/raster/predictor.h"
#include "pathground/raster/tiff_file.h"

namespace pathground {
namespace {

Bytes deflate_thoroughly(ByteView bytes) {
    thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(2), libdeflate_free_compressor);
    Bytes packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
    packed.resize(
        libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    return packed;
}

Bytes deflate_quickly(Bytes& bytes) {
    thread_local std::vector<uint8_t> tables(ISAL_DEF_LVL1_DEFAULT);
    Bytes packed(bytes.size() + bytes.size() / 8 + 1024);
    isal_zstream stream{};  // Its own set-up leaves out a part that it goes on to read.
    isal_deflate_init(&stream);
    stream.level = 1;
    stream.level_buf = tables.data();
    stream.level_buf_size = static_cast<uint32_t>(tables.size());
    stream.gzip_flag = IGZIP_ZLIB;
    stream.next_in = reinterpret_cast<uint8_t*>(bytes.data());
    stream.next_out = reinterpret_cast<uint8_t*>(packed.data());
    stream.avail_out = static_cast<uint32_t>(packed.size());
    const auto feed = [&](size_t count, uint16_t flush) {
        stream.avail_in = static_cast<uint32_t>(count);
        stream.flush = flush;
        stream.end_of_stream = stream.total_in + count == bytes.size() ? 1 : 0;
        if (isal_deflate(&stream) != COMP_OK || stream.avail_out == 0)
            fail("a block could not be compressed");
    };
    // If ISA-L's main loop begins a stream, it hashes the stream's address by mistake, and the result differs
    // from run to run. A lead of 5 to 16 bytes is too short for that loop, so another routine begins it.
    const size_t lead = bytes.size() > 16 ? 8 : 0;
    if (lead > 0) feed(lead, SYNC_FLUSH);
    feed(bytes.size() - lead, NO_FLUSH);
    packed.resize(stream.total_out);
    return packed;
}

/// libtiff compresses only into a file, so it is given one in memory with a single strip.
Bytes compress_with_libtiff(uint16_t compression, Samples& samples) {
    const TiffFile scratch;
    TIFF* tiff = scratch.get();
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH,
                 static_cast<uint32_t>(samples.bytes.size()) / static_cast<uint32_t>(samples.window.height));
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(samples.window.height));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
    if (compression == COMPRESSION_ZSTD) TIFFSetField(tiff, TIFFTAG_ZSTD_LEVEL, 3);
    if (compression == COMPRESSION_LZMA) TIFFSetField(tiff, TIFFTAG_LZMAPRESET, 1);
    scratch.check(TIFFWriteEncodedStrip(tiff, 0, samples.bytes.data(),
                                        static_cast<tmsize_t>(samples.bytes.size())) >= 0);
    const auto strip =
        ByteView(scratch.memory()).subspan(TIFFGetStrileOffset(tiff, 0), TIFFGetStrileByteCount(tiff, 0));
    return {strip.begin(), strip.end()};
}

}  // namespace

TiffLayout writable(TiffLayout layout, SampleType type) {
    const std::array<uint16_t, 6> lossless{COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE,
                                           COMPRESSION_LZW,  COMPRESSION_ZSTD,     COMPRESSION_LZMA};
    const uint16_t best_predictor = is_whole(type) ? PREDICTOR_HORIZONTAL : PREDICTOR_FLOATINGPOINT;
    if (std::find(lossless.begin(), lossless.end(), layout.compression) == lossless.end())
        layout = {COMPRESSION_ADOBE_DEFLATE, best_predictor, layout.tiled, layout.big};
    if (layout.compression == COMPRESSION_LZMA)
        layout.predictor = PREDICTOR_NONE;  // GDAL 3.6 writes none with it.
    layout.predictor = std::min(layout.predictor, best_predictor);
    layout.in_blocks = layout.tiled;
    return layout;
}

Bytes encode_tiff(const FileFacts& file, Samples samples) {
    apply_predictor(file.tiff.predictor, sample_size(file.type), samples);
    if (file.tiff.compression == COMPRESSION_NONE) return std::move(samples.bytes);
    if (file.tiff.compression != COMPRESSION_ADOBE_DEFLATE)
        return compress_with_libtiff(file.tiff.compression, samples);
    // On rough ground, whose low bits are noise, the faster encoder is within 3% of zlib's size. On smooth
    // ground it is up to 16% over, and the more thorough one is worth its time.
    Bytes packed = deflate_quickly(samples.bytes);
    const bool is_smooth =
        static_cast<double>(packed.size()) < 0.47 * static_cast<double>(samples.bytes.size());
    return is_smooth && !file.tiff.favours_speed ? deflate_thoroughly(samples.bytes) : packed;
}

bool decodes_directly(const TiffLayout& layout) {
    return layout.compression == COMPRESSION_NONE || layout.compression == COMPRESSION_ADOBE_DEFLATE;
}

void decode_tiff(const TiffLayout& layout, ByteView encoded, size_t needed, Samples& samples) {
    thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>
        decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    size_t size = std::min(encoded.size(), samples.bytes.size());
    if (layout.compression == COMPRESSION_NONE)
        std::memcpy(samples.bytes.data(), encoded.data(), size);
    else if (libdeflate_zlib_decompress(decompressor.get(), encoded.data(), encoded.size(),
                                        samples.bytes.data(), samples.bytes.size(),
                                        &size) != LIBDEFLATE_SUCCESS)
        size = 0;
    if (size < needed)
        fail("it is damaged near texel ({}, {}); export it again", samples.window.col, samples.window.row);
    undo_predictor(layout.predictor, samples);
}

}  // namespace pathground
