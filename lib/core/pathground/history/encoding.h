#pragma once

#include <span>

#include "pathground/history/history.h"

/// The sections of a restore file. Each decoder fails as damaged for bytes that its encoder cannot have made.
namespace pathground {

/// Where some bytes lie in a restore file, and their hash.
struct Extent {
    uint64_t offset = 0, size = 0, checksum = 0;
};

/// The facts that restoring needs, and for each block its hashes and where its imprint lies.
Bytes encode_index(const Manifest& manifest, const std::vector<BlockEntry>& blocks,
                   const std::vector<Extent>& imprints);
void decode_index(ByteView bytes, History& history, std::vector<Extent>& imprints);

/// The frame, the settings and the options.
Bytes encode_setup(const Manifest& manifest);
void decode_setup(ByteView bytes, Manifest& manifest);

/// The digests of the roads, and the warnings.
Bytes encode_roads(const Manifest& manifest);
void decode_roads(ByteView bytes, Manifest& manifest);

Bytes encode_earlier_blocks(const Manifest& manifest);
void decode_earlier_blocks(ByteView bytes, Manifest& manifest);

/// The recipe, and each block's cache.
Bytes encode_cache(const Manifest& manifest, const std::vector<BlockEntry>& blocks);
void decode_cache(ByteView bytes, History& history);

Bytes encode_footprints(std::span<const Footprint* const> footprints);
/// Format 1 has no details: only each footprint's triangles and earthworks.
std::vector<Footprint> decode_footprints(ByteView bytes, bool has_details);

/// Fails as damaged unless the sizes, types and scales are ones that a bake can have.
void require_sound(const History& history);

/// A block's measures but for its count of texels, in the order of every format.
template <class Stream, class SomeEntry>
void transfer_measures_and_soundings(Stream& stream, SomeEntry& entry) {
    auto& measures = entry.measures;
    stream.values(measures.cut, measures.fill, measures.clearance, measures.steepest, measures.edge_gap);
    for (auto* extremes : {&measures.floating, &measures.trespasses})
        stream.list(*extremes,
                    [&](auto& extreme) { stream.values(extreme.value, extreme.at.x, extreme.at.y); });
    stream.list(entry.soundings, [&](auto& soundings) {
        stream.values(soundings.key);
        stream.list(soundings.heights);
    });
}

}  // namespace pathground
