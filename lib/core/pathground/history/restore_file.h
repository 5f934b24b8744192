#pragma once

#include "pathground/system/posix.h"
#include "pathground/history/manifest.h"
#include "pathground/history/tables.h"

/// The restore file. docs/restore-file.md gives its layout.
namespace pathground {

inline constexpr uint32_t record_version = 1;

/// An opened restore file. The edits and the footprints stay on disk until they are asked for.
struct Record {
    Path path;
    Manifest manifest;
    std::vector<BlockEntry> blocks;
    uint64_t manifest_hash = 0;
    uint64_t footprints_offset = 0, footprints_size = 0;
};

/// Checks every byte against the file's checksum first. Errors name the file.
Record read_record(const Path& path);

/// Empty if the bake changed nothing in the block.
Bytes read_edits(const Record& record, size_t block);

std::vector<Footprint> read_footprints(const Record& record);

class RecordWriter {
public:
    explicit RecordWriter(const Path& path);

    /// Blocks come in order.
    void add(BlockEntry entry, ByteView edits);
    /// `footprints` comes from encode_footprints.
    void finish(const Manifest& manifest, ByteView footprints);

private:
    void write(ByteView bytes);

    File file_;
    uint64_t size_ = 0;
    StreamHash checksum_;
    std::vector<BlockEntry> entries_;
};

}  // namespace pathground
