#include "pathground/design/ties.h"

#include "pathground/core/box_index.h"
#include "pathground/core/parallel.h"
#include "pathground/design/locate.h"
#include "pathground/design/overpasses.h"
#include "pathground/design/platforms.h"

namespace pathground {
namespace {

/// A station follows this many hosts at most, so that fifty arms at a node cost no more than three.
constexpr size_t most_hosts = 3;

bool within_shoulders(const Station& station, const Stroke& host, size_t host_station) {
    return distance_to_centre(host, host_station, station.at) <
           station.reach() + host.stations[host_station].reach();
}

/// Ties the stations on one side of a node to a senior passage, until their shoulders part.
void follow_arm(const Layout& layout, size_t id, size_t start, size_t step, const Passage& senior,
                std::vector<Tie>& ties) {
    const Stroke &stroke = layout.strokes[id], &host = layout.strokes[senior.stroke];
    size_t nearest = senior.station;
    for (size_t i = start + step; i < stroke.stations.size(); i += step) {
        const Station& station = stroke.stations[i];
        nearest = nearest_station(host, nearest, station.at);
        const Station& beside = host.stations[nearest];
        const double reach = station.reach() + beside.reach();
        const bool is_itself = senior.stroke == id && std::abs(beside.along - station.along) < 2 * reach;
        // A ramp may dive under its host, or climb over it.
        const bool changes_level = station.road->role != beside.road->role &&
                                   std::abs(station.along - stroke.stations[start].along) > reach;
        if (is_itself || changes_level || !within_shoulders(station, host, nearest)) return;
        ties.push_back({i, senior.stroke, nearest});
    }
}

std::vector<Tie> ties_at_nodes(const Layout& layout, size_t id) {
    const Stroke& stroke = layout.strokes[id];
    std::vector<Tie> ties;
    if (stroke.authored) return ties;
    for (const Visit& visit : stroke.visits) {
        const std::vector<Passage>& passages = layout.nodes[visit.node].passages;
        for (size_t k = 0;
             k < most_hosts && (passages[k].stroke != id || passages[k].station != visit.station); ++k) {
            const Passage& senior = passages[k];
            if (k == 0) ties.push_back({visit.station, senior.stroke, senior.station, true});
            for (const size_t step : {size_t{1}, none})
                follow_arm(layout, id, visit.station, step, senior, ties);
        }
    }
    std::stable_sort(ties.begin(), ties.end(),
                     [](const Tie& a, const Tie& b) { return a.station < b.station; });
    return ties;
}

struct Neighbourhood {
    std::vector<Chunk> chunks;
    std::vector<size_t> starts{0};  // Each stroke's first chunk.
    BoxIndex index, platforms;
};

Neighbourhood index_strokes(const Layout& layout) {
    constexpr size_t chunk_size = 8;
    Neighbourhood result;
    for (size_t id = 0; id < layout.strokes.size(); ++id) {
        const size_t last = layout.strokes[id].last();
        for (size_t first = 0; first < last; first += chunk_size)
            result.chunks.push_back({id, first, std::min(first + chunk_size, last)});
        result.starts.push_back(result.chunks.size());
    }
    std::vector<Box> boxes = parallel_map(result.chunks.size(), [&](size_t id) {
        const Chunk& chunk = result.chunks[id];
        const std::vector<Station>& stations = layout.strokes[chunk.stroke].stations;
        Box box;
        for (size_t i = chunk.first; i <= chunk.last; ++i)
            box.add(box_of({stations[i].at}).grown(stations[i].reach()));
        return box;
    });
    std::vector<Box> platforms;
    for (const Platform& platform : layout.platforms)
        platforms.push_back(bounds(platform).grown(platform.part->tier.earthworks.shoulder));
    result.index = BoxIndex(std::move(boxes), 48);
    result.platforms = BoxIndex(std::move(platforms), 128);
    return result;
}

bool follows(const Stroke& stroke, size_t station, size_t host) {
    auto tie = std::partition_point(stroke.ties.begin(), stroke.ties.end(),
                                    [&](const Tie& t) { return t.station + 2 < station; });
    for (; tie != stroke.ties.end() && tie->station <= station + 2; ++tie)
        if (tie->host == host) return true;
    return false;
}

void tie_alongside(const Layout& layout, const Chunk& own, const Chunk& other, std::vector<Tie>& ties) {
    const Stroke &stroke = layout.strokes[own.stroke], &host = layout.strokes[other.stroke];
    size_t nearest = other.first;
    for (size_t i = own.first; i <= own.last; ++i) {
        const Station& station = stroke.stations[i];
        const double parallel = std::cos(radians(30));
        const auto is_parallel = [&](size_t k) {
            return std::abs(dot(station.tangent, host.stations[k].tangent)) >= parallel;
        };
        nearest = nearest_station(host, nearest, station.at);
        const Station& beside = host.stations[nearest];
        if (is_parallel(nearest) && station.road->layer == beside.road->layer &&
            station.road->role == beside.road->role && within_shoulders(station, host, nearest) &&
            locate(host, nearest, station.at).overshoot == 0 && !follows(host, nearest, own.stroke))
            ties.push_back({i, other.stroke, nearest, false, true});
    }
}

void tie_to_platform(const Layout& layout, const Chunk& own, size_t id, std::vector<Tie>& ties) {
    const Platform& platform = layout.platforms[id];
    for (size_t i = own.first; i <= own.last; ++i) {
        const Station& station = layout.strokes[own.stroke].stations[i];
        if (station.road->role == Role::ground &&
            distance_to_platform(platform, station.at) <
                station.reach() + platform.part->tier.earthworks.shoulder)
            ties.push_back({i, id, none});
    }
}

/// One tie for each host of a station, the nearest hosts first.
std::vector<Tie> tidied(const Layout& layout, const Stroke& stroke, const std::vector<Tie>& ties) {
    std::vector<std::pair<std::tuple<size_t, bool, double>, Tie>> ranked;
    for (const Tie& tie : ties)
        ranked.push_back(
            {{tie.station, !tie.at_node, -tie_weight(layout, tie, stroke.stations[tie.station].at)}, tie});
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Tie> kept;
    size_t first = 0;
    for (const auto& entry : ranked) {
        const Tie& tie = entry.second;
        if (kept.empty() || kept.back().station != tie.station) first = kept.size();
        const auto same_host = [&](const Tie& other) {
            return other.host == tie.host && other.to_platform() == tie.to_platform();
        };
        if (kept.size() - first < most_hosts &&
            std::none_of(kept.begin() + static_cast<ptrdiff_t>(first), kept.end(), same_host))
            kept.push_back(tie);
    }
    return kept;
}

struct Found {
    std::vector<Tie> ties;
    std::vector<Overpass> overpasses;
};

Found search_around(const Layout& layout, const Neighbourhood& near, size_t id) {
    const Stroke& stroke = layout.strokes[id];
    Found found{stroke.ties};
    for (size_t chunk = near.starts[id]; chunk < near.starts[id + 1]; ++chunk) {
        const Chunk& own = near.chunks[chunk];
        for (const uint32_t other_id : near.index.find(near.index[chunk])) {
            const Chunk& other = near.chunks[other_id];
            if (other.stroke < id && !stroke.authored) tie_alongside(layout, own, other, found.ties);
            if (other.stroke != id || other_id + 1 < chunk || other_id > chunk + 1)
                find_overpasses(layout, own, other, found.overpasses);
        }
        for (const uint32_t platform : near.platforms.find(near.index[chunk]))
            tie_to_platform(layout, own, platform, found.ties);
    }
    // A crossing at a station is found from the stretches on both sides of it.
    const auto key = [](const Overpass& pass) {
        return std::tuple(pass.lower, std::round(pass.upper_along), std::round(pass.lower_along));
    };
    std::stable_sort(found.overpasses.begin(), found.overpasses.end(),
                     [&](const auto& a, const auto& b) { return key(a) < key(b); });
    const auto is_repeat = [&](const Overpass& a, const Overpass& b) { return key(a) == key(b); };
    found.overpasses.erase(std::unique(found.overpasses.begin(), found.overpasses.end(), is_repeat),
                           found.overpasses.end());
    if (stroke.closed && !stroke.authored) found.ties.push_back({stroke.last(), id, 0, true});
    found.ties = tidied(layout, stroke, found.ties);
    return found;
}

}  // namespace

double tie_gap(const Layout& layout, const Tie& tie, Vec2 p) {
    return tie.to_platform() ? distance_to_platform(layout.platforms[tie.host], p)
                             : distance_to_centre(layout.strokes[tie.host], tie.host_station, p) -
                                   layout.strokes[tie.host].stations[tie.host_station].half_width;
}

double tie_weight(const Layout& layout, const Tie& tie, Vec2 p) {
    // Roads on a platform all take its height, so it outweighs any of them.
    const double apart = std::max(tie_gap(layout, tie, p), 0.0) + 0.1;
    return (tie.to_platform() ? 100 : 1) / (apart * apart * apart);
}

double host_height(const Layout& layout, const Tie& tie, Vec2 p) {
    if (tie.to_platform()) return platform_height(layout.platforms[tie.host], p);
    const Stroke& host = layout.strokes[tie.host];
    return surface_height(host, locate(host, tie.host_station, p));
}

void settle_ties(Layout& layout) {
    for (Stroke& stroke : layout.strokes) {
        std::erase_if(stroke.ties, [&](const Tie& tie) {
            return stroke.authored || stroke.left_out ||
                   (tie.to_platform() ? layout.platforms[tie.host].left_out
                                      : layout.strokes[tie.host].left_out);
        });
        for (const Tie& tie : stroke.ties) {
            Station& station = stroke.stations[tie.station];
            const auto is_on = [&](Vec3 p) { return encloses(layout.platforms[tie.host].rings, plan(p)); };
            if (tie.to_platform() && is_on(station.edge[left]) && is_on(station.edge[right]))
                station.swallowed = true;
        }
    }
    std::erase_if(layout.overpasses, [&](const Overpass& pass) {
        return layout.strokes[pass.upper].left_out || layout.strokes[pass.lower].left_out;
    });
}

void find_ties(Layout& layout) {
    const size_t count = layout.strokes.size();
    auto at_nodes = parallel_map(count, [&](size_t id) { return ties_at_nodes(layout, id); });
    for (size_t id = 0; id < count; ++id) layout.strokes[id].ties = std::move(at_nodes[id]);
    const Neighbourhood near = index_strokes(layout);
    auto found = parallel_map(count, [&](size_t id) { return search_around(layout, near, id); });
    for (size_t id = 0; id < count; ++id) {
        layout.strokes[id].ties = std::move(found[id].ties);
        layout.overpasses.insert(layout.overpasses.end(), found[id].overpasses.begin(),
                                 found[id].overpasses.end());
    }
}

}  // namespace pathground
