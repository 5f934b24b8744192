#pragma once

#include <functional>
#include <memory>

#include "pathground/raster/map_info.h"

namespace pathground {

/// Writes a raster block by block, in order.
class Writer {
public:
    virtual ~Writer() = default;

    /// A GeoTIFF in blocks may skip some, which then read as 0.
    virtual void write(size_t block, ByteView encoded) = 0;
    virtual void finish() = 0;

    /// The `.aux.xml` that must lie beside the file, for georeferencing that its format cannot hold. Often
    /// empty.
    std::string sidecar;
};

/// Prepares a block for a Writer, on any thread.
Bytes encode_block(const FileFacts& file, Samples block);

/// `source` is the file that the samples came from: an EXR takes its other channels and its header from it,
/// and a GeoTIFF its mask.
std::unique_ptr<Writer> open_writer(const Path& path, const FileFacts& file, const Path& source = {});

/// Whether one file's compressed blocks are valid in the other as they are.
bool shares_blocks(const FileFacts& a, const FileFacts& b);

/// For formats that are stored row by row: gathers each row of blocks into one band.
class BandWriter : public Writer {
public:
    explicit BandWriter(const FileFacts& file) : blocks_(file.blocks()), texel_size_(file.texel_size()) {}

    void write(size_t block, ByteView encoded) final;

private:
    virtual void write_band(Samples& band) = 0;

    Tiling blocks_;
    size_t texel_size_;
    Samples band_;
};

}  // namespace pathground
