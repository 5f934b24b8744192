#include "pathground/bake/bake.h"

#include "pathground/bake/extras.h"
#include "pathground/bake/maps.h"
#include "pathground/bake/reuse.h"
#include "pathground/conform/faults.h"
#include "pathground/system/files.h"
#include "pathground/readers/read.h"

namespace pathground {
namespace {

std::unique_ptr<World> open_input(const BakeRequest& request) {
    OpenOptions options = request.open;
    // An input that shares its name with the output cannot also own the restore file of that name in
    // --history.
    const bool shares_names = std::filesystem::is_directory(request.input) ||
                              resolved(request.input).filename() == resolved(request.output).filename();
    if (shares_names && !same_file(request.input, request.output)) options.history.clear();
    options.map.output_takes_range =
        format_of(request.output) == Format::png || format_of(request.output) == Format::raw;
    auto world = std::make_unique<World>(request.input, options);
    world->audit_all(options.edits);
    return world;
}

BakeResult summarise(const World& world, const Network& network, const Design& design,
                     const std::vector<Destination>& destinations) {
    BakeResult result{world.frame,           {},
                      design.roads,          design.junctions,
                      network.default_tiers, network.default_widths,
                      network.skipped,       design.length};
    for (const Terrain& terrain : world.terrains) result.terrains.push_back(terrain.name());
    for (const Destination& destination : destinations)
        result.terrains[destination.terrain] = destination.path.filename().string();
    const FileFacts &before = world.terrains[destinations[0].terrain].info.file,
                    &after = destinations[0].info.file;
    result.made_finer =
        before.format == after.format && before.format != Format::raw && before.type != after.type;
    result.warnings = design.warnings;
    return result;
}

}  // namespace

BakeResult bake(const BakeRequest& request) {
    settle(request.input);
    const auto [subject, is_folder] = subject_of(request);
    Transaction transaction(subject, is_folder, !request.only.empty());

    std::unique_ptr<World> opened;
    std::vector<RoadFile> road_files;
    parallel_invoke([&] { opened = open_input(request); },
                    [&] { road_files = load_roads(request.roads, request.road_options); });
    World& world = *opened;
    const Network network =
        read_roads(std::move(road_files), world.frame, request.settings, request.road_options);
    require_distinct_files(request, world, network);
    std::vector<Destination> destinations = plan_destinations(request, world);
    parallel_for(destinations.size(),
                 [&](size_t i) { world.require_borders_agree(destinations[i].terrain); });
    compare_bases(request, world, destinations);
    for (const Destination& destination : destinations) require_unbaked_input(request, world, destination);

    const Grid& grid = world.frame.grid;
    const Window baked =
        request.only.empty() ? grid.window() : world.terrains[destinations[0].terrain].window;
    Sampler sampler(world, destinations);
    Site site{grid, world.storage, request.settings.bed, std::ref(sampler)};
    if (!request.only.empty()) site.focus = grid.box(baked.grown(halo));
    const Design roads = design(network, site, !request.extras.centerlines.empty());

    const Scene scene(roads.footprints, grid);
    Job job{request, world, scene};
    for (const Terrain& terrain : world.terrains) job.terrains.push_back(terrain.window);
    describe_bakes(request, world, network, roads, destinations);
    find_kept_blocks(world, scene, destinations);

    BakeResult result = summarise(world, network, roads, destinations);
    write_maps(job, sampler, destinations, transaction, result);
    for (Warning& warning : warnings_from(result.measures, scene))
        result.warnings.push_back(std::move(warning));
    write_extras(job, baked, network, roads, result, transaction);
    world.require_all_unchanged();
    transaction.commit();
    return result;
}

}  // namespace pathground
