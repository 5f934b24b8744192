#include "pathground/structure/blocks.h"

#include "pathground/structure/bores.h"

namespace pathground {
namespace {

/// Metres between piers, and the most that one is moved from its place to clear a road.
constexpr double pier_spacing = 28, pier_shift = 12;
/// A pier's length along the bridge, its share of the bridge's width, and its least height.
constexpr double pier_length = 1.2, pier_share = 0.55, shortest_pier = 0.5;
/// Metres that a pier keeps from a road, and that a block reaches into the ground.
constexpr double pier_clearance = 1, footing = 0.5;
/// Metres that a portal stands out before its tube, and over its roof: at least, and at most.
constexpr double portal_lip = 0.2, least_parapet = 1, most_parapet = 5;

using Quad = std::array<Vec3, 4>;

/// Every surface, to keep blocks off.
class Obstacles {
public:
    explicit Obstacles(std::span<const Footprint> footprints) {
        std::vector<Box> boxes;
        for (const Footprint& footprint : footprints)
            for (const auto& [a, b, c] :
                 is_shown(footprint.role) ? footprint.triangles : std::vector<Triangle>{}) {
                const std::array face{footprint.vertices[a], footprint.vertices[b], footprint.vertices[c]};
                faces_.emplace_back(face, footprint.role == Role::water);
                boxes.push_back(box_of({plan(face[0]), plan(face[1]), plan(face[2])}));
            }
        index_ = BoxIndex(std::move(boxes), 32);
    }

    /// Whether no surface lies within `margin` of a quad in plan, between two heights.
    bool is_clear(const Quad& quad, double margin, double low, double high, bool minds_water) const {
        bool is_free = true;
        index_.each(box_of({plan(quad[0]), plan(quad[1]), plan(quad[2]), plan(quad[3])}).grown(margin),
                    [&](uint32_t id) {
                        const auto& [face, is_water] = faces_[id];
                        const auto [lowest, highest] = std::minmax({face[0].z, face[1].z, face[2].z});
                        is_free = is_free && (highest < low || lowest > high || (is_water && !minds_water) ||
                                              is_parted(quad, face, margin) || is_parted(face, quad, margin));
                    });
        return is_free;
    }

private:
    /// Whether all of `other` lies over `margin` outside one side of `shape`.
    static bool is_parted(std::span<const Vec3> shape, std::span<const Vec3> other, double margin) {
        for (size_t i = 0; i < shape.size(); ++i) {
            const Vec2 start = plan(shape[i]), ahead = unit(plan(shape[(i + 1) % shape.size()]) - start);
            if (std::all_of(other.begin(), other.end(),
                            [&](Vec3 p) { return cross(ahead, plan(p) - start) < -margin; }))
                return true;
        }
        return false;
    }

    std::vector<std::pair<std::array<Vec3, 3>, bool>> faces_;
    BoxIndex index_;
};

/// A place on a road, and the way along it.
struct Pose {
    Vec3 at;
    Vec2 ahead;
    double grade = 0;

    /// The corners of a rectangle that is so far ahead and to the left, and `rise` over the road.
    Quad rectangle(double back, double front, double right, double left, double rise) const {
        const auto corner = [&](double along, double across) {
            return at + at_height(ahead * along + left_of(ahead) * across, along * grade + rise);
        };
        return {corner(back, right), corner(front, right), corner(front, left), corner(back, left)};
    }
};

Pose pose_between(const SpinePoint& from, const SpinePoint& to, double share) {
    const Vec3 run = to.at - from.at;
    return {mix(from.at, to.at, share), unit(plan(run)), run.z / std::max(length(plan(run)), 1e-6)};
}

/// Where a span ends, facing into it.
struct Mouth : Pose {
    double right = 0, left = 0;  // Metres to the left of the centre, of its outer edges.
    double lowest = 0;           // Of its surface, over the centre.
};

/// A block whose size is not known until the ground is.
struct Standing {
    size_t footprint;
    Quad top;
    std::optional<Mouth> portal;
};

class Planner {
public:
    Planner(std::span<const Footprint> footprints, const Margins& margins, const Grid& grid)
        : footprints_(footprints), obstacles_(footprints), cell_(length(grid.cell)) {
        std::vector<Box> boxes;
        for (const OuterSide& side : margins.sides())
            if (side.is_end()) {
                ends_.push_back(&side);
                boxes.push_back(box_of({plan(side.from), plan(side.to)}));
            }
        index_ = BoxIndex(std::move(boxes), 64);
    }

