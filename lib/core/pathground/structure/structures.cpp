#include "pathground/structure/structures.h"

#include "pathground/structure/blocks.h"

namespace pathground {
namespace {

/// Metres that a skirt reaches into the ground.
constexpr double skirt_depth = 0.2;
/// Metres. A retaining wall is as thick as the cell in which the ground steps, up to this.
constexpr double thickest_wall = 3;

void add_skirt(const OuterSide& side, double bottom_from, double bottom_to, Faces& faces) {
    faces.add(
        {side.from, at_height(plan(side.from), bottom_from), at_height(plan(side.to), bottom_to), side.to});
}

/// A short piece of a retaining wall, or a whole side's skirt.
struct Edging {
    const OuterSide* side;
    double from = 0, to = 1;  // Shares of the side.
};

std::array<Vec3, 4> top_of_wall(const Margins& margins, const Edging& piece, double thickness) {
    const auto across = [&](double share) {
        const Vec3 at = mix(piece.side->from, piece.side->to, share);
        const Vec2 step = margins.step_out(*piece.side, share);
        return std::array{at, at + at_height(step * std::max(margins.room(at, step, thickness), 0.02), 0)};
    };
    const auto from = across(piece.from), to = across(piece.to);
    return {from[0], from[1], to[1], to[0]};
}

/// Skirts under the edges at grade, and walls where those are asked for.
void add_edgings(std::span<const Footprint> footprints, const Margins& margins, const BakedGround& ground,
                 std::vector<Faces>& faces) {
    constexpr double wall_length = 4;
    const double thickness = std::min(length(ground.grid.cell), thickest_wall);
    std::vector<Edging> pieces;
    std::vector<std::vector<Box>> areas;
    for (const OuterSide& side : margins.sides()) {
        if (footprints[side.footprint].role != Role::ground) continue;
        const bool is_wall = side.mark == MarkedSide::Kind::wall;
        const int count =
            is_wall ? std::max(1, ceil_int(distance(plan(side.from), plan(side.to)) / wall_length)) : 1;
        const Vec2 aside = side.outward() * (is_wall ? thickness / 2 : 0);
        for (int i = 0; i < count; ++i) {
            const Edging& piece = pieces.emplace_back(Edging{&side, 1.0 * i / count, (i + 1.0) / count});
            areas.push_back(boxes_along(plan(mix(side.from, side.to, piece.from)) + aside,
                                        plan(mix(side.from, side.to, piece.to)) + aside, length(aside),
                                        ground.grid));
        }
    }
    const std::vector<HeightRange> ranges = ranges_under(ground, areas);
    for (size_t i = 0; i < pieces.size(); ++i) {
        const OuterSide& side = *pieces[i].side;
        const double bottom = std::fmin(ranges[i].low, std::min(side.from.z, side.to.z)) - skirt_depth;
        if (side.mark != MarkedSide::Kind::wall) {
            add_skirt(side, bottom, bottom, faces[side.footprint]);
            continue;
        }
        // Over a drop its top follows the road. Under a hill it rises to that, in steps.
        std::array<Vec3, 4> top = top_of_wall(margins, pieces[i], thickness);
        const bool holds_hill = ranges[i].high > std::max(top[0].z, top[3].z);
        for (Vec3& corner : top) corner.z = holds_hill ? ranges[i].high : corner.z;
        add_block(top, bottom, faces[side.footprint]);
    }
}

void add_decks(std::span<const Footprint> footprints, const Margins& margins, std::vector<Faces>& faces) {
    for (size_t id = 0; id < footprints.size(); ++id)
        if (footprints[id].role == Role::bridge)
            add_copy(
                footprints[id], [](Vec3) { return -deck_thickness; }, false, faces[id]);
    for (const OuterSide& side : margins.sides())
        if (footprints[side.footprint].role == Role::bridge)
            add_skirt(side, side.from.z - deck_thickness, side.to.z - deck_thickness, faces[side.footprint]);
}

}  // namespace

Structures build_structures(std::span<const Footprint> footprints, const BakedGround& ground) {
    const Margins margins(footprints, is_paved);
    const std::vector<TubeSide> tubes = tube_sides(footprints, margins);
    Holes holes = find_holes(footprints, tubes, ground);
    std::vector<Faces> faces = std::move(holes.covers);
    add_edgings(footprints, margins, ground, faces);
    add_decks(footprints, margins, faces);
    add_tubes(footprints, tubes, faces);
    add_blocks(footprints, margins, ground, faces);
    return {std::move(faces), std::move(holes.texels)};
}

std::set<RowAndCol> hole_texels(std::span<const Footprint> footprints, const BakedGround& ground) {
    const Margins margins(footprints, is_paved);
    return find_holes(footprints, tube_sides(footprints, margins), ground).texels;
}

}  // namespace pathground
