#include "pathground/surface/pieces.h"

#include "pathground/core/parallel.h"
#include "pathground/surface/aprons.h"

namespace pathground {
namespace {

std::vector<Piece> pieces_of(const Layout& layout, const Corridor& corridor, size_t id) {
    const std::vector<Station>& stations = layout.alignments[id].stations;
    std::vector<Piece> pieces;
    auto shared = layout.shared[id].begin();
    for (size_t i = 0; i + 1 < corridor.sections.size(); ++i) {
        const size_t at = corridor.sections[i].station;
        while (shared != layout.shared[id].end() && shared->last <= at) ++shared;
        const bool is_shared = shared != layout.shared[id].end() && shared->first <= at;
        const auto starts_anew = [&] {
            const Station& start = stations[corridor.sections[pieces.back().first].station];
            // Long pieces would make the polygons slow, and carry an edit along.
            const bool is_long = stations[at].along - start.along > corridor_square / 2 &&
                                 square_of(stations[at].at, corridor_square) !=
                                     square_of(stations[at - 1].at, corridor_square);
            return is_shared != pieces.back().is_shared || stations[at].road != start.road ||
                   stations[at].role != start.role ||
                   stations[at].tier().earthworks != start.tier().earthworks || (is_shared && is_long);
        };
        if (pieces.empty() || starts_anew()) pieces.push_back({id, i, i, is_shared});
        pieces.back().last = i + 1;
        for (const size_t k : {at, corridor.sections[i + 1].station})
            for (const Vec2 corner : stations[k].edge) pieces.back().box.add(corner);
    }
    return pieces;
}

struct Pieces {
    const Layout& layout;
    const std::vector<Corridor>& corridors;
    std::vector<Piece> all;
    std::vector<size_t> starts{0};  // Each alignment's first, and then the first platform's.

    size_t station_of(const Piece& piece, size_t section) const {
        return corridors[piece.alignment].sections[section].station;
    }

    /// The piece that holds a segment, or the last one.
    size_t at(size_t alignment, size_t segment) const {
        const Piece* found = std::partition_point(
            &all[starts[alignment]], &all[starts[alignment + 1] - 1],
            [&](const Piece& piece) { return station_of(piece, piece.last) <= segment; });
        return static_cast<size_t>(found - all.data());
    }

    bool is_built(size_t alignment) const { return starts[alignment] < starts[alignment + 1]; }

