#pragma once

#include "pathground/roads/settings.h"

/// Roads as they were drawn. By the time a Network is designed, its places are in plan metres.
namespace pathground {

struct RoadPoint {
    Vec2 at;
    double height = unknown;  ///< Of the surface. A road with none known is draped.
    double width = 0;         ///< 0: the tier's.
    double bank = unknown;    ///< Degrees, raising the left edge. Unknown: automatic.
    /// For a road given as cross-sections, the step from the centre to the left edge. Else zero.
    Vec3 wing;
    /// Its unknown height is to be designed, and not filled in straight. A road with any such point is
    /// draped, and the heights that it does have are pins.
    bool is_free = false;
};

/// The steps from a point to its two Bezier handles.
struct Handles {
    std::optional<Vec3> in, out;
};

/// What every part of a network has.
struct Part {
    std::string id;
    std::string source;  ///< The file, for messages.
    std::string tier_name = "road";
    Tier tier;
};

/// Which way a road is driven, beside the way that it is drawn.
enum class Traffic : int8_t { backward = -1, both_ways, forward };

struct Road : Part {
    std::vector<RoadPoint> points;
    bool spline = false;
    bool has_sections = false;
    bool is_incomplete = false;  ///< Its file lacks some of its points.
    Role role = Role::ground;
    std::optional<int> layer;  ///< Unless it is set, 1 on a bridge and -1 in a tunnel.
    Traffic traffic = Traffic::both_ways;
    bool is_built = true;  ///< False for one of a network's `railways`.
    /// Its heights come from a design, so it already lies on the roads that it meets, and is not twisted
    /// again.
    bool is_frozen = false;
    bool is_hand_drawn = false;  ///< An end that just misses another road is then worth a warning.

    // Each of these is empty, or has an entry for each point.
    std::vector<Handles> handles;
    std::vector<Role> roles;  ///< Of the stretch that starts there, in place of `role`.
    std::vector<Tier> tiers;  ///< In place of `tier`. The numbers change evenly from one to the next.
};

/// The layer of a stretch of a road. On one that has spans here and there, `layer` is theirs alone.
inline int layer_of(const Road& road, Role role) {
    const int usual = role == Role::bridge ? 1 : role == Role::tunnel ? -1 : 0;
    const bool is_its_own = road.roles.empty() ? role == road.role : role != Role::ground;
    return is_its_own ? road.layer.value_or(usual) : usual;
}

/// A round junction, placed by hand.
struct Junction : Part {
    Vec2 center;
    double height = unknown;
    double radius = 0;
    std::vector<double> ring;  ///< Heights round the rim, evenly spaced.
    double ring_start = 0;     ///< The heading of the ring's first height, in radians.
    bool ring_clockwise = false;
};

/// A level pad, or protected ground.
struct Area : Part {
    std::vector<Ring> rings;  ///< The outline, then any holes.
    bool is_protected = false;
    double height = unknown;
};

/// A surface that the user made, to be conformed to as it is.
struct Mesh {
    Footprint surface;
    std::string source;
};

struct Network {
    std::vector<Road> roads;
    std::vector<Junction> junctions;
    std::vector<Area> areas;
    std::vector<Mesh> meshes;
    std::vector<Road> railways;                    ///< They are not built, but bridges clear them.
    size_t default_tiers = 0, default_widths = 0;  ///< Roads that named none.
    size_t skipped = 0;                            ///< Features that are no road.
    size_t unread_values = 0;  ///< Tags and fields that are no value of their kind, and so override nothing.
};

/// Reads plain JSON or GeoJSON whose coordinates are plan metres, as the manual's page on roads describes
/// them.
Network parse_roads(std::string_view json, const Settings& settings = default_settings());

}  // namespace pathground
