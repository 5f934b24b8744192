#pragma once

#include <map>

#include "pathground/conform/changes.h"
#include "pathground/design/design.h"

namespace pathground {

struct GroundOptions {
    Vec2 cell{1, 1};    ///< Metres between texels. Texel (col, row) stands at (col * cell.x, row * cell.y).
    double bed = 0.05;  ///< The least height of a road over the ground, in metres.
    Storage storage;    ///< Conformed heights are rounded to what this holds: Float32, unless set.
    int tile = 64;      ///< The side, in texels, of the tiles that are recomputed and reported.
};

/// A ground in memory that roads are conformed into, and taken out of again, as an editor changes them.
///
/// Heights are metres, and unknown (NaN) for no data. After each call the ground equals a bake from scratch
/// of the same footprints on the same base, and keeps the same promise as the command line. A Ground is for
/// one thread at a time, and spreads its own work over TBB's.
class Ground {
public:
    using Tiles = std::set<ChangedTile>;

    /// A ground with no terrain. Every call on it does nothing.
    Ground() = default;
    /// Each terrain's window is its place in one grid, with no negative column or row. Terrains may share
    /// texels, and must then agree on them. Heights must be ones that the storage holds.
    explicit Ground(std::vector<Heights> terrains, const GroundOptions& options = {});

    /// Whether there is any terrain.
    bool present() const { return !terrains_.empty(); }
    const Grid& grid() const { return grid_; }

    /// A terrain's heights as they are now. An editor may sculpt them at any time, but not resize them.
    Heights& heights(size_t terrain) { return terrains_.at(terrain).now; }
    const Heights& heights(size_t terrain) const { return terrains_.at(terrain).now; }

    /// Bilinear, and clamped at the ground's border: with the roads, and without them.
    double height(Vec2 place) const;
    double base_height(Vec2 place) const;

    /// Whether any height was sculpted since its tile was last conformed, so that the promise may not hold.
    /// It reads every height.
    bool stale() const;
    /// Takes what was sculpted into the base, and conforms those tiles to `all` again.
    Tiles settle(std::span<const Footprint> all);

    /// Brings the ground up to date after footprints were added, moved or deleted, and returns the tiles to
    /// rebuild. `all` is every footprint that there now is. `changed` holds the new and the moved ones, and
    /// for a deleted one anything of its name; the ground remembers where each name used to lie.
    Tiles conform(std::span<const Footprint> changed, std::span<const Footprint> all);

    /// Takes every road out, and keeps what was sculpted.
    Tiles restore();

    /// What `design` needs to drape a network over this ground's base. It refers to the ground.
    Site site() const;

private:
    using TileId = std::pair<size_t, size_t>;  // A terrain, and one of its tiles.

    /// A tile as it was left.
    struct State {
        uint64_t hash = 0;
        std::vector<double> before, after;  // Empty unless a road changed it.
    };
    struct Terrain {
        Heights now;
        Tiling tiles;
        std::vector<State> states;
    };

    /// A texel's base, from what the last conform found and left in its tile and what is there now.
    double unbaked(const Terrain& terrain, const Window& tile, const State& state, int col, int row) const;
    double texel(int col, int row, bool is_base) const;
    Heights base_of(const Window& window) const;
    bool is_sculpted(TileId id) const;
    std::vector<TileId> sculpted_tiles() const;
    void add_tiles_in(const Window& window, std::set<TileId>& tiles) const;
    std::set<TileId> tiles_reached_by(const Footprint& footprint) const;
    Tiles redo(const std::set<TileId>& tiles, std::span<const Footprint> all);

    GroundOptions options_;
    Grid grid_;
    std::vector<Terrain> terrains_;
    std::map<std::string, std::set<TileId>> reached_;  // By footprint name.
};

}  // namespace pathground
