#include "pathground/history/restore_file.h"

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/core/limits.h"
#include "pathground/history/bytes.h"

namespace pathground {
namespace {

constexpr std::string_view magic = "PATHGRND";
constexpr uint64_t header_size = magic.size() + sizeof record_version;

/// The file's last bytes: where its three tables start, and the checksum of all before the checksum itself.
struct Trailer {
    uint64_t footprints = 0, entries = 0, manifest = 0, checksum = 0;
};

uint64_t checksum_of(const File& file, uint64_t size) {
    StreamHash hash;
    Bytes buffer(std::min<uint64_t>(size, 256U << 10U));
    for (uint64_t offset = 0; offset < size; offset += buffer.size()) {
        buffer.resize(std::min<uint64_t>(buffer.size(), size - offset));
        file.read_at(offset, buffer);
        hash.add(buffer);
    }
    return hash.value();
}

Trailer read_trailer(const File& file) {
    const uint64_t size = file.size();
    if (size < header_size + sizeof(Trailer)) fail_damaged();
    const Bytes header = file.read_at(0, header_size);
    const auto trailer = load<Trailer>(file.read_at(size - sizeof(Trailer), sizeof(Trailer)).data());
    if (text_of(header).substr(0, magic.size()) != magic) fail_damaged();
    if (const auto version = load<uint32_t>(&header[magic.size()]); version > record_version)
        fail(
            "the restore file has format {}, and this pathground reads up to {}; use a newer pathground, or "
            "put back a good copy if it is damaged",
            version, record_version);
    if (checksum_of(file, size - sizeof trailer.checksum) != trailer.checksum) fail_damaged();
    if (trailer.footprints > trailer.entries || trailer.entries > trailer.manifest ||
        trailer.manifest > size - sizeof(Trailer))
        fail_damaged();
    return trailer;
}

}  // namespace

Record read_record(const Path& path) {
    return within(path.string(), [&] {
        const File file = File::read(path);
        const Trailer trailer = read_trailer(file);
        const Bytes text =
            unpack(file.read_at(trailer.manifest, file.size() - sizeof trailer - trailer.manifest),
                   8 * limits::text_file_bytes);
        Record record{path,
                      parse_manifest(text_of(text)),
                      decode_entries(file.read_at(trailer.entries, trailer.manifest - trailer.entries)),
                      hash_bytes(text),
                      trailer.footprints,
                      trailer.entries - trailer.footprints};
        if (record.blocks.size() != Tiling{record.manifest.window, block_side, block_side}.count())
            fail_damaged();
        for (const BlockEntry& entry : record.blocks)
            if (entry.edits_offset > trailer.footprints ||
                entry.edits_size > trailer.footprints - entry.edits_offset)
                fail_damaged();
        return record;
    });
}

Bytes read_edits(const Record& record, size_t block) {
    const BlockEntry& entry = record.blocks[block];
    return entry.edits_size == 0 ? Bytes{}
                                 : File::read(record.path).read_at(entry.edits_offset, entry.edits_size);
}

std::vector<Footprint> read_footprints(const Record& record) {
    return within(record.path.string(), [&] {
        return decode_footprints(
            File::read(record.path).read_at(record.footprints_offset, record.footprints_size));
    });
}

RecordWriter::RecordWriter(const Path& path) : file_(File::write(path)) {
    ByteWriter header;
    header.raw(bytes_of(magic));
    header.value(record_version);
    write(header.bytes);
}

void RecordWriter::write(ByteView bytes) {
    file_.write_at(size_, bytes);
    checksum_.add(bytes);
    size_ += bytes.size();
}

void RecordWriter::add(BlockEntry entry, ByteView edits) {
    entry.edits_offset = size_;
    entry.edits_size = edits.size();
    entries_.push_back(std::move(entry));
    write(edits);
}

void RecordWriter::finish(const Manifest& manifest, ByteView footprints) {
    const Bytes entries = encode_entries(entries_);
    const std::array starts{size_, size_ + footprints.size(), size_ + footprints.size() + entries.size()};
    write(footprints);
    write(entries);
    write(pack(bytes_of(manifest_text(manifest))));
    write(std::as_bytes(std::span(starts)));
    const std::array checksum{checksum_.value()};
    write(std::as_bytes(std::span(checksum)));
}

}  // namespace pathground
