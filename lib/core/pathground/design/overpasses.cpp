#include "pathground/design/overpasses.h"

#include "pathground/design/locate.h"

namespace pathground {
namespace {

bool share_node_near(const Layout& layout, size_t id, size_t other, const Station& at, double within) {
    const Stroke& stroke = layout.strokes[id];
    auto visit = std::partition_point(stroke.visits.begin(), stroke.visits.end(), [&](const Visit& v) {
        return stroke.stations[v.station].along < at.along - within;
    });
    for (; visit != stroke.visits.end() && stroke.stations[visit->station].along <= at.along + within;
         ++visit)
        for (const Passage& passage : layout.nodes[visit->node].passages)
            if (passage.stroke == other && (other != id || passage.station != visit->station)) return true;
    return false;
}

}  // namespace

void find_overpasses(const Layout& layout, const Chunk& own, const Chunk& other,
                     std::vector<Overpass>& found) {
    const std::vector<Station>&a = layout.strokes[own.stroke].stations,
          &b = layout.strokes[other.stroke].stations;
    const auto level = [](const Station& s) {
        return std::pair(s.road->layer, s.road->role == Role::bridge   ? 1
                                        : s.road->role == Role::tunnel ? -1
                                                                       : 0);
    };
    for (size_t i = own.first; i < own.last; ++i)
        for (size_t k = other.first; k < other.last; ++k) {
            if (a[i].road->role == Role::ground && b[k].road->role == Role::ground) continue;
            // Of two spans on one layer, the senior passes over.
            if (level(a[i]) == level(b[k]) ? std::pair(own.stroke, i) >= std::pair(other.stroke, k)
                                           : level(a[i]) < level(b[k]))
                continue;
            const auto hit = crossing(a[i].at, a[i + 1].at, b[k].at, b[k + 1].at);
            const double reach = a[i].reach() + b[k].reach();
            if (!hit || (own.stroke == other.stroke && std::abs(a[i].along - b[k].along) < 2 * reach) ||
                share_node_near(layout, own.stroke, other.stroke, a[i], reach))
                continue;
            found.push_back({own.stroke, other.stroke, mix(a[i].along, a[i + 1].along, (*hit)[0]),
                             mix(b[k].along, b[k + 1].along, (*hit)[1]),
                             std::abs(cross(a[i].tangent, b[k].tangent))});
        }
}

Clearway clearway(const Layout& layout, const Overpass& pass) {
    const Stroke &upper = layout.strokes[pass.upper], &lower = layout.strokes[pass.lower];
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
