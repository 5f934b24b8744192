#include "pathground/raster/predictor.h"

#include <bit>

// Highway compiles this file once for each instruction set, and the compiler vectorises the plain loops in
// each.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pathground/raster/predictor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pathground::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little, "planes are taken from the last byte to the first");

template <class T>
void subtract(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, size_t count, size_t stride) {
    std::memcpy(to, from, stride * sizeof(T));
    for (size_t i = stride; i < count; ++i)
        store(to, i, static_cast<T>(load<T>(from, i) - load<T>(from, i - stride)));
}

template <class T>
void accumulate(std::byte* row, size_t count) {
    T sum = 0;
    for (size_t i = 0; i < count; ++i) store(row, i, sum = static_cast<T>(sum + load<T>(row, i)));
}

/// A running sum of bytes, sixteen at a time in four doublings.
void accumulate_bytes(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, size_t count) {
    size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::FixedTag<uint8_t, 16> tag;
    const auto last_lane = hn::Set(tag, 15);
    for (auto carry = hn::Zero(tag); i + 16 <= count; i += 16) {
        auto sums = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(from + i));
        sums = hn::Add(sums, hn::ShiftLeftBytes<1>(tag, sums));
        sums = hn::Add(sums, hn::ShiftLeftBytes<2>(tag, sums));
        sums = hn::Add(sums, hn::ShiftLeftBytes<4>(tag, sums));
        sums = hn::Add(sums, hn::ShiftLeftBytes<8>(tag, sums));
        hn::StoreU(hn::Add(sums, carry), tag, reinterpret_cast<uint8_t*>(to + i));
        carry = hn::Add(carry, hn::TableLookupBytes(sums, last_lane));
    }
#endif
    for (; i < count; ++i)
        store(to, i, static_cast<uint8_t>(load<uint8_t>(from, i) + (i > 0 ? load<uint8_t>(to, i - 1) : 0)));
}

template <size_t Size>
void to_planes(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, size_t count) {
    for (size_t i = 0; i < count; ++i)
        for (size_t plane = 0; plane < Size; ++plane)
            to[plane * count + i] = from[i * Size + Size - 1 - plane];
}

template <size_t Size>
void from_planes(const std::byte* HWY_RESTRICT from, std::byte* HWY_RESTRICT to, size_t count) {
    for (size_t i = 0; i < count; ++i)
        for (size_t plane = 0; plane < Size; ++plane)
            to[i * Size + Size - 1 - plane] = from[plane * count + i];
}

void apply_to_row(int predictor, size_t size, size_t bands, std::byte* row, std::byte* scratch,
                  size_t count) {
    if (predictor == 3) {
        (size == 4 ? to_planes<4> : to_planes<8>)(row, scratch, count);
        return subtract<uint8_t>(scratch, row, count * size, 1);
    }
    std::memcpy(scratch, row, count * size);
    (size == 1   ? subtract<uint8_t>
     : size == 2 ? subtract<uint16_t>
     : size == 4 ? subtract<uint32_t>
                 : subtract<uint64_t>)(scratch, row, count, bands);
}

void undo_in_row(int predictor, size_t size, std::byte* row, std::byte* scratch, size_t count) {
    if (predictor == 3) {
        accumulate_bytes(row, scratch, count * size);
        return (size == 4 ? from_planes<4> : from_planes<8>)(scratch, row, count);
    }
    (size == 1   ? accumulate<uint8_t>
     : size == 2 ? accumulate<uint16_t>
     : size == 4 ? accumulate<uint32_t>
                 : accumulate<uint64_t>)(row, count);
}

}  // namespace pathground::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pathground {

HWY_EXPORT(apply_to_row);
HWY_EXPORT(undo_in_row);

void apply_predictor(int predictor, size_t sample_size, Samples& samples) {
    const size_t row_size = static_cast<size_t>(samples.window.width) * samples.texel_size;
    Bytes scratch(row_size);
    for (size_t start = 0; start < samples.bytes.size() && predictor != 1; start += row_size)
        HWY_DYNAMIC_DISPATCH(apply_to_row)
    (predictor, sample_size, samples.texel_size / sample_size, &samples.bytes[start], scratch.data(),
     row_size / sample_size);
}

void undo_predictor(int predictor, Samples& samples) {
    const auto count = static_cast<size_t>(samples.window.width);
    Bytes scratch(count * samples.texel_size);
    for (size_t start = 0; start < samples.bytes.size() && predictor != 1; start += scratch.size())
        HWY_DYNAMIC_DISPATCH(undo_in_row)
    (predictor, samples.texel_size, &samples.bytes[start], scratch.data(), count);
}

}  // namespace pathground
#endif
