#pragma once

#include <memory>
#include <set>
#include <span>
#include <vector>

#include "pathground/design/design.h"
#include "pathground/ground/edits.h"

namespace pathground {

struct GroundOptions {
    Vec2 cell{1, 1};    ///< Metres between texels. Texel (col, row) stands at (col * cell.x, row * cell.y).
    double bed = 0.05;  ///< The least height of a road over the ground, in metres.
    /// Conformed heights are rounded to what this holds: Float32, or Float64 if the heights need that.
    Storage storage;
    int tile = 64;  ///< The side, in texels, of the tiles that are recomputed and reported.
};

/// Samples that the caller keeps, row by row, for a Ground to conform in place.
struct SampleArray {
    void* samples = nullptr;
    Window window;
    Storage storage;  ///< Their type, and the metres that they stand for.
};

/// A ground in memory that roads are conformed into, and taken out of again, as an editor changes them.
///
/// Heights are metres, and unknown (NaN) for no data. After each call the ground equals a bake from scratch
/// of the same footprints on the same base, just as the command line would make it. A call that throws
/// changes no height. A Ground is for one thread at a time, and spreads its own work over several.
class Ground {
public:
    using Tiles = std::set<ChangedTile>;

    /// A ground with no terrain. Every call on it does nothing.
    Ground();

    /// Each terrain's window is its place in one grid, with no negative column or row. Terrains may share
    /// texels, and must then agree on them.
    ///
    /// `histories` is empty, or holds a restore file for each terrain, from `save` or from the command line.
    /// An empty one stands for a terrain that is not baked. The storage and the settings are then those of
    /// the bake.
    explicit Ground(std::vector<Heights> terrains, const GroundOptions& options = {},
                    const std::vector<Bytes>& histories = {});

    /// The same over the caller's arrays, which must outlive the ground. An array of floats or whole numbers
    /// that is of its history's own type holds the samples just as that map does.
    static Ground over(std::vector<SampleArray> arrays, const GroundOptions& options = {},
                       const std::vector<Bytes>& histories = {});

    /// A copy of a ground over the caller's arrays would share them, so that is refused.
    Ground(const Ground& other);
    Ground& operator=(const Ground& other);
    Ground(Ground&& other) noexcept;
    Ground& operator=(Ground&& other) noexcept;
    ~Ground();

    /// Whether there is any terrain.
    bool present() const { return state_ != nullptr; }
    const Grid& grid() const;

    /// A terrain's heights as they are now. An editor may sculpt them at any time, but not resize them. A
    /// ground over the caller's arrays has none.
    Heights& heights(size_t terrain) { return heights_.at(terrain); }
    const Heights& heights(size_t terrain) const { return heights_.at(terrain); }

    /// Bilinear, and clamped at the ground's border: with the roads, and without them.
    double height(Vec2 place) const;
    double base_height(Vec2 place) const;

    /// Designs a whole network on the base, takes in any sculpting, redoes the tiles that either changes, and
    /// returns those to rebuild. Without `settings`, the last ones stay. Of them only the bed applies here,
    /// since a network's roads carry their own tiers; the rest are saved with the history.
    Tiles conform(const Network& network);
    Tiles conform(const Network& network, const Settings& settings);

    /// Brings the ground up to date after footprints were added, moved or deleted. `all` is every footprint
    /// that there now is. `changed` holds the new and the moved ones, and for a deleted one anything of its
    /// name; the ground remembers where each name used to lie. Only the tiles that they reach are looked at,
    /// unless one of those was sculpted.
    Tiles conform(std::span<const Footprint> changed, std::span<const Footprint> all);

    /// Whether any height was edited since its tile was last conformed, so that the promise may not hold.
    /// It reads every height.
    bool stale() const;
    /// Takes the edits into the base, and conforms those tiles to `all` again.
    Tiles settle(std::span<const Footprint> all);
    /// The same with the footprints as they are. This is the way on after ErrorCode::unclear_edits.
    Tiles settle(Edits edits);

    /// Takes every road out, and keeps what was sculpted.
    Tiles restore();

    /// A terrain's history, as the bytes of a restore file. It is the only copy of the ground under the
    /// roads.
    Bytes save(size_t terrain = 0) const;

    const Settings& settings() const;
    /// The surfaces that the ground is conformed to.
    std::span<const Footprint> footprints() const;
    /// Those of the last design, and of the ground under it.
    std::vector<Warning> warnings() const;

    /// What `design` needs to drape a network over this ground's base. It refers to the ground.
    Site site() const;

private:
    class State;

    State& state() const;

    std::vector<Heights> heights_;
    std::unique_ptr<State> state_;
};

}  // namespace pathground
