#pragma once

#include "pathground/conform/measure.h"
#include "pathground/core/hash.h"

/// The binary parts of a restore file.
namespace pathground {

/// Base heights that the design asked for within one block, kept so that the next need not decode it.
struct Soundings {
    uint64_t key = 0;  ///< The hash of the places.
    std::vector<double> heights;
};

/// What is kept about each block of the map. A hash of 0 was not taken.
struct BlockEntry {
    /// Of the block as written: decoded, and as it lies in the file.
    uint64_t samples_hash = 0, encoded_hash = 0;
    uint64_t base_hash = 0, source_hash = 0;  ///< The same, of the base.
    uint64_t fingerprint = 0;                 ///< Of the footprints that reach it.
    uint64_t diff_hash = 0;                   ///< Of the diff's block as it lies in its file.
    uint64_t edits_offset = 0, edits_size = 0;
    Measures measures;
    std::vector<Soundings> soundings;
};

Bytes encode_entries(const std::vector<BlockEntry>& entries);
std::vector<BlockEntry> decode_entries(ByteView bytes);

Bytes encode_footprints(std::span<const Footprint* const> footprints);
std::vector<Footprint> decode_footprints(ByteView bytes);

}  // namespace pathground
