#include "pathground/surface/verges.h"

#include <map>

#include "pathground/core/parallel.h"
#include "pathground/roads/tier.h"
#include "pathground/surface/margins.h"

namespace pathground {
namespace {

using Mark = MarkedSide::Kind;

/// Metres between the places on a side at which its room is looked at, and how many of them to a sounding of
/// the ground.
constexpr double rib_spacing = 1;
constexpr int ribs_per_sounding = 3;
/// The width of the top that a kerb gets if no strip follows it.
constexpr double kerb_top = 0.15;
/// Metres of fill from which a road is on an embankment.
constexpr double least_embankment = 0.4;

/// A line out from an edge, across its verge.
struct Rib {
    double share = 0;  // Along its side.
    Vec3 at;
    Vec2 step;
    double room = 0;
    double ground = unknown;  // At its outer end, as a surface would lie on it.
};

/// What lies beside one side of the outline.
struct Roadside {
    bool is_left = false;  // Of the alignment.
    bool has_wall = false;
    Verge strips;
    std::vector<Rib> ribs;
};

bool is_surface(const Strip& strip) { return !strip.material.empty(); }

Verge strips_for(const Verge& given, Role role) {
    Verge strips;
    for (size_t i = 0; i < given.size(); ++i) {
        // A span has no ground to shape.
        if ((!is_surface(given[i]) && role != Role::ground) || (given[i].width == 0 && given[i].rise == 0))
            continue;
        strips.push_back(given[i]);
        const bool is_topped = i + 1 < given.size() && is_surface(given[i + 1]) == is_surface(given[i]);
        if (given[i].width == 0 && !is_topped) strips.push_back({kerb_top, 0, given[i].material});
    }
    return strips;
}

std::vector<Rib> ribs_along(const Margins& margins, const OuterSide& side, const Verge& strips) {
    double width = 0;
    for (const Strip& strip : strips) width += strip.width;
    const bool needs_ground = std::any_of(strips.begin(), strips.end(), [](const Strip& strip) {
        return !is_surface(strip) && strip.rise > 0;
    });
    const int steps = std::max(1, ceil_int(distance(plan(side.from), plan(side.to)) / rib_spacing));
    std::vector<Rib> all;
    for (int i = 0; i <= steps; ++i) {
        const double share = 1.0 * i / steps;
        Rib& rib = all.emplace_back(
            Rib{share, i < steps ? mix(side.from, side.to, share) : side.to, margins.step_out(side, share)});
        rib.room = margins.room(rib.at, rib.step, width);
    }
    std::vector<Rib> ribs;
    for (size_t i = 0; i < all.size(); ++i)
        if (i == 0 || i + 1 == all.size() ||
            std::min({all[i - 1].room, all[i].room, all[i + 1].room}) < width ||
            (needs_ground && i % ribs_per_sounding == 0))
            ribs.push_back(all[i]);
    return ribs;
}

Roadside roadside_of(const Margins& margins, const OuterSide& side, const Footprint& footprint,
                     const Tier& tier) {
    Roadside roadside;
    if (side.is_end() || tier.river) return roadside;
    const bool has_sides = !footprint.uv.empty();
    roadside.is_left = has_sides && footprint.uv[side.ends[0]][0] + footprint.uv[side.ends[1]][0] > 0;
    const bool is_drawn_left = roadside.is_left != footprint.is_reversed;
    const bool is_held = !has_sides ? tier.wall != Walls{} : is_drawn_left ? tier.wall.left : tier.wall.right;
    roadside.has_wall = is_held && footprint.role == Role::ground;
    roadside.strips = strips_for(has_sides ? verge_of(tier, is_drawn_left) : tier.verge, footprint.role);
    if (!roadside.strips.empty()) roadside.ribs = ribs_along(margins, side, roadside.strips);
    return roadside;
}

void sound_ground(std::vector<Roadside>& roadsides, const Site& site) {
    std::vector<Rib*> ribs;
    std::vector<Vec2> places;
    for (Roadside& roadside : roadsides) {
        if (std::all_of(roadside.strips.begin(), roadside.strips.end(), is_surface)) continue;
        for (Rib& rib : roadside.ribs) {
            ribs.push_back(&rib);
            places.push_back(plan(rib.at) + rib.step * rib.room);
        }
    }
    if (places.empty()) return;
    const std::vector<double> ground = site.sample(places);
    for (size_t i = 0; i < ribs.size(); ++i) ribs[i]->ground = ground[i] + lift(site);
}

/// A border between two strips, on a rib.
struct Knuckle {
    Vec3 at;
    double out = 0;  // Metres from the edge.
};

/// The edge, and then the outer border of each strip, as far as there is room.
std::vector<Knuckle> knuckles_on(const Margins& margins, const Rib& rib, const Verge& strips) {
    std::vector<Knuckle> knuckles{{rib.at}};
    Vec3 foot = rib.at;  // The last border's place, at the height of the edge.
    double wanted = 0, over_edge = 0;
    for (const Strip& strip : strips) {
        const Knuckle inner = knuckles.back();
        const bool has_room = inner.out == wanted;
        wanted += strip.width;
        double out = has_room ? wanted : inner.out;
        if (has_room && strip.width > 0) {
            const Vec3 furthest = rib.at + at_height(rib.step * std::min(wanted, rib.room), 0);
            const std::optional<Vec3> corner =
                wanted > rib.room ? margins.corner_near(furthest, wanted) : std::nullopt;
            if (!corner) out = std::clamp(rib.room, inner.out, wanted);
            if (out > inner.out) foot = corner.value_or(furthest);
        }
        double rise = strip.rise * (strip.width > 0 ? (out - inner.out) / strip.width : has_room ? 1 : 0);
        // On an embankment, the far side of a ditch climbs no higher than the ground.
        if (!is_surface(strip) && rise > 0 && known(rib.ground))
            rise = std::clamp(rib.ground - inner.at.z,
                              rise * (1 - smoothstep((rib.at.z - rib.ground) / least_embankment)), rise);
        over_edge += rise;
        knuckles.push_back({foot + Vec3{0, 0, over_edge}, out});
    }
    return knuckles;
}

/// One strip beside one footprint, as it is built up.
class Band {
public:
    Band(const Footprint& road, const Strip& strip)
        : footprint{road.name,       road.tier, strip.material, is_surface(strip) ? road.role : Role::ditch,
                    road.earthworks, road.width} {
        footprint.abutments = road.abutments;
        footprint.is_walled = road.is_walled;
        footprint.lod = road.lod;
        footprint.origin = Origin::verge;
        footprint.is_reversed = road.is_reversed;
        footprint.headroom = road.headroom;
    }

