#include "pathground/surface/surface.h"

#include <map>

#include "pathground/alignment/locate.h"
#include "pathground/core/parallel.h"
#include "pathground/roads/digest.h"
#include "pathground/surface/abutments.h"
#include "pathground/surface/join.h"
#include "pathground/surface/pieces.h"
#include "pathground/surface/stitch.h"
#include "pathground/surface/verges.h"

namespace pathground {
namespace {

struct Roads {
    const Layout& layout;
    const std::vector<Corridor>& corridors;
    std::vector<Piece> pieces;

    const Station& station(const Piece& piece, size_t section) const {
        return layout.alignments[piece.alignment]
            .stations[corridors[piece.alignment].sections[section].station];
    }
    Role role(const Piece& piece) const {
        return piece.alignment == none ? Role::ground : station(piece, piece.first).role;
    }
};

Sheet sheet_of(const Footprint& footprint) {
    Sheet sheet{{}, footprint.triangles};
    for (const Vec3& vertex : footprint.vertices) sheet.vertices.push_back({vertex});
    sheet.borders = borders_of(sheet);
    return sheet;
}

/// The ground that a piece covers in plan, with its aprons.
Region cover_of(const Roads& roads, const Piece& piece, const Sheet& whole) {
    std::vector<Ring> rings = piece.aprons;
    bool is_plain = piece.alignment != none && !piece.overlaps_itself &&
                    whole.triangles.size() == 2 * (piece.last - piece.first);
    for (size_t i = piece.first; is_plain && i < piece.last; ++i) {
        const Station &from = roads.station(piece, i), &to = roads.station(piece, i + 1);
        is_plain = dot(to.tangent, roads.station(piece, piece.first).tangent) > 0.5 &&
                   dot(to.edge[left] - from.edge[left], from.tangent) > 0 &&
                   dot(to.edge[right] - from.edge[right], from.tangent) > 0;
    }
    if (is_plain) {
        Ring& outline = rings.emplace_back();
        for (size_t i = piece.first; i <= piece.last; ++i)
            outline.push_back(roads.station(piece, i).edge[right]);
        for (size_t i = piece.last + 1; i > piece.first; --i)
            outline.push_back(roads.station(piece, i - 1).edge[left]);
    } else {
        for (const auto& [a, b, c] : whole.triangles)
            rings.push_back({whole.place(a), whole.place(b), whole.place(c)});
    }
    return united(rings);
}

/// What is left of a piece beside its seniors. Nothing, if it stays as it is.
std::optional<Sheet> cut_back(const Roads& roads, size_t id, const Sheet& whole,
                              const std::vector<Region>& covers) {
    const Piece& piece = roads.pieces[id];
    if (piece.standing == 0 || whole.triangles.empty()) return std::nullopt;
    std::vector<const Region*> seniors;
    for (const size_t other : piece.neighbours) {
        const Piece& senior = roads.pieces[other];
        const bool only_follows_on = senior.alignment == piece.alignment && senior.aprons.empty() &&
                                     piece.aprons.empty() && !senior.overlaps_itself &&
                                     !piece.overlaps_itself && (other + 1 == id || id + 1 == other);
        if (senior.standing < piece.standing && senior.is_shared && !only_follows_on)
            seniors.push_back(&covers[other]);
    }
    if (seniors.empty() && piece.aprons.empty() && !piece.overlaps_itself) return std::nullopt;
    const auto corners = triangles_outside(covers[id], seniors);
    if (!corners) return std::nullopt;

    Sheet sheet;
    std::map<Vec2, uint32_t> numbers;
    const auto number = [&](Vec2 p) {
        const auto [entry, is_new] = numbers.try_emplace(p, static_cast<uint32_t>(numbers.size()));
        if (is_new) sheet.vertices.push_back(vertex_at(whole, p));
        sheet.vertices[entry->second].at = at_height(p, sheet.vertices[entry->second].at.z);
        return entry->second;
    };
    for (const auto& [a, b, c] : *corners) {
        const Triangle triangle{number(a), number(b), number(c)};
        sheet.add_triangle(triangle[0], triangle[1], triangle[2]);
    }
    sheet.borders = borders_of(sheet);
    return sheet;
}

/// Each piece's final surface, before it is stitched.
std::vector<Sheet> cut_sheets(const Roads& roads, std::vector<Sheet> sheets) {
    const std::vector<Piece>& pieces = roads.pieces;
    const std::vector<Region> covers = parallel_map(pieces.size(), [&](size_t id) {
        return pieces[id].is_shared ? cover_of(roads, pieces[id], sheets[id]) : Region{};
    });
    // Those that stay whole are finished first, and then the others by standing.
    std::vector<uint64_t> turns = parallel_map(pieces.size(), [&](size_t id) -> uint64_t {
        std::optional<Sheet> cut = cut_back(roads, id, sheets[id], covers);
        if (!cut) return 0;
        sheets[id] = std::move(*cut);
        return pieces[id].standing;
    });
    std::vector<size_t> order;
    for (size_t id = 0; id < pieces.size(); ++id)
        if (turns[id] > 0) order.push_back(id);
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return turns[a] < turns[b]; });
    for (const size_t id : order) {
        std::vector<const Sheet*> finished;
        for (const size_t other : pieces[id].neighbours)
            if (turns[other] < turns[id]) finished.push_back(&sheets[other]);
        take_heights(finished, sheets[id]);
    }
    return sheets;
}

