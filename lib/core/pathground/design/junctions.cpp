#include "pathground/design/junctions.h"

#include "pathground/alignment/locate.h"
#include "pathground/alignment/platforms.h"
#include "pathground/core/parallel.h"
#include "pathground/design/arms.h"

namespace pathground {
namespace {

/// The furthest that the arms of an acute fork are followed to find where they part.
constexpr double longest_fork = 150;
constexpr double least_trim = 0.5;

/// The outline between one arm's left edge and the next arm's right edge.
struct Corner {
    double leaves = 0, joins = 0;  // Metres out along each arm.
    std::vector<Vec3> between;
};

/// Round the outside of a bend.
Corner outer_corner(const Arm& a, const Arm& b, Vec2 centre, double angle) {
    const Vec3 from = edge_of(a, left, 0), to = edge_of(b, right, 0);
    double sweep = turn(plan(from) - centre, plan(to) - centre);
    if (sweep < 0 && angle > 1.5 * pi) sweep += 2 * pi;
    Corner corner;
    const int steps = ceil_int(sweep / radians(15));
    for (int i = 1; i < steps; ++i) {
        const double t = 1.0 * i / steps,
                     radius = mix(distance(centre, plan(from)), distance(centre, plan(to)), t);
        corner.between.push_back(
            at_height(centre + rotated(unit(plan(from) - centre), sweep * t) * radius, unknown));
    }
    return corner;
}

/// On the obtuse side of a skew junction, a narrow arm leaves the wide one behind the node, where that has no
/// edge of its own.
std::optional<Corner> chamfer(const Arm& a, const Arm& b, double angle) {
    if (a.half_width == b.half_width) return std::nullopt;
    const double clear = (a.half_width + b.half_width) / std::sin(angle);
    return a.half_width < b.half_width ? Corner{clear, 0} : Corner{0, clear};
}

std::optional<Corner> corner_between(const Arm& a, const Arm& b, Vec2 centre) {
    const double angle = b.bearing - a.bearing + (b.bearing <= a.bearing ? 2 * pi : 0);
    const double step = distance(plan(edge_of(a, left, 0)), plan(edge_of(b, right, 0)));
    if (angle >= radians(135) && step < 0.01) return Corner{};
    if (angle >= radians(200)) return outer_corner(a, b, centre, angle);
    if (angle >= radians(150)) return Corner{std::min(2 * step, a.room / 2), std::min(2 * step, b.room / 2)};
    const auto parting = where_edges_part(a, b);
    if (!parting) return angle > radians(75) ? chamfer(a, b, angle) : std::nullopt;
    const auto [on_a, on_b] = *parting;
    const double fillet = std::min({a.half_width, b.half_width, (a.room - on_a) / 3, (b.room - on_b) / 3});
    Corner corner{on_a + fillet, on_b + fillet};
    const Vec3 from = edge_of(a, left, corner.leaves), to = edge_of(b, right, corner.joins);
    const Vec3 tip = mix(edge_of(a, left, on_a), edge_of(b, right, on_b), 0.5);
    for (const double t : {0.25, 0.5, 0.75})
        if (fillet > 0.2) corner.between.push_back(mix(mix(from, tip, t), mix(tip, to, t), t));
    return corner;
}

bool is_star_shaped(const std::vector<Vec3>& outline, Vec2 centre) {
    double swept = 0;
    for (size_t i = 0; i < outline.size(); ++i) {
        const Vec2 a = plan(outline[i]) - centre, b = plan(outline[(i + 1) % outline.size()]) - centre;
        if (cross(unit(a), unit(b - a)) < 0.05) return false;
        swept += turn(a, b);
    }
    return swept < 3 * pi;
}

/// A compact junction is a fan round its centre. A long one would be all slivers that way.
bool fill(Footprint& surface, Vec3 centre, bool is_compact) {
    const auto count = static_cast<uint32_t>(surface.vertices.size());
    if (is_compact && is_star_shaped(surface.vertices, plan(centre))) {
        surface.vertices.push_back(centre);
        for (uint32_t i = 0; i < count; ++i) surface.add_triangle(i, (i + 1) % count, count);
        return true;
    }
    Ring ring;
    for (const Vec3& vertex : surface.vertices) ring.push_back(plan(vertex));
    const auto triangles = triangulate(ring);
    for (const auto& [a, b, c] : triangles.value_or(std::vector<Triangle>{})) surface.add_triangle(a, b, c);
    return triangles.has_value();
}

struct Patch {
    Footprint surface;
    std::vector<Trim> trims;
};

struct Parent {
    const Alignment& alignment;
    size_t index;

