#include "pathground/raster/block_reader.h"

#include "pathground/core/error.h"

namespace pathground {
namespace {

constexpr size_t open_files = 32;

}  // namespace

// A block needs the rows of blocks above and below it too.
BlockReader::BlockReader(size_t widest_row)
    : readers_(open_files),
      pieces_(open_files),
      chunks_(std::max<size_t>(16U << 20U, widest_row * (3 * block_side + 64))) {}

Samples BlockReader::read(const Path& path, const FileFacts& file, size_t block) {
    return within(path.string(), [&] {
        const auto reader = readers_.get(path, [&] {
            return decltype(readers_)::Loaded{open_reader(path, file), 1};
        });
        const Tiling chunks = reader->chunks();
        const Window window = file.blocks()[block];
        std::vector<size_t> needed = chunks.touching(window);
        if (chunks[needed[0]] == window) return reader->read(window);

        Samples samples(window, file.texel_size());
        const auto take = [&](size_t chunk) {
            paste(*chunks_.get({path, chunk},
                               [&] {
                                   const auto loaded =
                                       std::make_shared<const Samples>(reader->read(chunks[chunk]));
                                   return decltype(chunks_)::Loaded{loaded, loaded->bytes.size()};
                               }),
                  samples);
            return true;
        };
        // Threads on one band of rows each decode what no other has begun, before any of them waits.
        std::erase_if(needed, [&](size_t chunk) { return !chunks_.has({path, chunk}) && take(chunk); });
        for (const size_t chunk : needed) take(chunk);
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