    uint32_t vertex(const Footprint& road, const OuterSide& side, double share, const Knuckle& knuckle,
                    bool is_left) {
        const Vec3 p = knuckle.at;
        const auto [entry, is_new] =
            numbers_.try_emplace({std::round(p.x * 1e5), std::round(p.y * 1e5), std::round(p.z * 1e3)},
                                 static_cast<uint32_t>(footprint.vertices.size()));
        if (!is_new) return entry->second;
        footprint.vertices.push_back(p);
        const uint32_t from = side.ends[0], to = side.ends[1];
        if (!road.bank_slopes.empty())
            footprint.bank_slopes.push_back(mix_slopes(road.bank_slopes[from], road.bank_slopes[to], share));
        if (!road.uv.empty()) {
            const auto part = [&](size_t k) { return mix<double>(road.uv[from][k], road.uv[to][k], share); };
            footprint.uv.push_back({static_cast<float>(part(0) + (is_left ? knuckle.out : -knuckle.out)),
                                    static_cast<float>(part(1))});
        }
        return entry->second;
    }

    Footprint footprint;

private:
    std::map<Vec3, uint32_t> numbers_;
};

/// Marks a side of a road or a strip by the strip that lies against it.
void mark_border(SideEnds side, bool are_alike, Footprint& footprint) {
    if (are_alike)
        footprint.seams.push_back(side);
    else
        footprint.marked_sides.push_back({side, Mark::bare});
}

/// Everything about one side of the outline.
struct Edging {
    const Footprint& road;
    const OuterSide& side;
    const Roadside& roadside;
    /// Before it and after it: whether the same verge runs on, and whether the road ends or takes another
    /// role.
    std::array<bool, 2> runs_on, is_cut_across;
};

void add_strip(const Edging& edging, const std::vector<std::vector<Knuckle>>& knuckles, size_t k,
               Band& band) {
    const Verge& strips = edging.roadside.strips;
    const std::vector<Rib>& ribs = edging.roadside.ribs;
    Footprint& footprint = band.footprint;
    for (size_t i = 0; i + 1 < ribs.size(); ++i) {
        const std::vector<Knuckle>&from = knuckles[i], &to = knuckles[i + 1];
        if (strips[k].width == 0) {
            for (const std::array<Vec3, 3>& face : {std::array{from[k].at, from[k + 1].at, to[k + 1].at},
                                                    std::array{from[k].at, to[k + 1].at, to[k].at}})
                if (is_surface(strips[k]) && length(cross(face[1] - face[0], face[2] - face[0])) > 1e-9)
                    footprint.uprights.push_back(face);
            continue;
        }
        if (from[k + 1].out + to[k + 1].out == from[k].out + to[k].out) continue;
        const auto vertex = [&](size_t rib, size_t border) {
            return band.vertex(edging.road, edging.side, ribs[rib].share, knuckles[rib][border],
                               edging.roadside.is_left);
        };
        const uint32_t a = vertex(i, k), b = vertex(i, k + 1), c = vertex(i + 1, k + 1), d = vertex(i + 1, k);
        footprint.add_triangle(a, b, c);
        footprint.add_triangle(a, c, d);

        mark_border({d, a}, is_surface(strips[k]) == (k == 0 || is_surface(strips[k - 1])), footprint);
        if (from.back().out + to.back().out > from[k + 1].out + to[k + 1].out)
            mark_border({b, c}, is_surface(strips[k]) == is_surface(strips[k + 1]), footprint);
        else if (edging.roadside.has_wall)
            footprint.marked_sides.push_back({{b, c}, Mark::wall});
        for (const auto& [end, is_there, across] :
             {std::tuple(0U, i == 0, SideEnds{a, b}), std::tuple(1U, i + 2 == ribs.size(), SideEnds{c, d})}) {
            if (is_there && edging.is_cut_across[end])
                footprint.marked_sides.push_back({across, Mark::end});
            else if (is_there && edging.runs_on[end])
                footprint.seams.push_back(across);
        }
    }
}

/// The strips beside the sides from `first` up to `end`, which are those of one footprint. It marks those
/// sides.
std::vector<Footprint> strips_beside(std::vector<Footprint>& footprints, const Margins& margins,
                                     const std::vector<Roadside>& roadsides, size_t first, size_t end) {
    const std::vector<OuterSide>& sides = margins.sides();
    Footprint& road = footprints[sides[first].footprint];
    std::map<std::pair<bool, size_t>, Band> bands;
    for (size_t id = first; id < end; ++id) {
        const Roadside& roadside = roadsides[id];
        if (roadside.strips.empty()) {
            if (roadside.has_wall) road.marked_sides.push_back({sides[id].ends, Mark::wall});
            continue;
        }
        mark_border(sides[id].ends, is_surface(roadside.strips[0]), road);
        Edging edging{road, sides[id], roadside, {}, {}};
        for (const size_t k : {0U, 1U}) {
            const size_t next = k == 0 ? sides[id].before : sides[id].after;
            edging.is_cut_across[k] = next == no_side || footprints[sides[next].footprint].role != road.role;
            edging.runs_on[k] = next != no_side && roadsides[next].strips == roadside.strips;
        }
        std::vector<std::vector<Knuckle>> knuckles;
        for (const Rib& rib : roadside.ribs) knuckles.push_back(knuckles_on(margins, rib, roadside.strips));
        for (size_t k = 0; k < roadside.strips.size(); ++k)
            add_strip(edging, knuckles, k,
                      bands.try_emplace({roadside.is_left, k}, road, roadside.strips[k]).first->second);
    }
    std::vector<Footprint> strips;
    for (auto& entry : bands) strips.push_back(std::move(entry.second.footprint));
    return strips;
}

}  // namespace

std::vector<Footprint> with_verges(std::vector<Footprint> footprints, std::span<const Tier* const> tiers,
                                   const Site& site) {
    const auto has_any = [](const Tier* tier) {
        return tier->wall != Walls{} || !tier->verge.empty() || !verge_of(*tier, true).empty() ||
               !verge_of(*tier, false).empty();
    };
    if (std::none_of(tiers.begin(), tiers.end(), has_any)) return footprints;
    for (size_t id = 0; id < footprints.size(); ++id)
        footprints[id].is_walled = tiers[id]->wall != Walls{} && footprints[id].role == Role::ground;

    const Margins margins(footprints,
                          [](const Footprint& footprint) { return footprint.role != Role::water; });
    const std::vector<OuterSide>& sides = margins.sides();
    std::vector<Roadside> roadsides = parallel_map(sides.size(), [&](size_t id) {
        return roadside_of(margins, sides[id], footprints[sides[id].footprint], *tiers[sides[id].footprint]);
    });
    sound_ground(roadsides, site);

    std::vector<size_t> starts;
    for (size_t id = 0; id < sides.size(); ++id)
        if (id == 0 || sides[id].footprint != sides[id - 1].footprint) starts.push_back(id);
    starts.push_back(sides.size());
    for (Footprint& strip : parallel_concat(starts.size() - 1, [&](size_t i) {
             return strips_beside(footprints, margins, roadsides, starts[i], starts[i + 1]);
         }))
        footprints.push_back(std::move(strip));
    return footprints;
}

}  // namespace pathground
