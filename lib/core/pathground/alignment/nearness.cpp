#include "pathground/alignment/nearness.h"

#include "pathground/core/box_index.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// Metres between the edges of twin carriageways, up to which they share a height.
constexpr double widest_median = 12;
constexpr size_t chunk_size = 8;

/// A short run of an alignment's segments.
struct Chunk {
    size_t alignment, first, end;
};

struct Chunks {
    std::vector<Chunk> all;
    std::vector<size_t> starts{0};  // Each alignment's first.
    BoxIndex index;
};

/// How far from its centre line a station may be tied to another's.
double tie_reach(const Station& station) {
    return std::max(station.reach(),
                    station.road->traffic != Traffic::both_ways ? station.half_width + widest_median / 2 : 0);
}

Chunks chunks_of(const std::vector<Alignment>& alignments) {
    Chunks chunks;
    for (size_t id = 0; id < alignments.size(); ++id) {
        const size_t last = alignments[id].last();
        for (size_t first = 0; first < last; first += chunk_size)
            chunks.all.push_back({id, first, std::min(first + chunk_size, last)});
        chunks.starts.push_back(chunks.all.size());
    }
    const auto box_round = [&](size_t id) {
        const Chunk& chunk = chunks.all[id];
        Box box;
        for (size_t i = chunk.first; i <= chunk.end; ++i) {
            const Station& station = alignments[chunk.alignment].stations[i];
            box.add(box_of({station.at}).grown(tie_reach(station) + 0.1));
        }
        return box;
    };
    chunks.index = BoxIndex(parallel_map(chunks.all.size(), box_round), 48);
    return chunks;
}

using Quad = std::array<Vec2, 4>;

Quad quad_of(const Alignment& alignment, size_t segment) {
    const Station &from = alignment.stations[segment], &to = alignment.stations[segment + 1];
    return {from.edge[right], to.edge[right], to.edge[left], from.edge[left]};
}

/// Whether a line along one of `a`'s sides parts the two by over `gap` metres.
bool is_parted_by_side(const Quad& a, const Quad& b, double gap) {
    for (size_t k = 0; k < 4; ++k) {
        const Vec2 side = a[(k + 1) % 4] - a[k];
        const auto out = [&](Vec2 p) { return cross(p, side); };
        const double apart = std::min({out(b[0]), out(b[1]), out(b[2]), out(b[3])}) -
                             std::max({out(a[0]), out(a[1]), out(a[2]), out(a[3])});
        if (side != Vec2{} && apart * std::abs(apart) > gap * std::abs(gap) * dot(side, side)) return true;
    }
    return false;
}

/// 1 where all traffic runs along the alignment, -1 where it runs against it, and else 0.
int traffic_of(const Station& station) {
    return static_cast<int>(station.road->traffic) * (station.reversed ? -1 : 1);
}

bool runs_beside(const Station& own, const Station& other, double apart) {
    const double parallel = dot(own.tangent, other.tangent);
    if (std::abs(parallel) < std::cos(radians(30)) || own.layer != other.layer || own.role != other.role)
        return false;
    if (traffic_of(own) == 0 || traffic_of(other) == 0) return apart < own.reach() + other.reach();
    // Two one-way roads that run the same way are a road and its ramp, which has somewhere else to get to.
    const bool is_twin = parallel * traffic_of(own) * traffic_of(other) < 0;
    return is_twin &&
           apart < (own.tier().priority == other.tier().priority ? tie_reach(own) + tie_reach(other)
                                                                 : own.reach() + other.reach());
}

struct Hit {
    size_t alignment;
    Relation relation;
    Touch touch;
    double apart;
};

