#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "pathground/core/hash.h"

/// The plain little-endian values that a restore file is made of.
namespace pathground {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");

[[noreturn]] void fail_damaged();

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Only numbers and lists of them can be written, so no struct's layout becomes part of the format.
struct ByteWriter {
    Bytes bytes;

    void raw(ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

    template <Plain... T>
    void values(const T&... each) {
        const size_t start = bytes.size();
        bytes.resize(start + (sizeof each + ...));
        std::byte* to = &bytes[start];
        ((std::memcpy(to, &each, sizeof each), to += sizeof each), ...);
    }

    /// A count, then the elements.
    template <class List>
    requires Plain<typename List::value_type>
    void list(const List& many) {
        values(uint64_t{many.size()});
        raw(std::as_bytes(std::span(many)));
    }

    template <class T, class Each>
    void list(const std::vector<T>& many, Each&& each) {
        values(uint64_t{many.size()});
        for (const T& one : many) each(one);
    }

    void flag(bool is_set) { values(static_cast<uint8_t>(is_set)); }
};

/// The mirror of ByteWriter, so that one function can describe a layout for both. It never reads past its
/// end.
struct ByteReader {
    ByteView bytes;

    ByteView raw(size_t size) {
        if (size > bytes.size()) fail_damaged();
        const ByteView taken = bytes.first(size);
        bytes = bytes.subspan(size);
        return taken;
    }

    template <Plain... T>
    void values(T&... each) {
        (std::memcpy(&each, raw(sizeof each).data(), sizeof each), ...);
    }

    template <class List>
    requires Plain<typename List::value_type>
    void list(List& many) {
        constexpr size_t size = sizeof(typename List::value_type);
        many.resize(count(size));
        if (!many.empty()) std::memcpy(many.data(), raw(many.size() * size).data(), many.size() * size);
    }

    template <class T, class Each>
    void list(std::vector<T>& many, Each&& each) {
        many.clear();
        for (size_t left = count(1); left > 0; --left) each(many.emplace_back());
    }

    void flag(bool& is_set) { is_set = raw(1)[0] != std::byte{0}; }

private:
    size_t count(size_t least_size);
};

/// One Zstandard frame.
Bytes pack(ByteView bytes);

/// Fails if the frame is damaged, or holds more than `most` bytes.
Bytes unpack(ByteView packed, size_t most = size_t{1} << 32U);

}  // namespace pathground
