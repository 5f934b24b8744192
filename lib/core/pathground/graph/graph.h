#pragma once

#include "pathground/core/error.h"
#include "pathground/core/site.h"
#include "pathground/roads/network.h"

/// The first stage of a design: what meets what.
namespace pathground {

/// No index.
inline constexpr size_t none = ~size_t{0};

/// Ends this close together are one place.
inline constexpr double end_tolerance = 0.5;

/// A RoadPoint, or a place between two.
struct LinePoint {
    Vec2 at;
    double height = unknown;  ///< Known all along an authored line, and nowhere on a draped one.
    double width = 0;
    double bank = unknown;
    Vec3 wing;
    double pin = unknown;  ///< A height that a draped line must pass through.
    double place = 0;      ///< The index of the road's point that it is, or between two of those.
};

/// What holds for a stretch of a road.
struct Stretch {
    const Road* road = nullptr;
    Role role = Role::ground;
    bool authored = false;

    int layer() const { return layer_of(*road, role); }
    bool is_river() const { return road->tier.river; }
};

/// A stretch of a road's centre line, cleaned and cut to the map.
struct Line : Stretch {
    std::vector<LinePoint> points;
    std::array<bool, 2> clipped{};  ///< Whether the start, and the end, is only where it leaves the map.
};

/// A part of a line from one node, or free end, to the next.
struct Link : Stretch {
    size_t line = 0;
    std::vector<LinePoint> points;
    std::array<size_t, 2> node{none, none};
    std::array<bool, 2> clipped{};
};

struct Graph {
    std::vector<Link> links;  ///< Those of one line are consecutive.
    size_t nodes = 0;
};

/// It points into the network. Railways are links that meet nothing.
Graph build_graph(const Network& network, const Site& site, std::vector<Warning>& warnings);

inline LinePoint mix_points(const LinePoint& a, const LinePoint& b, double t) {
    if (t <= 0 || t >= 1) return t <= 0 ? a : b;
    return {mix(a.at, b.at, t),      mix(a.height, b.height, t), mix(a.width, b.width, t),
            mix(a.bank, b.bank, t),  mix(a.wing, b.wing, t),     unknown,
            mix(a.place, b.place, t)};
}

inline bool is_same_point(const LinePoint& a, const LinePoint& b) {
    return distance(a.at, b.at) + length(plan(a.wing - b.wing)) <= 1e-4;
}

/// A road's settings at a LinePoint's `place`.
Tier tier_at(const Road& road, double place);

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
