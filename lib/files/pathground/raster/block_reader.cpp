#include "pathground/raster/block_reader.h"

#include "pathground/core/fail.h"
#include "pathground/raster/mask.h"

namespace pathground {
namespace {

constexpr size_t open_files = 32;

}  // namespace

// A block needs the rows of blocks above and below it too.
BlockReader::BlockReader(size_t widest_row)
    : readers_(open_files),
      pieces_(open_files),
      chunks_(std::max<size_t>(16U << 20U, widest_row * (3 * block_side + 64))) {}

Samples BlockReader::read_window(const Source& source, const FileFacts& file, const Window& window) {
    const bool is_mask = source.second;
    const auto reader = readers_.get(source, [&] {
        return decltype(readers_)::Loaded{
            is_mask ? open_mask_reader(source.first, file) : open_reader(source.first, file), 1};
    });
    const Tiling chunks = reader->chunks();
    std::vector<size_t> needed = chunks.touching(window);
    if (chunks[needed[0]] == window) return reader->read(window);

    Samples samples(window, is_mask ? 1 : file.texel_size());
    const auto take = [&](size_t chunk) {
        const auto load_chunk = [&] {
            const auto loaded = std::make_shared<const Samples>(reader->read(chunks[chunk]));
            return decltype(chunks_)::Loaded{loaded, loaded->bytes.size()};
        };
        paste(*chunks_.get({source, chunk}, load_chunk), samples);
        return true;
    };
    // Threads on one band of rows each decode what no other has begun, before any of them waits.
    std::erase_if(needed, [&](size_t chunk) { return !chunks_.has({source, chunk}) && take(chunk); });
    for (const size_t chunk : needed) take(chunk);
    return samples;
}

Samples BlockReader::read(const Path& path, const FileFacts& file, size_t block) {
    return within(path.string(), [&] {
        Samples samples = read_window({path, false}, file, file.blocks()[block]);
        if (file.mask != Mask::none)
            for (const std::byte value : read_window({path, true}, file, samples.window).bytes)
                samples.mask.push_back(value != std::byte{0} ? 1 : 0);
        return samples;
    });
}

Bytes BlockReader::read_encoded(const Path& path, const FileFacts& file, size_t block) {
    if (file.format != Format::geotiff || !file.tiff.in_blocks) return {};
    return within(path.string(), [&] {
        return pieces_
            .get(path,
                 [&] {
                     return decltype(pieces_)::Loaded{std::make_shared<TiffPieces>(path), 1};
                 })
            ->read(block);
    });
}

}  // namespace pathground