    void add_piers(size_t id, std::vector<Standing>& blocks) const {
        const std::vector<SpinePoint>& spine = footprints_[id].spine;
        std::vector<double> along{0};
        for (size_t i = 1; i < spine.size(); ++i)
            along.push_back(along.back() + distance(plan(spine[i - 1].at), plan(spine[i].at)));
        const auto top_at = [&](double metres) {
            const auto i = static_cast<size_t>(std::upper_bound(along.begin() + 1, along.end() - 1, metres) -
                                               along.begin());
            const double half = pier_share * spine[i].half_width;
            // It ends inside the deck, however that is banked.
            return pose_between(spine[i - 1], spine[i], (metres - along[i - 1]) / (along[i] - along[i - 1]))
                .rectangle(-pier_length / 2, pier_length / 2, -half, half, -deck_thickness / 2);
        };
        const int count = floor_int(along.back() / pier_spacing + 0.3);
        for (int k = 0; k < count; ++k) {
            std::optional<Quad> top;
            // It stands in a river only if it can stand nowhere else.
            for (const bool minds_water : {true, false})
                for (int step = 0; !top && step <= 2 * pier_shift; ++step) {
                    const int shift = step % 2 == 0 ? step / 2 : -(step + 1) / 2;
                    const double metres = along.back() * (k + 0.5) / count + shift;
                    if (metres < pier_length || metres > along.back() - pier_length) continue;
                    const Quad quad = top_at(metres);
                    if (obstacles_.is_clear(quad, pier_clearance, -infinity, under_deck(quad), minds_water))
                        top = quad;
                }
            if (top) blocks.push_back({id, *top});
        }
    }

    void add_ends(size_t id, std::vector<Standing>& blocks) const {
        const Footprint& span = footprints_[id];
        for (const auto& [end, next] :
             {std::pair<size_t, size_t>(0, 1), std::pair(span.spine.size() - 1, span.spine.size() - 2)}) {
            const std::optional<Mouth> mouth =
                mouth_at(span, pose_between(span.spine[end], span.spine[next], 0));
            if (mouth && span.role == Role::tunnel)
                blocks.push_back({id, portal_at(*mouth, span.headroom), mouth});
            if (!mouth || span.role != Role::bridge) continue;
            // It hides the cells in which the approach's fill drops away. The fill's own skirt closes what it
            // cannot.
            const Quad top = mouth->rectangle(0.02, std::min(2 * cell_, 4.0), mouth->right + 0.02,
                                              mouth->left - 0.02, mouth->lowest - deck_thickness / 2);
            if (obstacles_.is_clear(top, 0, -infinity, under_deck(top), false)) blocks.push_back({id, top});
        }
    }

private:
    /// Lower surfaces than this pass under a block's own bridge.
    static double under_deck(const Quad& top) { return std::min(top[0].z, top[2].z) - 1.5; }

    std::optional<Mouth> mouth_at(const Footprint& span, const Pose& pose) const {
        constexpr double widest_verge = 30;
        Mouth mouth{pose};
        index_.each(box_of({plan(pose.at)}).grown(span.width / 2 + widest_verge), [&](uint32_t id) {
            const Footprint& owner = footprints_[ends_[id]->footprint];
            for (const Vec3 p : {ends_[id]->from - pose.at, ends_[id]->to - pose.at}) {
                const double across = cross(pose.ahead, plan(p));
                if (owner.role != span.role || owner.name != span.name ||
                    std::abs(p.z) > 1 + std::abs(across) / 2 ||
                    std::abs(dot(pose.ahead, plan(p))) > 0.1 + 0.15 * std::abs(across))
                    continue;
                mouth = {pose, std::min(mouth.right, across), std::max(mouth.left, across),
                         std::min(mouth.lowest, p.z)};
            }
        });
        return mouth.left > 0 && mouth.right < 0 ? std::optional(mouth) : std::nullopt;
    }

