#include "pathground/core/hash.h"

#include <xxhash.h>

namespace pathground {

uint64_t hash_bytes(ByteView bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

StreamHash::StreamHash() : state_(XXH3_createState(), XXH3_freeState) {
    XXH3_64bits_reset(static_cast<XXH3_state_t*>(state_.get()));
}

void StreamHash::add(ByteView bytes) {
    XXH3_64bits_update(static_cast<XXH3_state_t*>(state_.get()), bytes.data(), bytes.size());
}

uint64_t StreamHash::value() const { return XXH3_64bits_digest(static_cast<XXH3_state_t*>(state_.get())); }

}  // namespace pathground
