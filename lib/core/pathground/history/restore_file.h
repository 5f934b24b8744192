#pragma once

#include <functional>

#include "pathground/history/encoding.h"

/// The restore file. docs/restore-file.md gives its layout.
namespace pathground {

inline constexpr uint32_t restore_format = 2;

/// Bytes in memory or in a file. `read` may be called from any thread, and only within `size`.
struct ByteSource {
    uint64_t size = 0;
    std::function<Bytes(uint64_t offset, uint64_t count)> read;
};

/// It refers to the bytes.
ByteSource source_of(ByteView bytes);

/// An opened restore file, of any released format. The imprints and footprints are read when asked for.
class RestoreFile : public History {
public:
    /// Checks every byte. It fails only if the heights cannot be trusted, and lists any other damage.
    explicit RestoreFile(ByteSource source);

    std::shared_ptr<const Imprint> imprint(size_t block) const override;
    std::optional<std::vector<Footprint>> footprints() const override;
    Bytes packed_imprint(size_t block) const;

    /// Whether writing it again, with these same blocks, would only give what it already says.
    bool already_says(const Manifest& wanted) const;

private:
    void read_sections();
    std::optional<Bytes> read_checked(const Extent& extent, uint64_t seed) const;

    ByteSource source_;
    uint32_t format_ = 0;
    std::vector<Extent> imprints_;
    std::optional<Extent> footprints_;
};

class RestoreWriter {
public:
    /// `append` takes the file's bytes in order.
    explicit RestoreWriter(std::function<void(ByteView)> append);

    /// Blocks come in order.
    void add(BlockEntry entry, ByteView packed_imprint);
    void finish(const Manifest& manifest, std::span<const Footprint* const> footprints);

    const std::vector<BlockEntry>& blocks() const { return blocks_; }

private:
    Extent write(ByteView bytes, uint64_t seed);

    std::function<void(ByteView)> append_;
    uint64_t size_ = 0;
    std::vector<BlockEntry> blocks_;
    std::vector<Extent> imprints_;
};

}  // namespace pathground