    const Station& station() const { return alignment.stations[index]; }
    Vec3 point(Vec2 p) const { return at_height(p, surface_height(alignment, locate(alignment, index, p))); }
    Footprint surface(Role role) const { return styled_as(*station().road, role, 2 * station().half_width); }
};

/// Walks round the junction: across each mouth, in along the arm's left edge, and out along the next one's
/// right.
void trace(const std::vector<Arm>& arms, const std::vector<Corner>& corners,
           const std::vector<double>& mouths, const Parent& parent, Footprint& surface) {
    std::vector<Vec3>& outline = surface.vertices;
    for (size_t i = 0; i < arms.size(); ++i) {
        const size_t next = (i + 1) % arms.size();
        const auto mouth = static_cast<uint32_t>(outline.size());
        outline.push_back(edge_of(arms[i], right, mouths[i]));
        outline.push_back(edge_of(arms[i], left, mouths[i]));
        if (arms[i].role == surface.role) surface.seams.push_back({mouth, mouth + 1});

        std::vector<Vec3> side = edge_between(arms[i], left, corners[i].leaves, mouths[i]);
        std::reverse(side.begin(), side.end());
        for (const Vec3& p : corners[i].between) side.push_back(known(p.z) ? p : parent.point(plan(p)));
        for (const Vec3& p : edge_between(arms[next], right, corners[i].joins, mouths[next]))
            side.push_back(p);
        const Vec2 end = plan(edge_of(arms[next], right, mouths[next]));
        for (const Vec3& p : side)
            if (distance(plan(p), plan(outline.back())) > 0.1 && distance(plan(p), end) > 0.1)
                outline.push_back(p);
    }
}

std::optional<Patch> weld(const Layout& layout, const Node& node, const Parent& parent, Role role,
                          bool is_mixed) {
    double widest = 0;
    for (const Passage& p : node.passages)
        widest = std::max(widest, layout.alignments[p.alignment].stations[p.station].half_width);
    const double compact = 4 * widest + 2;
    // A junction on the ground must not run out along a bridge, and fill the valley under it.
    const std::vector<Arm> arms = arms_of(layout, node, is_mixed ? compact : longest_fork);
    std::vector<Corner> corners;
    std::vector<double> mouths(arms.size(), least_trim);
    for (size_t i = 0; i < arms.size(); ++i) {
        const size_t next = (i + 1) % arms.size();
        const auto corner = corner_between(arms[i], arms[next], parent.station().at);
        if (!corner) return std::nullopt;
        corners.push_back(*corner);
        mouths[i] = std::max(mouths[i], corner->leaves);
        mouths[next] = std::max(mouths[next], corner->joins);
    }
    Patch patch{parent.surface(role)};
    for (size_t i = 0; i < arms.size(); ++i) {
        if (mouths[i] >= arms[i].room) return std::nullopt;
        const double start = place_on(arms[i], 0), mouth = place_on(arms[i], mouths[i]);
        patch.trims.push_back({arms[i].id, std::min(start, mouth), std::max(start, mouth), role});
    }
    trace(arms, corners, mouths, parent, patch.surface);
    const bool is_compact = *std::max_element(mouths.begin(), mouths.end()) <= compact;
    if (!fill(patch.surface, parent.point(parent.station().at), is_compact)) return std::nullopt;
    return patch;
}

/// A disc on the parent's surface, to close the wedges between arms that only overlap.
Footprint plug(const Layout& layout, const Node& node, const Parent& parent, Role role) {
    constexpr int corners = 16;
    double radius = 0;
    for (size_t i = 1; i < node.passages.size(); ++i)
        radius = std::max(
            radius,
            layout.alignments[node.passages[i].alignment].stations[node.passages[i].station].half_width);
    radius = std::min(radius, parent.station().half_width);
    Footprint surface = parent.surface(role);
    for (int i = 0; i < corners; ++i)
        surface.vertices.push_back(parent.point(
            parent.station().at + rotated(parent.station().tangent, 2 * pi * i / corners) * radius));
    fill(surface, parent.point(parent.station().at), true);
    return surface;
}

struct Proposal {
    std::optional<Patch> patch;
    std::optional<Footprint> fallback;
};

Proposal propose(const Layout& layout, const Node& node) {
    if (node.passages.empty()) return {};
    const Parent parent{layout.alignments[node.passages[0].alignment], node.passages[0].station};
    if (parent.alignment.authored || parent.alignment.left_out || parent.station().swallowed) return {};
    Role role = parent.station().road->role;
    bool is_mixed = false;
    for (const Passage& passage : node.passages) {
        const Alignment& alignment = layout.alignments[passage.alignment];
        for (const size_t i : {passage.station, passage.station == 0 ? 0 : passage.station - 1}) {
            is_mixed = is_mixed || alignment.stations[i].road->role != role;
            role = std::min(role, alignment.stations[i].road->role);
        }
    }
    Proposal proposal{weld(layout, node, parent, role, is_mixed)};
    if (parent.index == 0 || parent.index == parent.alignment.last())
        proposal.fallback = plug(layout, node, parent, role);
    return proposal;
}

}  // namespace

JunctionSurfaces build_junctions(const Layout& layout) {
    auto proposals =
        parallel_map(layout.nodes.size(), [&](size_t i) { return propose(layout, layout.nodes[i]); });
    JunctionSurfaces result{{}, std::vector<std::vector<Trim>>(layout.alignments.size())};
    const auto position = [&](const Trim& trim) {
        const std::vector<Trim>& taken = result.trims[trim.alignment];
        return std::partition_point(taken.begin(), taken.end(),
                                    [&](const Trim& other) { return other.to <= trim.from; });
    };
    // Where two junctions want the same stretch, the one with the senior parent gets it.
    for (size_t id = 0; id < layout.alignments.size(); ++id)
        for (const Visit& visit : layout.alignments[id].visits) {
            const Passage& parent = layout.nodes[visit.node].passages[0];
            if (parent.alignment != id || parent.station != visit.station) continue;
            auto& [patch, fallback] = proposals[visit.node];
            std::vector<Trim> taken;
            for (size_t i = 0; patch && i < patch->trims.size(); ++i) {
                const Trim& trim = patch->trims[i];
                const auto overlaps = [&](const Trim& other) {
                    return other.alignment == trim.alignment && other.from < trim.to && trim.from < other.to;
                };
                const auto next = position(trim);
                if ((next != result.trims[trim.alignment].end() && overlaps(*next)) ||
                    std::any_of(taken.begin(), taken.end(), overlaps))
                    patch.reset();
                else
                    taken.push_back(trim);
            }
            if (patch) {
                for (const Trim& trim : taken) result.trims[trim.alignment].insert(position(trim), trim);
                result.footprints.push_back(std::move(patch->surface));
            } else if (fallback) {
                result.footprints.push_back(std::move(*fallback));
            }
        }
    return result;
}

}  // namespace pathground
