#pragma once

#include <bit>
#include <cstring>
#include <string>

#include "pathground/core/hash.h"

/// The plain little-endian values that a restore file is made of.
namespace pathground {

static_assert(std::endian::native == std::endian::little, "values are stored as they lie in memory");

[[noreturn]] void fail_damaged();

struct ByteWriter {
    Bytes bytes;

    void raw(ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }
    template <class T>
    void value(const T& one) {
        raw(std::as_bytes(std::span(&one, 1)));
    }
    /// A count, then the elements.
    template <class List>
    void list(const List& many) {
        value<uint64_t>(many.size());
        raw(std::as_bytes(std::span(many)));
    }
    template <class T, class Each>
    void list(const std::vector<T>& many, Each&& each) {
        value<uint64_t>(many.size());
        for (const T& one : many) each(one);
    }
};

/// The mirror of ByteWriter, so that one function can describe a layout for both. It never reads past its
/// end.
struct ByteReader {
    ByteView bytes;

    ByteView raw(size_t size);
    template <class T>
    void value(T& one) {
        std::memcpy(&one, raw(sizeof one).data(), sizeof one);
    }
    template <class List>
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

private:
    size_t count(size_t least_size);
};

/// One Zstandard frame.
Bytes pack(ByteView bytes);
/// Fails if the frame is damaged, or holds more than `most` bytes.
Bytes unpack(ByteView packed, size_t most);

}  // namespace pathground