/// What a segment has to do with a chunk of a senior road.
std::optional<Hit> hit_of(const std::vector<Alignment>& alignments, size_t id, size_t segment,
                          const Chunk& chunk) {
    const Alignment &own = alignments[id], &other = alignments[chunk.alignment];
    const bool is_itself = chunk.alignment == id;
    const Station &from = own.stations[segment], &to = own.stations[segment + 1];
    const Vec2 middle = mix(from.at, to.at, 0.5);
    const double extent = std::max(from.half_width, to.half_width) + (to.along - from.along) / 2;
    // A road touches itself all along, so there it must really overlap.
    const double gap = is_itself ? -0.02 : 0.05;

    // A segment that lies beyond a chunk's end is nearer to the next chunk, which will find it.
    const Station &opening = other.stations[chunk.first], &closing = other.stations[chunk.end];
    const auto is_past = [&](size_t end, Direction way) {
        const Station& last = other.stations[end];
        return !is_at_end(end, way, other.stations.size()) &&
               dot(middle - last.at, last.tangent * way) > extent;
    };
    if (!is_itself && dot(opening.tangent, closing.tangent) > 0 &&
        (is_past(chunk.first, backward) || is_past(chunk.end, forward)))
        return std::nullopt;

    std::array<std::pair<double, size_t>, chunk_size> by_distance;
    size_t count = 0;
    for (size_t k = chunk.first; k < chunk.end && (!is_itself || k + 2 < segment); ++k)
        by_distance[count++] = {distance_to_segment(other.stations[k].at, other.stations[k + 1].at, middle),
                                k};
    const auto hit = [&](Relation relation, std::pair<double, size_t> at) {
        return Hit{chunk.alignment,
                   relation,
                   {static_cast<uint32_t>(segment), static_cast<uint32_t>(at.second)},
                   at.first};
    };
    for (size_t i = 0; i < count; ++i) {
        std::swap(by_distance[i], *std::min_element(&by_distance[i], by_distance.data() + count));
        const auto [apart, k] = by_distance[i];
        if (apart >
            extent + 1.05 * std::max(other.stations[k].half_width, other.stations[k + 1].half_width) + gap)
            break;
        const Quad a = quad_of(own, segment), b = quad_of(other, k);
        if (!is_parted_by_side(a, b, gap) && !is_parted_by_side(b, a, gap))
            return hit(Relation::weld, by_distance[i]);
    }
    if (is_itself || !other.is_built || own.rank == fixed_rank || other.is_river ||
        !runs_beside(from, other.stations[by_distance[0].second], by_distance[0].first))
        return std::nullopt;
    return hit(Relation::tie, by_distance[0]);
}

/// Whether a place lies alongside a chunk, and neither before nor after it.
bool is_alongside(const Alignment& alignment, const Chunk& chunk, Vec2 p) {
    const Station &opening = alignment.stations[chunk.first], &closing = alignment.stations[chunk.end];
    return dot(p - opening.at, opening.tangent) >= 0 && dot(p - closing.at, closing.tangent) <= 0;
}

/// Adds what a segment has to do with consecutive chunks of one road. Mostly it overlaps the one that it lies
/// alongside, and then the others have nothing to add.
void add_hits(const std::vector<Alignment>& alignments, size_t id, size_t segment, std::span<const Chunk> run,
              std::vector<Hit>& hits) {
    const Alignment& other = alignments[run[0].alignment];
    const Vec2 middle =
        mix(alignments[id].stations[segment].at, alignments[id].stations[segment + 1].at, 0.5);
    const auto alongside = [&](const Chunk& chunk) { return is_alongside(other, chunk, middle); };
    const auto likely = std::find_if(run.begin(), run.end(), alongside);
    if (run[0].alignment != id && likely != run.end() && std::none_of(likely + 1, run.end(), alongside))
        if (const auto hit = hit_of(alignments, id, segment, *likely); hit && hit->relation == Relation::weld)
            return hits.push_back(*hit);
    for (const Chunk& chunk : run)
        if (const auto hit = hit_of(alignments, id, segment, chunk)) hits.push_back(*hit);
}

/// Roads that end on one another may not quite touch.
void add_hits_at_nodes(const std::vector<Alignment>& alignments, const std::vector<Node>& nodes, size_t id,
                       std::vector<Hit>& hits) {
    const auto segment = [&](const Passage& passage) {
        return static_cast<uint32_t>(std::min(passage.station, alignments[passage.alignment].last() - 1));
    };
    for (const Visit& visit : alignments[id].visits)
        for (const Passage& passage : nodes[visit.node].passages)
            if (std::pair(passage.alignment, passage.station) < std::pair(id, visit.station))
                hits.push_back(
                    {passage.alignment, Relation::weld, {segment({id, visit.station}), segment(passage)}, 0});
}

