#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "pathground/core/storage.h"

namespace pathground {

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// XXH3. Pass an earlier hash as `seed` to chain several.
uint64_t hash_bytes(ByteView bytes, uint64_t seed = 0);

/// The hash of a container's elements as they lie in memory. They must have no padding.
template <class Range>
uint64_t hash_of(const Range& values, uint64_t seed = 0) {
    return hash_bytes(std::as_bytes(std::span(values)), seed);
}

/// The same hash as `hash_bytes`, of bytes that arrive in pieces.
class StreamHash {
public:
    StreamHash();
    void add(ByteView bytes);
    uint64_t value() const;

private:
    std::shared_ptr<void> state_;
};

}  // namespace pathground
