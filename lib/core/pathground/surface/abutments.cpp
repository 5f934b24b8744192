#include "pathground/surface/abutments.h"

namespace pathground {
namespace {

/// The role of what carries on from an alignment's end: the ground, unless it is all spans.
Role role_beyond(const Layout& layout, size_t id, size_t end) {
    Role role = Role::ground;
    for (const Visit& visit : visits_in(layout.alignments[id], {end, end}))
        for (const auto& [other, station] : layout.nodes[visit.node].passages) {
            if (other == id && station == end) continue;
            if (is_at_grade(layout.alignments[other], station)) return Role::ground;
            role = layout.alignments[other].stations[station].role;
        }
    return role;
}

}  // namespace

std::vector<Abutment> abutments_near(const Layout& layout, size_t id, StationRange stretch) {
    const Alignment& alignment = layout.alignments[id];
    const Earthworks& works = alignment.stations[stretch.first].tier().earthworks;
    const StationRange near =
        widened(alignment, stretch, works.shoulder + std::max(works.falloff, works.max_falloff));
    std::vector<Abutment> abutments;
    for (const Direction way : {backward, forward})
        for (size_t i = way == forward ? stretch.last : stretch.first;; i = stepped(i, way)) {
            const Station& station = alignment.stations[i];
            const bool is_end = is_at_end(i, way, alignment.stations.size());
            const Role role =
                is_end ? role_beyond(layout, id, i) : alignment.stations[way == forward ? i : i - 1].role;
            if (role != Role::ground) abutments.push_back({station.at, station.tangent * way, role});
            if (role != Role::ground || i == (way == forward ? near.last : near.first)) break;
        }
    return abutments;
}

}  // namespace pathground
