#include "pathground/profile/focus.h"

#include "pathground/core/groups.h"
#include "pathground/roads/digest.h"

namespace pathground {

std::vector<bool> in_focus(const Layout& layout, const Site& site) {
    const size_t alignments = layout.alignments.size(), count = alignments + layout.platforms.size();
    std::vector<bool> needed(count, !site.focus);
    if (!site.focus) return needed;
    Groups groups(count);
    for (const Node& node : layout.nodes)
        for (const Passage& passage : node.passages)
            groups.join(passage.alignment, node.passages[0].alignment);
    for (const Overlap& overlap : layout.overlaps) groups.join(overlap.own, overlap.other);
    for (const Landing& landing : layout.landings)
        groups.join(landing.alignment, alignments + landing.platform);

    const auto offer = [&](size_t id, const Box& box, const Part& part, double width) {
        if (box.grown(width + reach_of(part, width, site.grid.cell)).overlaps(*site.focus))
            needed[groups.of(id)] = true;
    };
    for (size_t id = 0; id < alignments; ++id)
        for (const Station& station : layout.alignments[id].stations)
            offer(id, box_of({station.at}).grown(station_spacing(site.grid)), *station.road,
                  2 * station.half_width);
    for (size_t id = 0; id < layout.platforms.size(); ++id) {
        const Platform& platform = layout.platforms[id];
        offer(alignments + id, bounds(platform), *platform.part,
              std::max(platform.part->tier.width, length(site.grid.cell)));
    }
    for (size_t id = 0; id < count; ++id) needed[id] = needed[groups.of(id)];
    return needed;
}

}  // namespace pathground
