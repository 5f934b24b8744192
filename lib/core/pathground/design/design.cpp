#include "pathground/design/design.h"

#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/design/checks.h"
#include "pathground/design/warnings.h"
#include "pathground/roads/check.h"
#include "pathground/surface/riverbeds.h"
#include "pathground/surface/surface.h"

namespace pathground {
namespace {

template <class T>
void append(std::vector<T>& to, std::vector<T> more) {
    std::move(more.begin(), more.end(), std::back_inserter(to));
}

struct Tally {
    std::set<const Road*> roads;
    double length = 0;  // On the map.
};

Tally tally_of(const Alignment& alignment, const Corridor& corridor, const Box& map) {
    Tally tally;
    for (size_t i = 1; i < corridor.sections.size(); ++i) {
        const Station &from = alignment.stations[corridor.sections[i - 1].station],
                      &to = alignment.stations[corridor.sections[i].station];
        tally.roads.insert(from.road);
        if (const auto part = clip(from.at, to.at, map))
            tally.length += ((*part)[1] - (*part)[0]) * (to.along - from.along);
    }
    return tally;
}

void count(const Layout& layout, const Survey& survey, const std::vector<Corridor>& corridors,
           const Grid& grid, Design& result) {
    std::set<const Road*> roads;
    const Box map = grid.box().grown(std::min(grid.cell.x, grid.cell.y) / 2);
    for (Tally& tally : parallel_map(
             corridors.size(), [&](size_t i) { return tally_of(layout.alignments[i], corridors[i], map); })) {
        roads.merge(tally.roads);
        result.length += tally.length;
    }
    result.roads += roads.size();

    std::vector<bool> is_on_platform(layout.nodes.size());
    for (const auto& [id, platform, range] : layout.landings)
        for (const Visit& visit : visits_in(layout.alignments[id], range))
            if (encloses(layout.platforms[platform].rings, layout.alignments[id].stations[visit.station].at))
                is_on_platform[visit.node] = true;
    for (size_t node = 0; node < layout.nodes.size(); ++node) {
        size_t arms = 0;
        for (const auto& [id, station] : layout.nodes[node].passages)
            if (!corridors[id].sections.empty() && !layout.alignments[id].is_river)
                arms += layout.alignments[id].is_end(station) ? 1 : 2;
        result.junctions += arms >= 3 && !is_on_platform[node] ? 1 : 0;
    }
    for (size_t id = 0; id < layout.platforms.size(); ++id)
        result.junctions += layout.platforms[id].junction != nullptr && known(survey.levels[id]) ? 1 : 0;
}

void add_platforms(const Network& network, const Layout& layout, const Survey& survey, Design& result) {
    for (size_t id = 0; id < layout.platforms.size(); ++id) {
        const Platform& platform = layout.platforms[id];
        if (!known(survey.levels[id])) continue;
        if (platform.junction != nullptr)
            result.round_junctions.emplace_back(*platform.junction).height = survey.levels[id];
        else
            result.areas.push_back({*platform.part, platform.rings, false, survey.levels[id]});
    }
    std::copy_if(network.areas.begin(), network.areas.end(), std::back_inserter(result.areas),
                 [](const Area& area) { return area.is_protected; });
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
    const Layout layout =
        lay_out(build_graph(network, site, result.warnings), make_platforms(network, site.grid), site.grid);
    const Survey survey = survey_ground(layout, site, result.warnings);
    require_sound_heights(layout, survey, meshes, site);
    const std::vector<Profile> profiles = solve_profiles(layout, survey, site);
    const std::vector<Corridor> corridors = build_corridors(layout, survey, profiles, site);
    result.footprints = build_surfaces(layout, corridors, survey.levels, site);

    append(result.footprints, build_riverbeds(layout, corridors, site));
    for (const Mesh* mesh : meshes) result.footprints.push_back(mesh->surface);
    for (const Area& area : network.areas)
        if (area.is_protected) result.footprints.push_back(footprint_of(area));
    std::erase_if(result.footprints, [](const Footprint& footprint) {
        return footprint.triangles.empty() && footprint.uprights.empty();
    });
    for (size_t id = 0; id < corridors.size() && with_centerlines; ++id)
        append(result.centerlines, centerlines_of(layout.alignments[id], profiles[id], corridors[id]));
    if (with_centerlines) add_platforms(network, layout, survey, result);
    append(result.warnings, missed_limits(layout, survey, profiles, site));
    std::sort(result.warnings.begin(), result.warnings.end());
    for (const Mesh* mesh : meshes) result.roads += mesh->surface.triangles.empty() ? 0 : 1;
    count(layout, survey, corridors, site.grid, result);
    return result;
}

}  // namespace pathground
