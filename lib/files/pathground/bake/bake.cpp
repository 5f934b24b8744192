#include "pathground/bake/bake.h"

#include "pathground/bake/advice.h"
#include "pathground/bake/engines.h"
#include "pathground/bake/extras.h"
#include "pathground/bake/height_range.h"
#include "pathground/bake/inherited.h"
#include "pathground/bake/report.h"
#include "pathground/bake/write_maps.h"
#include "pathground/conform/faults.h"
#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/readers/read.h"
#include "pathground/system/files.h"

namespace pathground {

namespace {

MapStore open_input(const BakeRequest& request) {
    OpenOptions options = request.open;
    // An input that shares its name with the output cannot also own the restore file of that name in
    // --history.
    const bool shares_names = std::filesystem::is_directory(request.input) ||
                              resolved(request.input).filename() == resolved(request.output).filename();
    if (shares_names && !same_file(request.input, request.output)) options.history.clear();
    const auto format = format_of(request.output);
    return open_maps(request.input, options,
                     {.range_is_for_output = format == Format::png || format == Format::raw});
}

std::vector<BakeTarget> targets_of(const Plan& plan, const TiledGround& ground) {
    std::vector<BakeTarget> targets;
    for (const Output& output : plan.outputs) {
        BakeTarget& target = targets.emplace_back(BakeTarget{output.terrain});
        if (output.last) target.last = &output.last->audit;
        if (output.in_place && ground.store().terrains()[output.terrain].history)
            target = {output.terrain, &ground.audit(), output.terrain};
    }
    return targets;
}

/// Fails if an input with no restore file is a copy of its output's bake, as after a round trip through an
/// engine. Baking it would take the roads for ground, and replace the only record of what lay under them.
void require_unbaked_input(const MapStore& input, const TiledGround& ground, const Baker& baker,
                           const Output& output) {
    const MapFile& source = input.maps()[output.terrain];
    if (source.history || !output.last ||
        !means_the_same(output.last->maps.terrains()[0].storage, ground.storage()))
        return;
    const MapStore& last = output.last->maps;
    std::vector<size_t> imprinted;
    for (size_t block = 0; block < last.blocks(0).count(); ++block)
        if (last.has_imprint({0, block})) imprinted.push_back(block);

    // A few blocks from all over the map tell as well as all of them.
    uint64_t standing = 0, recorded = 0;
    for (size_t i = 0; i < imprinted.size(); i += imprinted.size() / 16 + 1) {
        const BlockId id{output.terrain, imprinted[i]};
        recorded += last.entry({0, id.block})->imprint_texels;
        if (!baker.has_same_base(id))
            standing +=
                take_out(*last.imprint({0, id.block}), ground.block(id)->now, {}, ground.storage(), {})
                    .standing;
    }
    if (2 * standing > recorded)
        fail(ErrorCode::would_overwrite,
             "{0}: it already holds the roads that were baked into {1}; save it as {1} and bake that in "
             "place, or pass "
             "--as-base to take those roads as ground",
             source.path.string(), output.path.string());
}

int highest_lod(const Network& network) {
    int lod = 0;
    for (const Road& road : network.roads) lod = std::max(lod, road.tier.lod);
    for (const Junction& junction : network.junctions) lod = std::max(lod, junction.tier.lod);
    for (const Area& area : network.areas) lod = std::max(lod, area.tier.lod);
    for (const Mesh& mesh : network.meshes) lod = std::max(lod, mesh.surface.lod);
    return lod;
}

BakeResult summarise(const Job& job) {
    const Network& network = job.network;
    BakeResult result{job.input.frame(),     {},
                      job.design.roads,      job.design.junctions,
                      network.default_tiers, network.default_widths,
                      network.skipped,       network.unread_values,
                      job.design.length};
    for (const MapFile& map : job.input.maps()) result.terrains.push_back(map.name());
    for (const Output& output : job.plan.outputs)
        result.terrains[output.terrain] = output.path.filename().string();
    const Output& first = job.plan.outputs[0];
    const FileFacts &before = job.input.maps()[first.terrain].info.file, &after = first.info.file;
    result.made_finer =
        before.format == after.format && before.format != Format::raw && before.type != after.type;
    result.warnings = job.design.warnings;
    result.default_tier = job.plan.recipe.road_options.tier;
    result.remembered = job.plan.recipe.remembered;
    result.damaged = job.input.damaged();
    result.import_settings = import_settings(job.input.frame(), first.info);
    result.inherited_flags = inherited_flags(job.request, job.input, job.plan.recipe);
    return result;
}

BakeResult write_all(const Job& job, Transaction& transaction) {
    BakeResult result = summarise(job);
    const Measures measures = write_maps(job, transaction, result);
    result.measures = {measures.changed_texels, measures.cut, measures.fill, measures.clearance,
                       measures.edge_gap};
    for (Warning& warning : warnings_from(measures, job.scene)) result.warnings.push_back(std::move(warning));
    write_extras(job, result, measures.steepest, transaction);
    return result;
}

/// A report's `changed_tiles` are about the bake before it, and so do not count.
std::vector<Path> outdated_files(const Transaction& rehearsal, const Path& report) {
    std::vector<Path> files;
    for (const auto& [target, contents] : rehearsal.changes()) {
        const bool is_report = !report.empty() && target == resolved(report);
        const bool stays = std::filesystem::exists(target) && !contents.empty() &&
                           (is_report ? same_report(target, contents) : same_contents(target, contents));
        if (!stays) files.push_back(target);
    }
    return files;
}

BakeResult carry_out(BakeRequest request) {
    // What a bake would refuse to replace is out of date too.
    request.overwrite |= request.only_checks;
    if (request.tile < 1) fail("a tile is at least one texel on a side");
    require_extensions(request.extras);
    recover(request.input);
    const auto [subject, is_folder] = subject_of(request);
    Transaction transaction = request.only_checks ? Transaction(Transaction::Rehearsal{})
                                                  : Transaction(subject, is_folder, !request.only.empty());

    std::unique_ptr<const MapStore> opened;
    std::vector<RoadFile> road_files;
    parallel_invoke([&] { opened = std::make_unique<MapStore>(open_input(request)); },
                    [&] { road_files = load_roads(request.roads); });
    const MapStore& input = *opened;
    const Recipe recipe = recipe_for(request, input);
    std::optional<Network> read;
    const auto read_network = [&]() -> const Network& {
        if (!read)
            read = read_roads(std::move(road_files), input.frame(), recipe.settings, recipe.road_options,
                              engine_of(input.maps()[0].info.how));
        return *read;
    };
    if (needs_chosen_range(request, input))
        request.open.map.height_range =
            choose_height_range(request, input, read_network(), recipe.settings.bed);
    const Plan plan = resolve_plan(request, recipe, input);
    const Settings& settings = plan.recipe.settings;

    const MapInfo& form = plan.outputs[0].info;
    std::unique_ptr<const TiledGround> examined;
    parallel_invoke(
        [&] {
            examined = std::make_unique<TiledGround>(
                input, ReadingOptions{request.open.edits, form.storage, form.file.mask == Mask::none});
        },
        read_network);
    const Network& network = read_network();
    const TiledGround& ground = *examined;
    require_free_extras(request, input, plan, extra_paths(request.extras, settings, network));

    Baker baker(ground, targets_of(plan, ground), settings.bed, request.tile);
    parallel_for(plan.outputs.size(), [&](size_t i) {
        ground.require_borders_agree(plan.outputs[i].terrain);
        if (request.open.edits != Edits::as_base)
            require_unbaked_input(input, ground, baker, plan.outputs[i]);
    });

    Site site = baker.site();
    if (!request.only.empty())
        site.focus = ground.grid().box(plan.area.grown(halo_for(highest_lod(network))));
    const Design roads = design(network, site, !request.extras.centerlines.empty());
    const Scene scene(roads.footprints, ground.grid(), input.windows());

    BakeResult result = write_all({request, input, plan, ground, baker, network, roads, scene}, transaction);
    input.require_all_unchanged();
    if (request.only_checks)
        result.outdated = outdated_files(transaction, request.extras.report);
    else
        transaction.commit();
    return result;
}

}  // namespace

BakeResult bake(const BakeRequest& request) {
    return advised([&] { return carry_out(request); });
}

}  // namespace pathground
