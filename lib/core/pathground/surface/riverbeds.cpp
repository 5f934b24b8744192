#include "pathground/surface/riverbeds.h"

#include "pathground/core/parallel.h"
#include "pathground/roads/digest.h"

namespace pathground {
namespace {

constexpr uint32_t trough_corners = 4;

void add_trough_section(const Station& station, const Section& section, const Site& site, Footprint& bed) {
    const Tier& tier = station.tier();
    // A ledge keeps the cells that the trough lowers from reaching the water's edge.
    const double ledge = std::min(length(site.grid.cell), station.half_width / 4);
    const double foot = std::min(ledge + tier.depth / tier.earthworks.cut_slope, 0.6 * station.half_width);
    // The ground is kept this far under any footprint.
    const double bottom = section.height - std::max(0.0, tier.depth - lift(site));
    const auto corner = [&](Side side, double inset, double height) {
        return at_height(mix(station.edge[side], station.at, inset / std::max(station.half_width, 1e-9)),
                         height);
    };
    const auto first = static_cast<uint32_t>(bed.vertices.size());
    bed.vertices.insert(bed.vertices.end(),
                        {corner(left, ledge, section.height), corner(left, foot, bottom),
                         corner(right, foot, bottom), corner(right, ledge, section.height)});
    for (uint32_t i = first; first > 0 && i + 1 < first + trough_corners; ++i) {
        bed.add_triangle(i - trough_corners, i + 1 - trough_corners, i + 1);
        bed.add_triangle(i - trough_corners, i + 1, i);
    }
}

}  // namespace

std::vector<Footprint> build_riverbeds(const Layout& layout, const std::vector<Corridor>& corridors,
                                       const Site& site) {
    return parallel_concat(corridors.size(), [&](size_t id) {
        const Alignment& river = layout.alignments[id];
        const std::vector<Section>& sections = corridors[id].sections;
        std::vector<Footprint> beds;
        for (size_t i = 0; i < sections.size() && river.is_river; ++i) {
            const Station& station = river.stations[sections[i].station];
            const Station& before = river.stations[sections[i > 0 ? i - 1 : 0].station];
            const bool is_open = i > 0 && before.role == Role::ground;
            if (is_open) add_trough_section(station, sections[i], site, beds.back());
            if (station.role != Role::ground || (is_open && station.road == before.road)) continue;
            beds.emplace_back(styled_as(*station.road, Role::riverbed, 2 * station.half_width)).lod = 0;
            add_trough_section(station, sections[i], site, beds.back());
        }
        return beds;
    });
}

}  // namespace pathground