std::vector<Sheet> stitched_sheets(const Roads& roads, const std::vector<Sheet>& sheets) {
    return parallel_map(sheets.size(), [&](size_t id) {
        std::vector<const Sheet*> neighbours, partners;
        for (const size_t other : roads.pieces[id].neighbours) {
            neighbours.push_back(&sheets[other]);
            if (roads.role(roads.pieces[other]) == roads.role(roads.pieces[id]))
                partners.push_back(&sheets[other]);
        }
        return stitched(sheets[id], neighbours, partners);
    });
}

/// Marks the triangles of a piece with aprons that are part of its junction: all of them, unless it runs on
/// beside the other road for long.
void add_patch(const Roads& roads, const Piece& piece, const Sheet& sheet, uint32_t first,
               Footprint& footprint) {
    if (piece.aprons.empty()) return;
    const Station &from = roads.station(piece, piece.first), &to = roads.station(piece, piece.last);
    const double half_width = std::max(from.half_width, to.half_width);
    const bool is_short = to.along - from.along < 8 * half_width + 16;
    for (uint32_t i = 0; i < sheet.triangles.size(); ++i) {
        const auto is_outside = [&](uint32_t corner) {
            return std::abs(sheet.vertices[corner].uv.x) > half_width + 0.05;
        };
        if (is_short || std::any_of(sheet.triangles[i].begin(), sheet.triangles[i].end(), is_outside))
            footprint.patch.push_back(first + i);
    }
}

/// The distances along an alignment at which it ends, and meets nothing.
std::vector<double> free_ends(const Alignment& alignment) {
    std::vector<double> ends;
    for (const size_t i : {size_t{0}, alignment.last()})
        if (!alignment.closed && visits_in(alignment, {i, i}).empty())
            ends.push_back(alignment.stations[i].along);
    return ends;
}

/// The footprint of the pieces from `first` up to `end`, which are one stretch of one road.
Footprint road_footprint(const Roads& roads, const std::vector<Sheet>& sheets, size_t first, size_t end) {
    const Piece &opening = roads.pieces[first], &closing = roads.pieces[end - 1];
    const Station& start = roads.station(opening, opening.first);
    const std::vector<Section>& sections = roads.corridors[opening.alignment].sections;
    Footprint footprint = styled_as(
        *start.road, start.tier().river && start.role == Role::ground ? Role::water : start.role, 0);
    footprint.earthworks = start.tier().earthworks;
    footprint.headroom = start.tier().headroom;
    footprint.is_reversed = start.reversed;
    for (size_t i = opening.first; i <= closing.last; ++i) {
        const Station& station = roads.station(opening, i);
        if (i < closing.last) footprint.width = std::max(footprint.width, 2 * station.half_width);
        if (footprint.spine.empty() || plan(footprint.spine.back().at) != station.at)
            footprint.spine.push_back({at_height(station.at, sections[i].height), station.half_width});
    }
    if (start.role == Role::ground)
        footprint.abutments =
            abutments_near(roads.layout, opening.alignment,
                           {sections[opening.first].station, sections[closing.last].station});
    uint32_t triangles = 0;
    for (size_t id = first; id < end; triangles += static_cast<uint32_t>(sheets[id++].triangles.size()))
        add_patch(roads, roads.pieces[id], sheets[id], triangles, footprint);
    return joined(std::move(footprint), std::span(sheets).subspan(first, end - first),
                  free_ends(roads.layout.alignments[opening.alignment]));
}

}  // namespace

std::vector<Footprint> build_surfaces(const Layout& layout, const std::vector<Corridor>& corridors,
                                      std::span<const double> platform_levels, const Site& site) {
    const Roads roads{layout, corridors, cut_into_pieces(layout, corridors, platform_levels)};
    const std::vector<Piece>& pieces = roads.pieces;
    const std::vector<Footprint> platforms = parallel_map(layout.platforms.size(), [&](size_t id) {
        return known(platform_levels[id]) ? footprint_of(layout.platforms[id], platform_levels[id])
                                          : Footprint{};
    });
    const auto whole = [&](size_t id) {
        const Piece& piece = pieces[id];
        return piece.alignment == none
                   ? sheet_of(platforms[piece.first])
                   : strip_of(layout.alignments[piece.alignment], corridors[piece.alignment], piece);
    };
    const std::vector<Sheet> sheets =
        stitched_sheets(roads, cut_sheets(roads, parallel_map(pieces.size(), whole)));

    const auto stretch = [&](const Piece& piece) {
        const Station& start = roads.station(piece, piece.first);
        return std::tuple(piece.alignment, start.road, start.role, start.tier().earthworks);
    };
    std::vector<size_t> starts;
    for (size_t id = 0; id < pieces.size(); ++id)
        if (id == 0 || pieces[id].alignment == none || stretch(pieces[id]) != stretch(pieces[id - 1]))
            starts.push_back(id);
    starts.push_back(pieces.size());
    std::vector<const Tier*> tiers(starts.size() - 1);
    std::vector<Footprint> footprints = parallel_map(tiers.size(), [&](size_t i) {
        const Piece& piece = pieces[starts[i]];
        if (piece.alignment != none) {
            tiers[i] = &roads.station(piece, piece.first).tier();
            return road_footprint(roads, sheets, starts[i], starts[i + 1]);
        }
        const Platform& platform = layout.platforms[piece.first];
        tiers[i] = &platform.part->tier;
        Footprint footprint = styled_as(*platform.part, Role::ground, platforms[piece.first].width);
        footprint.origin = platform.junction != nullptr ? Origin::round_junction : Origin::pad;
        return joined(std::move(footprint), {&sheets[starts[i]], 1}, {});
    });
    return with_verges(std::move(footprints), tiers, site);
}

}  // namespace pathground
