#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace pathground {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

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