    void join(size_t a, size_t b) {
        if (a == b || !all[a].box.grown(0.01).overlaps(all[b].box)) return;
        all[a].neighbours.push_back(b);
        all[b].neighbours.push_back(a);
    }
};

/// Whether a shared piece is part of the junction in which its road starts or ends.
bool is_arm(const Pieces& pieces, const Piece& piece) {
    const Alignment& alignment = pieces.layout.alignments[piece.alignment];
    const std::vector<StationRange>& shared = pieces.layout.shared[piece.alignment];
    const size_t first = pieces.station_of(piece, piece.first), last = pieces.station_of(piece, piece.last);
    const bool at_start = shared.front().first == 0 && first < shared.front().last &&
                          alignment.stations[first].along < corridor_square;
    const bool at_end = shared.back().last == alignment.last() && last > shared.back().first &&
                        alignment.stations.back().along - alignment.stations[last].along < corridor_square;
    return !alignment.closed && (at_start || at_end);
}

/// Sections never are, and another authored road only if it is frozen, or where it was laid onto what it
/// meets.
bool may_be_cut(const Pieces& pieces, const Piece& piece) {
    const Alignment& alignment = pieces.layout.alignments[piece.alignment];
    if (alignment.stations[0].road->has_sections) return false;
    const std::vector<StationRange>& laid = pieces.corridors[piece.alignment].laid;
    return !alignment.authored || alignment.is_frozen || alignment.is_river ||
           std::any_of(laid.begin(), laid.end(), [&](StationRange range) {
               return range.first <= pieces.station_of(piece, piece.last) &&
                      pieces.station_of(piece, piece.first) <= range.last;
           });
}

/// Platforms and authored roads come first. Then by rank, and within one a through road before an arm.
void give_standings(Pieces& pieces) {
    for (size_t id = 0; id < pieces.starts.back(); ++id) {
        Piece& piece = pieces.all[id];
        const Alignment& alignment = pieces.layout.alignments[piece.alignment];
        if (!piece.is_shared || !may_be_cut(pieces, piece)) continue;
        const auto rank = static_cast<uint64_t>(
            (alignment.is_frozen ? rank_of(alignment.stations[0].tier()) : alignment.rank) - fixed_rank);
        piece.standing = (2 * rank + (is_arm(pieces, piece) ? 2 : 1)) << 32U | id;
    }
}

/// An apron reaches along a second piece too, and so may overlap whatever that one meets.
struct Reach {
    size_t owner, other;
    Box box;
};

/// Gives each apron to the most junior of its pieces.
std::vector<Reach> add_aprons(Pieces& pieces) {
    std::vector<Reach> reaches;
    for (Apron& apron : find_aprons(pieces.layout, pieces.corridors)) {
        std::vector<size_t> ids;
        for (const auto& [alignment, segment] : apron.roads) ids.push_back(pieces.at(alignment, segment));
        const size_t owner = *std::max_element(ids.begin(), ids.end(), [&](size_t a, size_t b) {
            return pieces.all[a].standing < pieces.all[b].standing;
        });
        Piece& junior = pieces.all[owner];
        if (junior.standing == 0) continue;
        for (const size_t id : ids)
            if (id != owner) reaches.push_back({owner, id, bounds(apron.ring)});
        junior.box.add(bounds(apron.ring));
        junior.aprons.push_back(std::move(apron.ring));
    }
    return reaches;
}

void join_at_aprons(const std::vector<Reach>& reaches, Pieces& pieces) {
    std::vector<std::pair<size_t, size_t>> pairs;
    for (const auto& [owner, other, box] : reaches)
        for (const size_t id : pieces.all[other].neighbours)
            if (id != owner && pieces.all[id].is_shared && pieces.all[id].box.overlaps(box))
                pairs.emplace_back(owner, id);
    for (const auto& [a, b] : pairs) pieces.join(a, b);
}

void find_neighbours(Pieces& pieces) {
    const Layout& layout = pieces.layout;
    const auto span_of = [&](size_t alignment, StationRange range) {
        return std::pair(pieces.at(alignment, range.first),
                         pieces.at(alignment, std::max(range.last, size_t{1}) - 1));
    };
    for (const Overlap& overlap : layout.overlaps) {
        if (overlap.relation != Relation::weld || !pieces.is_built(overlap.own) ||
            !pieces.is_built(overlap.other))
            continue;
        const auto [own, other] = welded_ranges(layout.alignments, overlap);
        const auto [own_first, own_last] = span_of(overlap.own, own);
        const auto [other_first, other_last] = span_of(overlap.other, other);
        for (size_t a = own_first; a <= own_last; ++a)
            for (size_t b = other_first; b <= other_last; ++b) {
                pieces.all[a].overlaps_itself = pieces.all[a].overlaps_itself || a == b;
                pieces.join(a, b);
            }
    }
    for (const auto& [alignment, platform, range] : layout.landings) {
        if (!pieces.is_built(alignment)) continue;
        const auto [first, last] = span_of(alignment, widened(layout.alignments[alignment], range, 1));
        for (size_t id = first; id <= last; ++id) pieces.join(id, pieces.starts.back() + platform);
    }
    for (size_t id = 0; id < layout.alignments.size(); ++id) {
        for (const Fold& fold : layout.alignments[id].folds) {
            if (!pieces.is_built(id) || !is_deep(layout.alignments[id], fold)) continue;
            for (size_t k = pieces.at(id, fold.first); k <= pieces.at(id, fold.last); ++k)
                pieces.all[k].overlaps_itself = true;
        }
        for (size_t k = pieces.starts[id] + 1; k < pieces.starts[id + 1]; ++k) pieces.join(k - 1, k);
        if (layout.alignments[id].closed && pieces.is_built(id))
            pieces.join(pieces.starts[id], pieces.starts[id + 1] - 1);
    }
}

void sort_neighbours(Pieces& pieces) {
    parallel_for(pieces.all.size(), [&](size_t id) {
        std::vector<size_t>& near = pieces.all[id].neighbours;
        std::sort(near.begin(), near.end(), [&](size_t a, size_t b) {
            return std::pair(pieces.all[a].standing, a) < std::pair(pieces.all[b].standing, b);
        });
        near.erase(std::unique(near.begin(), near.end()), near.end());
    });
}

/// By Side, and then the crown. A section with no crown has its left edge there.
using SectionVertices = std::array<uint32_t, 3>;
constexpr size_t crown = 2;

void add_triangles_between(const SectionVertices& last, const SectionVertices& next, Sheet& strip) {
    // The lane on the right takes the whole width of a section that has no crown.
    const bool loses_crown = next[crown] == next[left] && last[crown] != last[left];
    if (loses_crown) {
        strip.add_triangle(last[right], next[right], last[crown]);
        strip.add_triangle(last[crown], next[right], next[crown]);
    } else {
        strip.add_triangle(last[right], next[right], next[crown]);
        strip.add_triangle(last[right], next[crown], last[crown]);
    }
    strip.add_triangle(last[crown], next[crown], next[left]);
    strip.add_triangle(last[crown], next[left], last[left]);
}

}  // namespace

std::vector<Piece> cut_into_pieces(const Layout& layout, const std::vector<Corridor>& corridors,
                                   std::span<const double> platform_levels) {
    Pieces pieces{layout, corridors};
    for (std::vector<Piece>& own :
         parallel_map(corridors.size(), [&](size_t id) { return pieces_of(layout, corridors[id], id); })) {
        std::move(own.begin(), own.end(), std::back_inserter(pieces.all));
        pieces.starts.push_back(pieces.all.size());
    }
    for (size_t id = 0; id < layout.platforms.size(); ++id)
        pieces.all.push_back({.first = id,
                              .last = id,
                              .is_shared = true,
                              .box = known(platform_levels[id]) ? bounds(layout.platforms[id]) : Box{}});
    give_standings(pieces);
    const std::vector<Reach> reaches = add_aprons(pieces);
    find_neighbours(pieces);
    sort_neighbours(pieces);
    join_at_aprons(reaches, pieces);
    sort_neighbours(pieces);
    return std::move(pieces.all);
}

Sheet strip_of(const Alignment& alignment, const Corridor& corridor, const Piece& piece) {
    Sheet strip;
    strip.vertices.reserve(2 * (piece.last - piece.first + 1));
    strip.triangles.reserve(2 * (piece.last - piece.first));
    SectionVertices last{};
    bool has_crown = false;
    for (size_t i = piece.first; i <= piece.last; ++i) {
        const Section& section = corridor.sections[i];
        const Station& station = alignment.stations[section.station];
        // The sections of a fold, or of a fan, share one vertex, so that no outline is left between them.
        const auto vertex = [&](size_t which, Vec2 place, double height, double across) {
            if (i > piece.first && strip.place(last[which]) == place) return last[which];
            strip.vertices.push_back({at_height(place, height), {across, station.along}, section.slopes});
            return static_cast<uint32_t>(strip.vertices.size() - 1);
        };
        SectionVertices next{};
        for (const Side side : {left, right})
            next[side] = vertex(side, station.edge[side], section.edge[side],
                                side == left ? station.half_width : -station.half_width);
        next[crown] = section.is_crowned ? vertex(crown, station.at, section.height, 0) : next[left];
        has_crown = has_crown || section.is_crowned;
        if (i > piece.first) add_triangles_between(last, next, strip);
        last = next;
    }
    strip.borders = piece.is_shared || has_crown ? borders_of(strip)
                                                 : std::vector<Border>{{0, 1}, {last[right], last[left]}};
    // Only its two ends can touch another sheet.
    if (has_crown)
        std::erase_if(strip.borders, [&](const Border& border) {
            return strip.vertices[border.from].uv.x * strip.vertices[border.to].uv.x > 0;
        });
    return strip;
}

}  // namespace pathground
