#pragma once

#include <set>

#include "pathground/conform/conform.h"
#include "pathground/design/design.h"
#include "pathground/ground/tiled_ground.h"

namespace pathground {

/// A terrain that is to be baked, and the bake that its result replaces.
struct BakeTarget {
    size_t terrain = 0;
    /// Of the store that holds that bake, on the same grid: the ground's own, to bake in place. Null if none.
    const Audit* last = nullptr;
    size_t last_terrain = 0;
};

struct BakedBlock {
    Samples samples;
    Imprint imprint;
    BlockEntry entry;     ///< But for the hashes of what is stored.
    Heights base, baked;  ///< Empty if nothing changed.
};

/// A window's base heights, and those conformed. Both reach a little past the window.
struct ConformedWindow {
    Heights base;
    Conformed ground;
};

/// One bake of a ground: which blocks of the last one still stand, and the rest made anew. It writes nothing.
/// Its const calls may come from any number of threads.
class Baker {
public:
    /// `targets` rise by terrain. `tile` is the side of the squares that are conformed at once, and reported.
    Baker(const TiledGround& ground, std::vector<BakeTarget> targets, double bed, int tile);

    /// The ground to design on. What the design samples is noted, and what the last bake noted is used again.
    Site site();
    std::vector<Soundings> soundings_in(BlockId id) const;

    /// Whether the last bake had the same base in a block.
    bool has_same_base(BlockId id) const;
    /// Whether the last bake had the same base and footprints in and round a block, so it would come out the
    /// same.
    bool would_repeat(BlockId id, const Scene& scene) const;
    /// Whether it also still lies there as that bake left it.
    bool can_keep(BlockId id, const Scene& scene) const;
    const BlockEntry& last_entry(BlockId id) const;

    BakedBlock bake(BlockId id, const Scene& scene) const;
    /// The entry of a block that no road reaches or reached, if it is passed on without being decoded.
    BlockEntry unread_entry(BlockId id) const;
    ConformedWindow conform_window(const Window& window, const Scene& scene) const;
    /// Compared with what an engine has loaded: the last bake, or else the ground.
    std::set<ChangedTile> changes_in(BlockId id, const Samples& baked) const;

    uint64_t recipe(size_t terrain) const;

private:
    const BakeTarget* target_of(size_t terrain) const;
    bool is_in_place(const BakeTarget& target) const { return target.last == &ground_.audit(); }
    bool has_same_base_in(const Window& window) const;
    uint64_t source_hash(BlockId id) const;
    Soundings sound(BlockId id, const std::vector<Vec2>& places) const;
    std::vector<double> sample(std::span<const Vec2> places);

    const TiledGround& ground_;
    std::vector<BakeTarget> targets_;
    double bed_;
    int tile_;
    std::vector<Window> terrains_;
    BlockAnswers same_base_;
    std::map<BlockId, std::vector<Soundings>> soundings_;
};

}  // namespace pathground
