#include "pathground/design/focus.h"

#include "pathground/alignment/platforms.h"
#include "pathground/core/groups.h"

namespace pathground {

void narrow_to(const Box& area, const Grid& grid, Layout& layout) {
    const size_t alignments = layout.alignments.size();
    Groups groups(alignments + layout.platforms.size());
    for (const Node& node : layout.nodes)
        for (const Passage& passage : node.passages)
            groups.join(passage.alignment, node.passages[0].alignment);
    for (const Overpass& overpass : layout.overpasses) groups.join(overpass.upper, overpass.lower);
    for (size_t id = 0; id < alignments; ++id)
        for (const Contact& contact : layout.alignments[id].contacts)
            groups.join(id, contact.parent + (contact.to_platform() ? alignments : 0));

    std::vector<bool> needed(alignments + layout.platforms.size());
    const auto offer = [&](size_t id, const Box& box, const Part& part, double width) {
        if (box.grown(width + reach(styled_as(part, Role::ground, width), grid.cell)).overlaps(area))
            needed[groups.of(id)] = true;
    };
    for (size_t id = 0; id < alignments; ++id)
        for (const Station& station : layout.alignments[id].stations)
            offer(id, box_of({station.at}).grown(station_spacing(grid)), *station.road,
                  2 * station.half_width);
    for (size_t id = 0; id < layout.platforms.size(); ++id) {
        const Platform& platform = layout.platforms[id];
        offer(alignments + id, bounds(platform), *platform.part,
              std::max(platform.part->tier.width, length(grid.cell)));
    }
    for (size_t id = 0; id < alignments; ++id) layout.alignments[id].left_out = !needed[groups.of(id)];
    for (size_t id = 0; id < layout.platforms.size(); ++id)
        layout.platforms[id].left_out = !needed[groups.of(alignments + id)];
}

}  // namespace pathground