    /// Its wings reach over the cells that are cut away round the bore, where no other road lies.
    Quad portal_at(const Mouth& mouth, double headroom) const {
        const double reach = std::min(2 * cell_, 6.0), least = bore_margin + tube_wall + 0.2;
        const auto wing = [&](double edge, double sign) {
            const double inner = edge + sign * least, outer = inner + sign * reach;
            const Quad quad =
                mouth.rectangle(-portal_lip, reach, std::min(inner, outer), std::max(inner, outer), 0);
            return obstacles_.is_clear(quad, 0.1, mouth.at.z - headroom, mouth.at.z + headroom, false)
                       ? outer
                       : inner;
        };
        return mouth.rectangle(-portal_lip, reach, wing(mouth.right, -1), wing(mouth.left, 1), 0);
    }

public:
    /// The height of a portal's top over its road: up to the ground behind it, but under any road that lies
    /// there.
    double portal_height(const Standing& block, double ground) const {
        const double road = block.portal->at.z, roof = footprints_[block.footprint].headroom + tube_wall;
        const double wanted = std::clamp(ground - road, roof + least_parapet, roof + most_parapet);
        return obstacles_.is_clear(block.top, 0, road + roof - 1, road + wanted, false) ? wanted
                                                                                        : roof + 0.05;
    }

private:
    std::span<const Footprint> footprints_;
    Obstacles obstacles_;
    double cell_;
    std::vector<const OuterSide*> ends_;
    BoxIndex index_;
};

/// Two wings and a lintel, whose inner faces lie inside the tube's walls.
void add_portal(const Standing& block, double headroom, double height, double bottom, Faces& faces) {
    const Mouth& mouth = *block.portal;
    const auto across = [&](Vec3 p) { return cross(mouth.ahead, plan(p - mouth.at)); };
    const double depth = dot(mouth.ahead, plan(block.top[1] - mouth.at)),
                 inside = bore_margin + tube_wall / 2;
    const auto part = [&](double right, double left) {
        return mouth.rectangle(-portal_lip, depth, right, left, height);
    };
    add_block(part(across(block.top[0]), mouth.right - inside), bottom, faces);
    add_block(part(mouth.left + inside, across(block.top[3])), bottom, faces);
    const double lintel = mouth.at.z + headroom + tube_wall / 2 + std::max(0.0, mouth.grade * depth);
    if (const Quad top = part(mouth.right - inside, mouth.left + inside);
        lintel < std::min(top[0].z, top[1].z))
        add_block(top, lintel, faces);
}

}  // namespace

void add_blocks(std::span<const Footprint> footprints, const Margins& margins, const BakedGround& ground,
                std::vector<Faces>& faces) {
    const auto is_span = [](const Footprint& footprint) {
        return footprint.spine.size() > 1 &&
               (footprint.role == Role::bridge || footprint.role == Role::tunnel);
    };
    if (std::none_of(footprints.begin(), footprints.end(), is_span)) return;
    const Planner planner(footprints, margins, ground.grid);
    std::vector<Standing> blocks;
    for (size_t id = 0; id < footprints.size(); ++id) {
        if (!is_span(footprints[id])) continue;
        planner.add_ends(id, blocks);
        if (footprints[id].role == Role::bridge) planner.add_piers(id, blocks);
    }

    std::vector<std::vector<Box>> areas;
    for (const auto& [id, top, portal] : blocks)
        areas.push_back(boxes_along(plan(mix(top[0], top[1], 0.5)), plan(mix(top[2], top[3], 0.5)),
                                    distance(plan(top[0]), plan(top[1])) / 2, ground.grid));
    const std::vector<HeightRange> ranges = ranges_under(ground, areas);
    for (size_t i = 0; i < blocks.size(); ++i) {
        const auto& [id, top, portal] = blocks[i];
        if (!known(ranges[i].low)) continue;
        if (portal)
            add_portal(blocks[i], footprints[id].headroom, planner.portal_height(blocks[i], ranges[i].high),
                       std::min(ranges[i].low, portal->at.z + portal->lowest) - footing, faces[id]);
        else if (ranges[i].low < top[0].z - shortest_pier)
            add_block(top, std::min(ranges[i].low, top[1].z) - footing, faces[id]);
    }
}

}  // namespace pathground
