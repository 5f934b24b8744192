#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pathground/conform/measure.h"
#include "pathground/core/error.h"
#include "pathground/core/frame.h"
#include "pathground/history/imprint.h"
#include "pathground/roads/digest.h"
#include "pathground/roads/settings.h"

namespace pathground {

/// What is kept about a bake as a whole. It holds no path and no time.
struct Manifest {
    // With the imprints, these are all that it takes to give the ground back.
    std::string bake;       ///< The id that a baked map repeats, if its format can.
    bool in_place = false;  ///< This history is the only copy of the base heights.
    Window window;          ///< The terrain's texels in the whole ground.
    Storage storage;
    Storage original;  ///< As the map was before its samples were made finer.
    bool original_is_half = false;

    // How the bake was asked for. The texts are JSON, read only by those who need them.
    Frame frame;  ///< Of the whole ground, which the footprints are in.
    double bed = 0;
    bool keep_type = false;
    std::string settings, road_options, map_flags;
    uint64_t revision = 0;

    /// Equal for two bakes whose blocks may stand in for one another, given the same base and the same
    /// footprints. 0 if the blocks' caches are missing.
    uint64_t recipe = 0;
    std::vector<PartDigest> parts;  ///< Those that reach this terrain.
    std::vector<Warning> warnings;  ///< Those on this terrain.
    /// Hashes of imprinted blocks as earlier bakes wrote them, oldest first, by which an older map is known.
    std::vector<uint64_t> earlier_blocks;
};

/// Base heights that the design asked for within one block, kept so that the next need not decode it.
struct Soundings {
    uint64_t key = 0;  ///< The hash of the places.
    std::vector<double> heights;
};

/// What is kept about each block. A hash of 0 was not taken.
struct BlockEntry {
    uint64_t imprint_texels = 0;
    /// Of the block as it was baked: its samples, and the bytes that it is stored as.
    uint64_t samples_hash = 0, stored_hash = 0;
    uint64_t base_hash = 0;

    // The rest is a cache, which lets the next bake skip work.
    uint64_t source_hash = 0;  ///< Of the base as it was stored.
    uint64_t fingerprint = 0;  ///< Of the footprints that reach it.
    uint64_t diff_hash = 0;    ///< Of the diff's block as it lies in its file.
    uint64_t undeclared_voids = 0;
    Measures measures;
    std::vector<Soundings> soundings;
};

/// One terrain's last bake. Any number of threads may read it at once.
class History {
public:
    virtual ~History() = default;

    Manifest manifest;
    std::vector<BlockEntry> blocks;
    std::vector<std::string> damaged;  ///< The parts that could not be read. The heights are never one.

    virtual std::shared_ptr<const Imprint> imprint(size_t block) const = 0;
    /// In the plan of the manifest's frame. Nothing, if they are damaged.
    virtual std::optional<std::vector<Footprint>> footprints() const = 0;
};

/// The settings that a bake was made with. It fails if they are lost, or no longer valid.
Settings settings_of(const Manifest& manifest);
RoadOptions road_options_of(const Manifest& manifest);
std::string road_options_text(const RoadOptions& options);

Measures total_measures(std::span<const BlockEntry> blocks);

}  // namespace pathground
