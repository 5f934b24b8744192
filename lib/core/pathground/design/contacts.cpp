#include "pathground/design/contacts.h"

#include "pathground/alignment/locate.h"
#include "pathground/alignment/platforms.h"
#include "pathground/core/box_index.h"
#include "pathground/core/parallel.h"
#include "pathground/design/overpasses.h"

namespace pathground {
namespace {

/// A station follows this many parents at most, so that fifty arms at a node cost no more than three.
constexpr size_t most_parents = 3;

bool within_shoulders(const Station& station, const Alignment& parent, size_t parent_station) {
    return distance_to_centre(parent, parent_station, station.at) <
           station.reach() + parent.stations[parent_station].reach();
}

/// Lists the stations on one side of a node that follow a senior passage, until their shoulders part.
void follow_arm(const Layout& layout, size_t id, size_t start, Direction way, const Passage& senior,
                std::vector<Contact>& contacts) {
    const Alignment &alignment = layout.alignments[id], &parent = layout.alignments[senior.alignment];
    size_t nearest = senior.station;
    for (const size_t i : Beyond{start, way, alignment.stations.size()}) {
        const Station& station = alignment.stations[i];
        nearest = nearest_station(parent, nearest, station.at);
        const Station& beside = parent.stations[nearest];
        const double reach = station.reach() + beside.reach();
        const bool is_itself = senior.alignment == id && std::abs(beside.along - station.along) < 2 * reach;
        // A ramp may dive under its parent, or climb over it.
        const bool changes_level = station.road->role != beside.road->role &&
                                   std::abs(station.along - alignment.stations[start].along) > reach;
        if (is_itself || changes_level || !within_shoulders(station, parent, nearest)) return;
        contacts.push_back({i, senior.alignment, nearest});
    }
}

std::vector<Contact> contacts_at_nodes(const Layout& layout, size_t id) {
    const Alignment& alignment = layout.alignments[id];
    std::vector<Contact> contacts;
    if (alignment.authored) return contacts;
    for (const Visit& visit : alignment.visits) {
        const std::vector<Passage>& passages = layout.nodes[visit.node].passages;
        for (size_t k = 0;
             k < most_parents && (passages[k].alignment != id || passages[k].station != visit.station); ++k) {
            const Passage& senior = passages[k];
            if (k == 0) contacts.push_back({visit.station, senior.alignment, senior.station, true});
            for (const Direction way : {forward, backward})
                follow_arm(layout, id, visit.station, way, senior, contacts);
        }
    }
    std::stable_sort(contacts.begin(), contacts.end(),
                     [](const Contact& a, const Contact& b) { return a.station < b.station; });
    return contacts;
}

struct Neighbourhood {
    std::vector<Chunk> chunks;
    std::vector<size_t> starts{0};  // Each alignment's first chunk.
    BoxIndex index, platforms;
};

Neighbourhood index_alignments(const Layout& layout) {
    constexpr size_t chunk_size = 8;
    Neighbourhood result;
    for (size_t id = 0; id < layout.alignments.size(); ++id) {
        const size_t last = layout.alignments[id].last();
        for (size_t first = 0; first < last; first += chunk_size)
            result.chunks.push_back({id, first, std::min(first + chunk_size, last)});
        result.starts.push_back(result.chunks.size());
    }
    std::vector<Box> boxes = parallel_map(result.chunks.size(), [&](size_t id) {
        const Chunk& chunk = result.chunks[id];
        const std::vector<Station>& stations = layout.alignments[chunk.alignment].stations;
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

bool follows(const Alignment& alignment, size_t station, size_t parent) {
    auto contact = std::partition_point(alignment.contacts.begin(), alignment.contacts.end(),
                                        [&](const Contact& t) { return t.station + 2 < station; });
    for (; contact != alignment.contacts.end() && contact->station <= station + 2; ++contact)
        if (contact->parent == parent) return true;
    return false;
}

void find_contacts_alongside(const Layout& layout, const Chunk& own, const Chunk& other,
                             std::vector<Contact>& contacts) {
    const Alignment &alignment = layout.alignments[own.alignment],
                    &parent = layout.alignments[other.alignment];
    size_t nearest = other.first;
    for (size_t i = own.first; i <= own.last; ++i) {
        const Station& station = alignment.stations[i];
        const double parallel = std::cos(radians(30));
        const auto is_parallel = [&](size_t k) {
            return std::abs(dot(station.tangent, parent.stations[k].tangent)) >= parallel;
        };
        nearest = nearest_station(parent, nearest, station.at);
        const Station& beside = parent.stations[nearest];
        if (is_parallel(nearest) && station.road->layer == beside.road->layer &&
            station.road->role == beside.road->role && within_shoulders(station, parent, nearest) &&
            locate(parent, nearest, station.at).overshoot == 0 && !follows(parent, nearest, own.alignment))
            contacts.push_back({i, other.alignment, nearest, false, true});
    }
}

void find_platform_contacts(const Layout& layout, const Chunk& own, size_t id,
                            std::vector<Contact>& contacts) {
    const Platform& platform = layout.platforms[id];
    for (size_t i = own.first; i <= own.last; ++i) {
        const Station& station = layout.alignments[own.alignment].stations[i];
        if (station.road->role == Role::ground &&
            distance_to_platform(platform, station.at) <
                station.reach() + platform.part->tier.earthworks.shoulder)
            contacts.push_back({i, id, none});
    }
}

/// One contact for each parent of a station, the nearest parents first.
std::vector<Contact> tidied(const Layout& layout, const Alignment& alignment,
                            const std::vector<Contact>& contacts) {
    std::vector<std::pair<std::tuple<size_t, bool, double>, Contact>> ranked;
    for (const Contact& contact : contacts)
        ranked.push_back({{contact.station, !contact.at_node,
                           -contact_weight(layout, contact, alignment.stations[contact.station].at)},
                          contact});
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Contact> kept;
    size_t first = 0;
    for (const auto& entry : ranked) {
        const Contact& contact = entry.second;
        if (kept.empty() || kept.back().station != contact.station) first = kept.size();
        const auto same_parent = [&](const Contact& other) {
            return other.parent == contact.parent && other.to_platform() == contact.to_platform();
        };
        if (kept.size() - first < most_parents &&
            std::none_of(kept.begin() + static_cast<ptrdiff_t>(first), kept.end(), same_parent))
            kept.push_back(contact);
    }
    return kept;
}

struct Found {
    std::vector<Contact> contacts;
    std::vector<Overpass> overpasses;
};

Found search_around(const Layout& layout, const Neighbourhood& near, size_t id) {
    const Alignment& alignment = layout.alignments[id];
    Found found{alignment.contacts};
    for (size_t chunk = near.starts[id]; chunk < near.starts[id + 1]; ++chunk) {
        const Chunk& own = near.chunks[chunk];
        for (const uint32_t other_id : near.index.find(near.index[chunk])) {
            const Chunk& other = near.chunks[other_id];
            if (other.alignment < id && !alignment.authored)
                find_contacts_alongside(layout, own, other, found.contacts);
            if (other.alignment != id || other_id + 1 < chunk || other_id > chunk + 1)
                find_overpasses(layout, own, other, found.overpasses);
        }
        for (const uint32_t platform : near.platforms.find(near.index[chunk]))
            find_platform_contacts(layout, own, platform, found.contacts);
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
    if (alignment.closed && !alignment.authored) found.contacts.push_back({alignment.last(), id, 0, true});
    found.contacts = tidied(layout, alignment, found.contacts);
    return found;
}

}  // namespace

double contact_gap(const Layout& layout, const Contact& contact, Vec2 p) {
    return contact.to_platform()
               ? distance_to_platform(layout.platforms[contact.parent], p)
               : distance_to_centre(layout.alignments[contact.parent], contact.parent_station, p) -
                     layout.alignments[contact.parent].stations[contact.parent_station].half_width;
}

double contact_weight(const Layout& layout, const Contact& contact, Vec2 p) {
    // Roads on a platform all take its height, so it outweighs any of them.
    const double apart = std::max(contact_gap(layout, contact, p), 0.0) + 0.1;
    return (contact.to_platform() ? 100 : 1) / (apart * apart * apart);
}

double parent_height(const Layout& layout, const Contact& contact, Vec2 p) {
    if (contact.to_platform()) return platform_height(layout.platforms[contact.parent], p);
    const Alignment& parent = layout.alignments[contact.parent];
    return surface_height(parent, locate(parent, contact.parent_station, p));
}

void prune_contacts(Layout& layout) {
    for (Alignment& alignment : layout.alignments) {
        std::erase_if(alignment.contacts, [&](const Contact& contact) {
            return alignment.authored || alignment.left_out ||
                   (contact.to_platform() ? layout.platforms[contact.parent].left_out
                                          : layout.alignments[contact.parent].left_out);
        });
        for (const Contact& contact : alignment.contacts) {
            Station& station = alignment.stations[contact.station];
            const auto is_on = [&](Vec3 p) {
                return encloses(layout.platforms[contact.parent].rings, plan(p));
            };
            if (contact.to_platform() && is_on(station.edge[left]) && is_on(station.edge[right]))
                station.swallowed = true;
        }
    }
    std::erase_if(layout.overpasses, [&](const Overpass& pass) {
        return layout.alignments[pass.upper].left_out || layout.alignments[pass.lower].left_out;
    });
}

void find_contacts(Layout& layout) {
    const size_t count = layout.alignments.size();
    auto at_nodes = parallel_map(count, [&](size_t id) { return contacts_at_nodes(layout, id); });
    for (size_t id = 0; id < count; ++id) layout.alignments[id].contacts = std::move(at_nodes[id]);
    const Neighbourhood near = index_alignments(layout);
    auto found = parallel_map(count, [&](size_t id) { return search_around(layout, near, id); });
    for (size_t id = 0; id < count; ++id) {
        layout.alignments[id].contacts = std::move(found[id].contacts);
        layout.overpasses.insert(layout.overpasses.end(), found[id].overpasses.begin(),
                                 found[id].overpasses.end());
    }
}

}  // namespace pathground
