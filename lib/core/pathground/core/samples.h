#pragma once

#include <cstring>

#include "pathground/core/grid.h"
#include "pathground/core/hash.h"
#include "pathground/core/storage.h"

namespace pathground {

/// Maps are read, baked, hashed and written in squares of this many texels.
inline constexpr int block_side = 256;

/// A window of a file's samples, bit for bit, in this machine's byte order.
struct Samples {
    Window window;
    size_t texel_size = 0;
    Bytes bytes;
    /// For a map with a mask or an alpha band, 0 at each texel that has no data whatever its sample. Else
    /// empty.
    std::vector<uint8_t> mask;

    Samples() = default;
    Samples(const Window& area, size_t size) : window(area), texel_size(size), bytes(area.size() * size) {}
    std::byte* at(int col, int row) { return bytes.data() + window.index(col, row) * texel_size; }
    const std::byte* at(int col, int row) const { return bytes.data() + window.index(col, row) * texel_size; }
};

template <class T>
T load(const std::byte* from, size_t index = 0) {
    T value;
    std::memcpy(&value, from + index * sizeof value, sizeof value);
    return value;
}

template <class T>
void store(std::byte* to, size_t index, T value) {
    std::memcpy(to + index * sizeof value, &value, sizeof value);
}

/// Calls `work` with a zero of the unsigned type of `size` bytes.
template <class Work>
void with_bits(size_t size, Work&& work) {
    if (size == 1) work(uint8_t{});
    if (size == 2) work(uint16_t{});
    if (size == 4) work(uint32_t{});
    if (size == 8) work(uint64_t{});
}

inline double sample_at(const Samples& samples, SampleType type, size_t index) {
    return with_sample_type(type, [&](auto zero) {
        return static_cast<double>(load<decltype(zero)>(samples.bytes.data(), index));
    });
}

inline bool is_masked(const Samples& samples, size_t index) {
    return !samples.mask.empty() && samples.mask[index] == 0;
}

uint64_t content_hash(const Samples& samples);

/// Copies the texels that both have.
void paste(const Samples& from, Samples& to);

/// Files mark no data with the lowest float and its many roundings, declared or not.
inline bool is_no_data(double sample, const Storage& storage) {
    return std::isnan(sample) || std::abs(sample) > 1e30 || storage.means_no_data(sample);
}

/// How many texels hold a void marker that the storage does not declare.
uint64_t count_undeclared_voids(const Samples& samples, const Storage& storage);

/// Reads the texels that both have. `samples` lies at `window` in the grid of `heights`.
void read_heights(const Samples& samples, const Window& window, const Storage& storage, Heights& heights);

/// Stores each height of `window` that differs from `before`; the other samples keep their bits.
void write_changes(const Heights& before, const Heights& after, const Window& window, const Storage& storage,
                   Samples& samples);

/// The same heights in another storage, rounded to the nearest. It fails for a height, or for no data, that
/// the other cannot hold.
Samples converted(const Samples& samples, const Storage& from, const Storage& to);

/// For a format that has no mask: the masked texels become no-data samples. It fails if there can be none.
Samples without_mask(Samples samples, const Storage& storage);

/// Whether converting, and converting back, gives the same bits.
bool converts_exactly(const Samples& samples, const Storage& from, const Storage& to);

/// Float32 `after` - `before` in `unit` metres, and 0 where nothing changed.
Samples difference(const Heights& before, const Heights& after, const Window& window, double unit);

}  // namespace pathground
