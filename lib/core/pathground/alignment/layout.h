#pragma once

#include "pathground/alignment/direction.h"
#include "pathground/core/polygon.h"
#include "pathground/design/design.h"
#include "pathground/roads/digest.h"

/// The working state of a design. Each stage fills in more of it.
namespace pathground {

/// No index.
inline constexpr size_t none = ~size_t{0};

inline constexpr int authored_stage = -1;

/// A road's centre line, cleaned and cut to the map.
struct Line {
    const Road* road = nullptr;
    std::vector<RoadPoint> points;
    bool authored = false;
    std::array<bool, 2> clipped{};  ///< Whether the start, and the end, is only where it leaves the map.
};

/// A straight piece of an alignment.
struct Leg {
    RoadPoint from, to;
    const Road* road = nullptr;
    bool reversed = false;  ///< Against the direction that the road was drawn in.
};

enum Side : uint8_t { left, right };

/// A cross-section. Several share one place and one `along` where they fan round a corner.
struct Station {
    Vec2 at, tangent;
    double along = 0;
    double half_width = 0;
    std::array<Vec3, 2> edge;    ///< By Side.
    double height = unknown;     ///< Of the surface, at the centre.
    double tilt = unknown;       ///< Rise toward the left edge, per metre.
    double ground = unknown;     ///< Base height plus bed: where the surface would lie with no earthworks.
    double guide = unknown;      ///< The same, bridged across gaps in the data and across spans.
    const Road* road = nullptr;  ///< Of the stretch that starts here.
    bool reversed = false;
    bool swallowed = false;  ///< Wholly on a platform, which stands in for it.

    const Tier& tier() const { return road->tier; }
    double reach() const { return half_width + road->tier.earthworks.shoulder; }
};

/// Stations whose inner edges meet in one point, on a bend too tight for the road's width.
struct Fold {
    Side side;
    size_t first, last;
    /// The point's share of the way to the station before the first, and after the last.
    double before, after;
};

/// A station that lies on another surface, or within its shoulder, and so takes its height.
struct Contact {
    size_t station;
    size_t parent;          ///< An alignment; or a platform, if there is no `parent_station`.
    size_t parent_station;  ///< The nearest.
    bool at_node = false;
    bool is_alongside = false;  ///< It only runs beside the parent, and does not come from a node on it.

    bool to_platform() const { return parent_station == none; }
};

/// An alignment's passage through a node.
struct Visit {
    size_t node;
    size_t vertex;  ///< The leg that starts here.
    size_t station = 0;
};

/// A whole road: lines joined end to end through junctions, however they were split into features.
struct Alignment {
    std::vector<Leg> legs;
    std::vector<Visit> visits;
    std::vector<Station> stations;
    std::vector<Fold> folds;
    std::vector<Contact> contacts;  ///< By station.
    bool authored = false, closed = false;
    bool left_out = false;  ///< No height can be found for it, or it is out of focus.
    std::array<bool, 2> clipped{};
    /// Alignments are solved in rising order of stage, and a later one never moves an earlier one.
    int stage = 0;

    size_t last() const { return stations.size() - 1; }
};

struct Passage {
    size_t alignment, station;
};

/// A place where roads meet. The first passage is the parent, which keeps its line.
struct Node {
    std::vector<Passage> passages;
};

/// Two roads that cross with no junction, one of them on a span. Places are metres along each alignment.
struct Overpass {
    size_t upper, lower;
    double upper_along, lower_along;
    double sine;  ///< Of the angle between them.
};

/// A round junction or a pad: a surface that draped roads come to meet.
struct Platform {
    const Part* part = nullptr;
    std::vector<Ring> rings;
    Vec2 center;
    double height = unknown;
    const Junction* junction = nullptr;
    bool authored = false, left_out = false;
};

struct Layout {
    std::vector<Alignment> alignments;  ///< Seniors first.
    std::vector<Node> nodes;
    std::vector<Platform> platforms;
    std::vector<Overpass> overpasses;
};

/// How high a draped surface lies over ground that it leaves unchanged.
inline double lift(const Site& site) { return site.bed + site.storage.engine_slack; }

/// The usual distance between stations.
inline double station_spacing(const Grid& grid) { return std::clamp(length(grid.cell) / 12, 2.0, 8.0); }

/// A square of a fixed lattice. What is anchored to one is not moved by an edit elsewhere.
using Square = std::pair<int, int>;
inline Square square_of(Vec2 p, double side) { return {floor_int(p.x / side), floor_int(p.y / side)}; }

inline bool runs_straight(const Tier& tier) { return tier.smoothing >= 0.995; }

inline RoadPoint mix_points(const RoadPoint& a, const RoadPoint& b, double t) {
    if (t <= 0 || t >= 1) return t <= 0 ? a : b;
    return {mix(a.at, b.at, t), mix(a.height, b.height, t), mix(a.width, b.width, t), mix(a.bank, b.bank, t),
            mix(a.wing, b.wing, t)};
}

/// Fills each run of unknown values that lies between known ones, in a straight line by `along`.
template <class Item, class Along, class Value>
void bridge_gaps(std::vector<Item>& items, Along&& along, Value&& value) {
    for (size_t i = 0, before = none; i < items.size(); ++i) {
        if (!known(value(items[i]))) continue;
        for (size_t k = before + 1; before != none && k < i; ++k) {
            const double span = along(i) - along(before);
            value(items[k]) =
                mix(value(items[before]), value(items[i]), span > 0 ? (along(k) - along(before)) / span : 0);
        }
        before = i;
    }
}

}  // namespace pathground
