#include "pathground/design/overpasses.h"

#include "pathground/alignment/locate.h"

namespace pathground {
namespace {

bool share_node_near(const Layout& layout, size_t id, size_t other, const Station& at, double within) {
    const Alignment& alignment = layout.alignments[id];
    auto visit = std::partition_point(alignment.visits.begin(), alignment.visits.end(), [&](const Visit& v) {
        return alignment.stations[v.station].along < at.along - within;
    });
    for (; visit != alignment.visits.end() && alignment.stations[visit->station].along <= at.along + within;
         ++visit)
        for (const Passage& passage : layout.nodes[visit->node].passages)
            if (passage.alignment == other && (other != id || passage.station != visit->station)) return true;
    return false;
}

}  // namespace

void find_overpasses(const Layout& layout, const Chunk& own, const Chunk& other,
                     std::vector<Overpass>& found) {
    const std::vector<Station>&a = layout.alignments[own.alignment].stations,
          &b = layout.alignments[other.alignment].stations;
    const auto level = [](const Station& s) {
        return std::pair(s.road->layer, s.road->role == Role::bridge   ? 1
                                        : s.road->role == Role::tunnel ? -1
                                                                       : 0);
    };
    for (size_t i = own.first; i < own.last; ++i)
        for (size_t k = other.first; k < other.last; ++k) {
            if (a[i].road->role == Role::ground && b[k].road->role == Role::ground) continue;
            // Of two spans on one layer, the senior passes over.
            if (level(a[i]) == level(b[k]) ? std::pair(own.alignment, i) >= std::pair(other.alignment, k)
                                           : level(a[i]) < level(b[k]))
                continue;
            const auto hit = crossing(a[i].at, a[i + 1].at, b[k].at, b[k + 1].at);
            const double reach = a[i].reach() + b[k].reach();
            if (!hit || (own.alignment == other.alignment && std::abs(a[i].along - b[k].along) < 2 * reach) ||
                share_node_near(layout, own.alignment, other.alignment, a[i], reach))
                continue;
            found.push_back({own.alignment, other.alignment, mix(a[i].along, a[i + 1].along, (*hit)[0]),
                             mix(b[k].along, b[k + 1].along, (*hit)[1]),
                             std::abs(cross(a[i].tangent, b[k].tangent))});
        }
}

Clearway clearway(const Layout& layout, const Overpass& pass) {
    const Alignment &upper = layout.alignments[pass.upper], &lower = layout.alignments[pass.lower];
    const Station& over = station_before(upper, pass.upper_along);
    const Station& under = station_before(lower, pass.lower_along);
    Clearway way;
    way.span = over.road->role != Role::ground ? &over : &under;
    way.rise = way.span->tier().headroom + over.half_width * std::abs(over.tilt) +
               under.half_width * std::abs(under.tilt);
    way.places[0] = {pass.upper_along, pass.lower_along};
    const double stretch = 1 / std::max(pass.sine, 0.33);
    for (size_t corner = 0; corner < 4; ++corner)
        way.places[corner + 1] = {pass.upper_along + (corner % 2 == 0 ? 1 : -1) * under.half_width * stretch,
                                  pass.lower_along + (corner / 2 == 0 ? 1 : -1) * over.half_width * stretch};
    return way;
}

}  // namespace pathground