/// Strings hits together where they follow on along both roads.
std::vector<Overlap> stretches_of(const std::vector<Alignment>& alignments, size_t id,
                                  std::vector<Hit> hits) {
    const auto key = [](const Hit& hit) {
        return std::tuple(hit.alignment, hit.touch.own, hit.relation, hit.apart, hit.touch.other);
    };
    std::sort(hits.begin(), hits.end(), [&](const Hit& a, const Hit& b) { return key(a) < key(b); });
    std::vector<Overlap> stretches;
    std::vector<size_t> open;
    for (const Hit& hit : hits) {
        std::erase_if(open, [&](size_t i) {
            return stretches[i].other != hit.alignment || stretches[i].touches.back().own + 1 < hit.touch.own;
        });
        const std::vector<Station>& beside = alignments[hit.alignment].stations;
        const double jump =
            2 * (tie_reach(alignments[id].stations[hit.touch.own]) + tie_reach(beside[hit.touch.other])) + 16;
        const auto is_near = [&](size_t i) {
            return std::abs(beside[stretches[i].touches.back().other].along - beside[hit.touch.other].along) <
                   jump;
        };
        const auto has_it = [&](size_t i) {
            return is_near(i) && stretches[i].touches.back().own == hit.touch.own;
        };
        if (std::any_of(open.begin(), open.end(), has_it)) continue;
        auto found = std::find_if(open.begin(), open.end(), [&](size_t i) {
            return is_near(i) && stretches[i].relation == hit.relation;
        });
        if (found == open.end()) {
            found = open.insert(open.end(), stretches.size());
            stretches.push_back({id, hit.alignment, hit.relation});
        }
        stretches[*found].touches.push_back(hit.touch);
    }
    return stretches;
}

bool is_nearly_straight(const Alignment& alignment, size_t first, size_t last) {
    return std::all_of(&alignment.stations[first], &alignment.stations[last], [&](const Station& station) {
        return dot(station.tangent, alignment.stations[last].tangent) > 0.7;
    });
}

/// Adds the hits of a chunk on the chunks that come before it.
void add_hits_of_chunk(const std::vector<Alignment>& alignments, const Chunks& chunks, size_t own,
                       std::vector<Hit>& hits) {
    const Chunk& chunk = chunks.all[own];
    std::vector<uint32_t> near = chunks.index.find(chunks.index[own]);
    std::erase_if(near, [&](size_t other) {
        const Chunk& beside = chunks.all[other];
        return other > own || (beside.alignment == chunk.alignment && own - other <= 4 &&
                               is_nearly_straight(alignments[chunk.alignment], beside.first, chunk.end));
    });
    for (size_t first = 0, end = 1; first < near.size(); first = end++) {
        while (end < near.size() && near[end] == near[end - 1] + 1 && chunks.all[near[end]].first > 0) ++end;
        for (size_t segment = chunk.first; segment < chunk.end; ++segment)
            add_hits(alignments, chunk.alignment, segment,
                     std::span(chunks.all).subspan(near[first], end - first), hits);
    }
}

}  // namespace

std::vector<std::vector<Overlap>> find_near_stretches(const std::vector<Alignment>& alignments,
                                                      const std::vector<Node>& nodes) {
    const Chunks chunks = chunks_of(alignments);
    return parallel_map(alignments.size(), [&](size_t id) {
        std::vector<Hit> hits;
        for (size_t own = chunks.starts[id]; own < chunks.starts[id + 1] && alignments[id].is_built; ++own)
            add_hits_of_chunk(alignments, chunks, own, hits);
        add_hits_at_nodes(alignments, nodes, id, hits);
        return stretches_of(alignments, id, std::move(hits));
    });
}

}  // namespace pathground
