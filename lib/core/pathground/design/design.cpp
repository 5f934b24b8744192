#include "pathground/design/design.h"

#include <set>

#include "pathground/alignment/alignments.h"
#include "pathground/alignment/banking.h"
#include "pathground/alignment/platforms.h"
#include "pathground/alignment/stations.h"
#include "pathground/alignment/thinning.h"
#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/design/checks.h"
#include "pathground/design/contacts.h"
#include "pathground/design/focus.h"
#include "pathground/design/surface.h"
#include "pathground/graph/lines.h"
#include "pathground/profile/profile.h"
#include "pathground/profile/survey.h"
#include "pathground/roads/check.h"
#include "pathground/surface/strips.h"

namespace pathground {
namespace {

template <class T>
void append(std::vector<T>& to, std::vector<T> more) {
    std::move(more.begin(), more.end(), std::back_inserter(to));
}

/// Everything that can be decided without a height.
Layout lay_out(const Network& network, const Site& site, std::vector<Warning>& warnings) {
    const std::vector<Line> lines = prepare_lines(network.roads, site, warnings);
    const Graph graph = cut_into_links(lines, find_meetings(lines));
    Layout layout{join_alignments(graph)};
    parallel_for(layout.alignments.size(), [&](size_t i) {
        thin_legs(layout.alignments[i], station_spacing(site.grid));
        lay_stations(layout.alignments[i], station_spacing(site.grid));
        bank_curves(layout.alignments[i]);
    });
    layout.nodes = gather_nodes(layout.alignments, graph.nodes);
    layout.platforms = make_platforms(network, site.grid);
    find_contacts(layout);
    if (site.focus) narrow_to(*site.focus, site.grid, layout);
    return layout;
}

/// Authored roads come first and then each tier in turn, so a lower tier never bends a higher one.
void find_heights(Layout& layout, std::span<const Mesh* const> meshes, const Site& site,
                  std::vector<Warning>& warnings) {
    survey_ground(layout, site, warnings);
    level_platforms(layout, site, warnings);
    prune_contacts(layout);
    raise_surfaces(layout, site, authored_stage);
    require_sound_heights(layout, meshes, site);
    std::set<int> stages;
    for (const Alignment& alignment : layout.alignments)
        if (!alignment.authored) stages.insert(alignment.stage);
    for (const int stage : stages) {
        solve_profiles(layout, site, stage);
        raise_surfaces(layout, site, stage);
    }
    check_limits(layout, site, warnings);
}

std::vector<Footprint> build_surfaces(const Layout& layout, const Site& site) {
    JunctionSurfaces junctions = build_junctions(layout);
    // Junctions continue their parent's surface past its end, where it may leave the range that it kept to.
    const double lowest = Rounder(site.storage).floor() + lift(site);
    for (Footprint& junction : junctions.footprints)
        for (Vec3& vertex : junction.vertices)
            if (junction.role != Role::tunnel) vertex.z = std::max(vertex.z, lowest);
    std::vector<Footprint> footprints = parallel_concat(layout.alignments.size(), [&](size_t i) {
        return layout.alignments[i].left_out ? std::vector<Footprint>{}
                                             : build_strips(layout.alignments[i], junctions.trims[i]);
    });
    append(footprints, std::move(junctions.footprints));
    for (const Platform& platform : layout.platforms)
        if (!platform.left_out) footprints.push_back(footprint_of(platform));
    return footprints;
}

struct Tally {
    std::set<const Road*> roads;
    double length = 0;  // On the map.
};

Tally tally_of(const Alignment& alignment, const Box& map) {
    Tally tally;
    for (size_t i = 0; i < alignment.last() && !alignment.left_out; ++i) {
        const Station &from = alignment.stations[i], &to = alignment.stations[i + 1];
        if (i == 0 || from.road != alignment.stations[i - 1].road) tally.roads.insert(from.road);
        if (const auto part = clip(from.at, to.at, map))
            tally.length += ((*part)[1] - (*part)[0]) * (to.along - from.along);
    }
    return tally;
}

void count(const Layout& layout, const Grid& grid, Design& result) {
    std::set<const Road*> roads;
    const Box map = grid.box().grown(std::min(grid.cell.x, grid.cell.y) / 2);
    for (Tally& tally : parallel_map(layout.alignments.size(),
                                     [&](size_t i) { return tally_of(layout.alignments[i], map); })) {
        roads.merge(tally.roads);
        result.length += tally.length;
    }
    result.roads += roads.size();
    for (const Node& node : layout.nodes) {
        size_t arms = 0;
        for (const Passage& passage : node.passages) {
            const Alignment& alignment = layout.alignments[passage.alignment];
            if (!alignment.left_out && !alignment.stations[passage.station].swallowed)
                arms += passage.station == 0 || passage.station == alignment.last() ? 1 : 2;
        }
        result.junctions += arms >= 3 ? 1 : 0;
    }
    for (const Platform& platform : layout.platforms)
        result.junctions += platform.junction != nullptr && !platform.left_out ? 1 : 0;
}

}  // namespace

Design design(const Network& network, const Site& site, bool with_centerlines) {
    require_sound(site.grid, site.storage, site.bed);
    if (!site.sample) fail("the site has nothing to sample its ground with");
    require_sound(network);

    std::vector<const Mesh*> meshes;
    for (const Mesh& mesh : network.meshes)
        if (bounds(mesh.surface)
                .grown(reach(mesh.surface, site.grid.cell))
                .overlaps(site.focus.value_or(site.grid.box())))
            meshes.push_back(&mesh);

    Design result;
    Layout layout = lay_out(network, site, result.warnings);
    find_heights(layout, meshes, site, result.warnings);
    result.footprints = build_surfaces(layout, site);
    for (const Mesh* mesh : meshes) result.footprints.push_back(mesh->surface);
    for (const Area& area : network.areas)
        if (area.is_protected) result.footprints.push_back(footprint_of(area));
    std::erase_if(result.footprints, [](const Footprint& footprint) { return footprint.triangles.empty(); });

    for (const Alignment& alignment : layout.alignments)
        if (with_centerlines && !alignment.left_out) append(result.centerlines, build_centerlines(alignment));
    result.roads = meshes.size();
    count(layout, site.grid, result);
    std::sort(result.warnings.begin(), result.warnings.end());
    return result;
}

}  // namespace pathground
