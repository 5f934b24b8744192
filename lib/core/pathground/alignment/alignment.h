#pragma once

#include <memory>

#include "pathground/alignment/direction.h"
#include "pathground/core/limits.h"
#include "pathground/graph/graph.h"

namespace pathground {

/// The rank of rivers, and of roads whose heights are given. They come before every tier.
inline constexpr int fixed_rank = -1;

/// From 0, for the highest priority.
inline int rank_of(const Tier& tier) { return floor_int((limits::priority - tier.priority) * 1000 + 0.5); }

enum Side : uint8_t { left, right };

/// A cross-section in plan. Several share one place and one `along` where they fan round a corner.
struct Station {
    Vec2 at, tangent;
    std::array<Vec2, 2> edge;  ///< By Side.
    double along = 0;
    double half_width = 0;
    double height = unknown;  ///< Of the centre, if it was authored.
    double bank = unknown;    ///< Rise toward the left edge, per metre, before any junction tilts it.
    /// These five are of the segment that starts here.
    const Road* road = nullptr;
    const Tier* settings = nullptr;
    int layer = 0;
    Role role = Role::ground;
    bool reversed = false;
    bool is_vertex = false;  ///< It stands on a point of the line, and not between two.

    const Tier& tier() const { return *settings; }
    double reach() const { return half_width + tier().earthworks.shoulder; }
};

/// Stations whose inner edges meet in one point, on a bend too tight for the road's width.
struct Fold {
    Side side;
    size_t first, last;
    /// The point's share of the way to the station before the first, and after the last.
    double before, after;
};

/// An alignment's passage through a node.
struct Visit {
    size_t node;
    size_t station;
};

/// A height that a draped road must pass through.
struct HeightPin {
    size_t station;
    double height;
};

/// What holds for the whole of a road.
struct Traits {
    /// A hash of its ends and their roads' names. An edit elsewhere, or between its ends, leaves it the same.
    uint64_t id = 0;
    /// Ranks are solved in rising order, so a later one never moves an earlier one.
    int rank = 0;
    /// Within a rank, a road that lies on or beside many others for long is solved after them, in a turn of
    /// its own. Together they would be one dense system, and gain nothing by it.
    int turn = 0;
    bool authored = false, closed = false, is_river = false;
    bool is_frozen = false;  ///< Authored, with the heights of an earlier design.
    bool is_built = true;    ///< A railway is only there to be cleared.
    std::array<bool, 2> clipped{};

    std::pair<int, int> order() const { return {rank, turn}; }
};

/// A whole road in plan: lines joined end to end through junctions, however they were split into features.
struct Alignment : Traits {
    std::vector<Station> stations;
    std::vector<Visit> visits;  ///< In order.
    std::vector<Fold> folds;
    std::vector<HeightPin> pins;  ///< In order.
    /// What its stations' settings point to, where those change along a road.
    std::vector<std::shared_ptr<const Tier>> varied_settings;

    size_t last() const { return stations.size() - 1; }
    bool is_end(size_t station) const { return !closed && (station == 0 || station == last()); }
};

/// Whether a fold is so long that its fan of triangles may lie over itself.
inline bool is_deep(const Alignment& alignment, const Fold& fold) {
    const Station& first = alignment.stations[fold.first];
    return alignment.stations[fold.last].along - first.along > 3 * first.half_width;
}

struct Passage {
    size_t alignment, station;
};

/// A place where roads meet. The first passage is that of the through road, or else of the senior one.
struct Node {
    std::vector<Passage> passages;
};

/// Consecutive stations, with both ends.
struct StationRange {
    size_t first = 0, last = 0;

    bool contains(size_t station) const { return station >= first && station <= last; }
};

/// The most that stations lie apart.
inline double station_spacing(const Grid& grid) { return std::clamp(length(grid.cell) / 12, 2.0, 8.0); }

/// A square of a fixed lattice. What is anchored to one is not moved by an edit elsewhere.
using Square = std::pair<int, int>;
inline Square square_of(Vec2 p, double side) { return {floor_int(p.x / side), floor_int(p.y / side)}; }

inline bool runs_straight(const Tier& tier) { return tier.smoothing >= 0.995; }

}  // namespace pathground
