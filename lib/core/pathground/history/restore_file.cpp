#include "pathground/history/restore_file.h"

#include <map>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/history/bytes.h"
#include "pathground/history/format_1.h"

namespace pathground {

namespace {

constexpr std::string_view magic = "PATHGRND";
constexpr uint64_t header_size = magic.size() + sizeof restore_format;
constexpr uint64_t footer_size = 3 * sizeof(uint64_t);

/// What cannot be made again is written this many times, so that no one spoilt byte loses it.
constexpr uint64_t copies = 2;

struct Section {
    std::string tag;
    Extent extent;
};

template <class Stream, class SomeExtent>
void transfer_extent(Stream& stream, SomeExtent& extent) {
    stream.values(extent.offset, extent.size, extent.checksum);
}

template <class Stream, class Sections>
void transfer_directory(Stream& stream, Sections& sections) {
    stream.list(sections, [&](auto& section) {
        stream.list(section.tag);
        transfer_extent(stream, section.extent);
    });
}

uint32_t read_format(const ByteSource& source) {
    if (source.size < header_size + copies * footer_size) fail_damaged();
    const Bytes header = source.read(0, header_size);
    const auto format = load<uint32_t>(&header[magic.size()]);
    if (!text_of(header).starts_with(magic) || format == 0) fail_damaged();
    if (format > restore_format)
        fail(ErrorCode::newer_history,
             "the restore file has format {}, and this pathground reads up to {}; use a newer pathground, or "
             "put back a good copy if it is damaged",
             format, restore_format);
    return format;
}

}  // namespace

ByteSource source_of(ByteView bytes) {
    return {bytes.size(), [bytes](uint64_t offset, uint64_t count) {
                const ByteView part = bytes.subspan(offset, count);
                return Bytes(part.begin(), part.end());
            }};
}

RestoreFile::RestoreFile(ByteSource source) : source_(std::move(source)), format_(read_format(source_)) {
    if (format_ == 1)
        footprints_ = read_format_1(source_, *this, imprints_);
    else
        read_sections();
    require_sound(*this);
}

std::optional<Bytes> RestoreFile::read_checked(const Extent& extent, uint64_t seed) const {
    if (extent.offset > source_.size || extent.size > source_.size - extent.offset) return std::nullopt;
    Bytes bytes = extent.size > 0 ? source_.read(extent.offset, extent.size) : Bytes{};
    if (hash_bytes(bytes, seed) != extent.checksum) return std::nullopt;
    return bytes;
}

void RestoreFile::read_sections() {
    std::vector<Section> sections;
    const Bytes footers = source_.read(source_.size - copies * footer_size, copies * footer_size);
    for (ByteReader in{footers}; !in.bytes.empty();) {
        Extent extent;
        transfer_extent(in, extent);
        if (const auto directory = read_checked(extent, 0)) {
            ByteReader entries{*directory};
            transfer_directory(entries, sections);
        } else {
            damaged.emplace_back("directory");
        }
    }

    std::map<std::string, Bytes> sound;
    for (const auto& [tag, extent] : sections) {
        std::optional<Bytes> bytes = read_checked(extent, hash_of(tag));
        if (!bytes)
            damaged.push_back(tag);
        else if (tag == "surfaces")
            footprints_ = extent;
        else
            sound[tag] = std::move(*bytes);
    }
    if (!sound.contains("index")) fail_damaged();
    decode_index(sound["index"], *this, imprints_);
    parallel_for(imprints_.size(), [&](size_t block) {
        if (!read_checked(imprints_[block], 0)) fail_damaged();
    });

    manifest.frame.grid = {manifest.window.width, manifest.window.height};  // Until the setup says more.
    if (sound.contains("setup")) decode_setup(sound["setup"], manifest);
    if (sound.contains("roads")) decode_roads(sound["roads"], manifest);
    if (sound.contains("earlier")) decode_earlier_blocks(sound["earlier"], manifest);
    if (sound.contains("cache")) decode_cache(sound["cache"], *this);
}

Bytes RestoreFile::packed_imprint(size_t block) const {
    const Extent& extent = imprints_[block];
    return extent.size > 0 ? source_.read(extent.offset, extent.size) : Bytes{};
}

std::shared_ptr<const Imprint> RestoreFile::imprint(size_t block) const {
    const size_t texels = Tiling{manifest.window, block_side, block_side}[block].size();
    return std::make_shared<Imprint>(
        unpack_imprint(packed_imprint(block), texels, sample_size(manifest.storage.type)));
}

std::optional<std::vector<Footprint>> RestoreFile::footprints() const {
    if (!footprints_) return std::nullopt;
    return decode_footprints(source_.read(footprints_->offset, footprints_->size), format_ > 1);
}

bool RestoreFile::already_says(const Manifest& wanted) const {
    const auto sections = [](const Manifest& of) {
        return std::array{encode_index(of, {}, {}), encode_setup(of), encode_roads(of), encode_cache(of, {})};
    };
    return format_ == restore_format && footprints_ && damaged.empty() &&
           sections(manifest) == sections(wanted);
}

RestoreWriter::RestoreWriter(std::function<void(ByteView)> append) : append_(std::move(append)) {
    ByteWriter header;
    header.raw(bytes_of(magic));
    header.values(restore_format);
    write(header.bytes, 0);
}

Extent RestoreWriter::write(ByteView bytes, uint64_t seed) {
    const Extent extent{size_, bytes.size(), hash_bytes(bytes, seed)};
    if (!bytes.empty()) append_(bytes);
    size_ += bytes.size();
    return extent;
}

void RestoreWriter::add(BlockEntry entry, ByteView packed_imprint) {
    blocks_.push_back(std::move(entry));
    imprints_.push_back(write(packed_imprint, 0));
}

void RestoreWriter::finish(const Manifest& manifest, std::span<const Footprint* const> footprints) {
    std::vector<Section> sections;
    const auto add_section = [&](const std::string& tag, const Bytes& bytes, uint64_t times) {
        for (uint64_t i = 0; i < times; ++i) sections.push_back({tag, write(bytes, hash_of(tag))});
    };
    add_section("surfaces", encode_footprints(footprints), 1);
    add_section("cache", encode_cache(manifest, blocks_), 1);
    add_section("roads", encode_roads(manifest), 1);
    add_section("earlier", encode_earlier_blocks(manifest), copies);
    add_section("setup", encode_setup(manifest), copies);
    add_section("index", encode_index(manifest, blocks_, imprints_), copies);

    ByteWriter directory, footers;
    transfer_directory(directory, sections);
    for (uint64_t i = 0; i < copies; ++i) {
        const Extent extent = write(directory.bytes, 0);
        transfer_extent(footers, extent);
    }
    write(footers.bytes, 0);
}

}  // namespace pathground
