#include "pathground/structure/bores.h"

#include <map>

namespace pathground {
namespace {

constexpr double whole_step = bore_margin + tube_wall;

/// A tube's section beside an edge: from the roof's inner face, down the wall to the road; and from under the
/// road, up the outside to the roof's outer face.
struct Lining {
    std::array<Vec3, 4> inner, outer;
};

Lining lining_at(Vec3 edge, Vec2 step, double headroom) {
    const Vec3 wall = edge + at_height(step * (bore_margin / whole_step), 0),
               skin = edge + at_height(step, 0);
    const double haunch = std::min(bore_margin, headroom / 2);
    return {{raised(edge, headroom), raised(wall, headroom - haunch), wall, edge},
            {raised(edge, -tube_wall), raised(skin, -tube_wall), raised(skin, headroom + tube_wall),
             raised(edge, headroom + tube_wall)}};
}

/// The end of a wall, facing back along its side. Its reverse closes the other end.
void add_wall_end(const Lining& lining, bool is_reversed, Faces& faces) {
    for (size_t i = 0; i < 3; ++i) {
        std::array face{lining.outer[i], lining.inner[3 - i], lining.inner[2 - i], lining.outer[i + 1]};
        if (is_reversed) std::reverse(face.begin(), face.end());
        faces.add(face);
    }
}

/// The headroom over each corner of the tunnels. Where two meet it is the greater, so that their roofs do
/// too.
class Roofs {
public:
    explicit Roofs(std::span<const Footprint> footprints) {
        for (const Footprint& footprint : footprints)
            for (size_t i = 0; i < footprint.vertices.size() && footprint.role == Role::tunnel; ++i) {
                double& headroom = headrooms_[key_of(footprint.vertices[i])];
                headroom = std::max(headroom, footprint.headroom);
            }
    }
    double over(Vec3 corner, double usual) const {
        const auto found = headrooms_.find(key_of(corner));
        return found != headrooms_.end() ? found->second : usual;
    }

private:
    static Vec2 key_of(Vec3 p) { return {std::round(p.x * 1e3), std::round(p.y * 1e3)}; }
    std::map<Vec2, double> headrooms_;
};

}  // namespace

std::vector<TubeSide> tube_sides(std::span<const Footprint> footprints, const Margins& margins) {
    std::vector<TubeSide> sides;
    for (const OuterSide& side : margins.sides()) {
        const Footprint& footprint = footprints[side.footprint];
        if (footprint.role != Role::tunnel) continue;
        TubeSide& tube = sides.emplace_back(TubeSide{.side = &side, .headroom = footprint.headroom});
        for (size_t end = 0; end < 2 && !side.is_end(); ++end) {
            const size_t next = end == 0 ? side.before : side.after;
            tube.runs_on[end] =
                next != no_side && footprints[margins.sides()[next].footprint].role == Role::tunnel;
            // A wall's end lies in the plane of its mouth.
            const Vec2 out =
                tube.runs_on[end] ? margins.step_out(side, static_cast<double>(end)) : side.outward();
            const Vec3 at = end == 1 && tube.runs_on[end] ? margins.sides()[next].from
                            : end == 0                    ? side.from
                                                          : side.to;
            tube.step[end] = out * std::max(margins.room(at, out, whole_step), 0.02);
        }
    }
    return sides;
}

void add_tubes(std::span<const Footprint> footprints, std::span<const TubeSide> sides,
               std::vector<Faces>& faces) {
    const Roofs roofs(footprints);
    for (size_t id = 0; id < footprints.size(); ++id) {
        const Footprint& tunnel = footprints[id];
        if (tunnel.role != Role::tunnel) continue;
        add_copy(
            tunnel, [](Vec3) { return -tube_wall; }, false, faces[id]);
        add_copy(
            tunnel, [&](Vec3 p) { return roofs.over(p, tunnel.headroom); }, false, faces[id]);
        add_copy(
            tunnel, [&](Vec3 p) { return roofs.over(p, tunnel.headroom) + tube_wall; }, true, faces[id]);
    }
    for (const auto& [side, step, runs_on, headroom] : sides) {
        Faces& own = faces[side->footprint];
        const Lining from = lining_at(side->from, step[0], roofs.over(side->from, headroom)),
                     to = lining_at(side->to, step[1], roofs.over(side->to, headroom));
        if (side->is_end()) {
            own.add({from.inner[3], from.outer[0], to.outer[0], to.inner[3]});
            own.add({from.outer[3], from.inner[0], to.inner[0], to.outer[3]});
            continue;
        }
        for (size_t i = 0; i < 3; ++i) {
            own.add({from.inner[i + 1], from.inner[i], to.inner[i], to.inner[i + 1]});
            own.add({from.outer[i + 1], from.outer[i], to.outer[i], to.outer[i + 1]});
        }
        if (!runs_on[0]) add_wall_end(from, true, own);
        if (!runs_on[1]) add_wall_end(to, false, own);
    }
}

}  // namespace pathground
