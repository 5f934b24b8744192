#include "conform.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "pathground/bake/overwriting.h"
#include "pathground/core/fail.h"
#include "pathground/system/files.h"
#include "pathground/system/transaction.h"
#include "project.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

/// What to type into the engine's import dialog.
void say_import(const ImportSettings& settings) {
    const auto number = [](double value) { return fmt::format("{}", std::round(value * 1e6) / 1e6 + 0.0); };
    const auto point = [&](Vec3 p) {
        return fmt::format("{}, {}, {}", number(p.x), number(p.y), number(p.z));
    };
    const Grid& grid = settings.grid;
    const Vec2 span = grid.box().high;
    const std::string size = fmt::format("{} x {} samples", grid.cols, grid.rows);
    const std::string range = settings.height_range
                                  ? fmt::format("height range {} to {}", number((*settings.height_range)[0]),
                                                number((*settings.height_range)[1]))
                                  : "heights in metres";
    const char* flip = settings.flip ? "on" : "off";
    if (settings.engine == Engine::unity)
        say(fmt::format("  import into Unity: {}; terrain size {}; position {}; Flip Vertically {}", size,
                        point({span.x, settings.height_span, span.y}), point(settings.position), flip));
    else if (settings.engine == Engine::unreal)
        say(fmt::format("  import into Unreal: {}; scale {}; the landscape's location {}; Flip Y Axis {}",
                        size, point(Vec3{grid.cell.x, grid.cell.y, settings.height_span / 512} * 100),
                        point(settings.position), flip));
    else if (settings.engine == Engine::terrain3d)
        say(fmt::format("  import into Terrain3D: {}; vertex spacing {}; {}; import position {}, {}; flip {}",
                        size, number(grid.cell.x), range, number(settings.position.x),
                        number(settings.position.z), flip));
    else
        say(fmt::format("  import: {}; {} m apart; {}", size, number(grid.cell.x), range));
    if (settings.engine) say(fmt::format("  place a .glb at {}", point(settings.mesh_position)));
}

void summarise(const BakeRequest& request, const BakeResult& result) {
    const BakeTotals& measures = result.measures;
    const auto volume = [](double cubic_metres) {
        return with_commas(static_cast<uint64_t>(std::llround(cubic_metres)));
    };
    // A mesh has no centre line to measure.
    const std::string lines = result.length > 0 ? fmt::format(", {:.2f} km, {}", result.length / 1000,
                                                              counted(result.junctions, "junction"))
                                                : "";
    // Jobs that each bake one tile often share a log.
    const std::string tile = request.only.empty() ? "" : ", tile " + request.only.filename().string();
    say(fmt::format("{}{}: {}{}", request.output.string(), tile, counted(result.roads, "road"), lines));
    say(fmt::format("  {} changed: cut {} m3, fill {} m3", counted(measures.changed_texels, "texel"),
                    volume(measures.cut), volume(measures.fill)));
    if (std::isfinite(measures.clearance))
        say(fmt::format("  least clearance {:.3f} m, widest edge gap {:.3f} m", measures.clearance,
                        measures.edge_gap));
    std::string defaults;
    const auto note = [&](size_t count, std::string_view noun, const std::string& what) {
        if (count > 0)
            defaults += fmt::format("{}{} {}", defaults.empty() ? "  " : "; ", counted(count, noun), what);
    };
    note(result.default_tiers, "road", fmt::format("took the default tier ({})", result.default_tier));
    note(result.default_widths, "road", "took the default width");
    note(result.skipped, "feature", "skipped");
    note(result.unread_values, "value", "could not be read, and overrode nothing");
    if (!defaults.empty()) say(defaults);
    if (!result.remembered.empty())
        say(fmt::format("  remembered from the last bake: {}; --forget starts from the defaults",
                        fmt::join(result.remembered, ", ")));
    if (result.undeclared_voids > 0)
        say(fmt::format("  {} of -9999, -32767 or -32768 taken for no-data, which the map does not declare",
                        counted(result.undeclared_voids, "texel")));
    say_damaged(result.damaged);
    if (result.made_finer)
        say("  written with finer samples than the input's, which were too coarse for a road");
    if (!result.wrote_maps)
        say("  up to date: the map was not rewritten");
    else if (result.blocks_kept > 0)
        say(fmt::format("  {} of {} kept from the last bake", with_commas(result.blocks_kept),
                        counted(result.blocks, "block")));
    if (result.import_settings.engine || request.open.map.auto_range) say_import(result.import_settings);
}

/// A project may have been edited by hand, so one that is there stays unless that is asked for.
ExitCode run_conform(const CLI::App& command, const ConformFlags& flags) {
    const BakeRequest request = request_of(flags);
    const Path& project = request.project;
    if (project.empty()) return conclude(flags, bake(request));
    require_extension(project, "--save-project", {".json"});
    std::vector<Path> inputs = request.roads;
    inputs.push_back(request.config);
    require_apart(inputs, {project});
    const Extras& extras = request.extras;
    for (const Path& output : {extras.report, extras.centerlines, extras.edges})
        if (!output.empty() && resolved(output) == resolved(project))
            fail("{}: two outputs have this name; give each its own", project.string());
    if (std::filesystem::exists(project) && !request.overwrite)
        fail(ErrorCode::would_overwrite, "{}: it exists; pass --overwrite to replace it, or name another",
             project.string());
    // The bake may lock the project's folder, so the project is tried before it, and written after.
    Transaction(project, false).stage(project);
    const BakeResult result = bake(request);
    Transaction transaction(project, false);
    transaction.write(
        project, bytes_of(project_text(command, result, std::filesystem::absolute(project).parent_path())));
    transaction.commit();
    return conclude(flags, result);
}

}  // namespace

BakeRequest request_of(const ConformFlags& flags) {
    BakeRequest request = flags.request;
    request.roads = flags.roads.paths();
    request.config = flags.settings.config;
    request.progress = progress_bar(flags.run.quiet);
    request.overrides = flags.settings.overrides();
    request.overrides.road_options = [&](RoadOptions& options) { flags.roads.apply(options); };
    return request;
}

ExitCode conclude(const ConformFlags& flags, const BakeResult& result) {
    const bool fails = flags.strict && !result.warnings.empty();
    if (!flags.run.quiet) summarise(flags.request, result);
    if (!flags.run.quiet || fails) say_warnings(result.warnings, result.frame);
    return fails ? check_failed : done;
}

void add_conform_flags(CLI::App& command, ConformFlags& flags) {
    BakeRequest& request = flags.request;
    add_path(command, "IN", request.input, "A heightmap, or a folder of tiles")->required();
    add_path(command, "ROADS", flags.roads.first, "Plain JSON, a GIS file, OSM, CSV, OpenDRIVE or a mesh")
        ->required();
    add_path(command, "OUT", request.output, "The baked map or folder; it may be IN")->required();
    flags.settings.add_to(command);
    add_switch(command, "--strict", "Exit with 1 if there is any warning", [&] { flags.strict = true; });
    request.remember = true;
    add_switch(command, "--forget", "Start from the default settings and road flags, and not the last bake's",
               [&] { request.remember = false; });
    add_overwrite(command, request.overwrite);
    add_switch(command, "--keep-type", "Keep coarse samples, and do not make them finer",
               [&] { request.keep_type = true; });
    add_path(command, "--only", request.only, "Bake one tile of a folder, into a separate OUT");
    add_text(command, "--tile", "N", "The side of a work tile, and of those in the report (256)",
             [&](const std::string& text) { request.tile = floor_int(parse_in_range(text, 1, 1e6)); });
    add_run_flags(command, flags.run);
    for (auto* option :
         {add_path(command, "--report", request.extras.report,
                   "Volumes, clearance, warnings and changed tiles, as JSON"),
          add_path(command, "--mesh", request.extras.mesh, "The road surfaces, as .obj or .glb"),
          add_path(command, "--centerlines", request.extras.centerlines,
                   "The solved 3D lines, as .geojson, or as .json to bake again"),
          add_path(command, "--masks", request.extras.masks,
                   "Road, shoulder, cut and fill coverage, as .tif or .png"),
          add_path(command, "--colormap", request.extras.colormap,
                   "Colour by height, with the roads, as .png or .tif"),
          add_path(command, "--holes", request.extras.holes,
                   "Where to cut the ground away for tunnels, as .png or .tif"),
          add_path(command, "--edges", request.extras.edges,
                   "The outer edges and the drop beside them, as .geojson or .json"),
          add_path(command, "--distance", request.extras.distance,
                   "Metres to the nearest road, as .png or .tif")})
        option->group("More outputs");
    flags.roads.add_to(command);
    add_map_flags(command, request.open, true);
}

Action define_conform(CLI::App& command) {
    const auto flags = std::make_shared<ConformFlags>();
    command.description("Bake roads into a heightmap");
    command.footer("Example: pathground conform in.tif roads.geojson out.tif --mesh roads.glb");
    add_conform_flags(command, *flags);
    add_path(command, "--save-project", flags->request.project,
             "Also write a project that repeats this bake");
    return [flags, &command] { return run_conform(command, *flags); };
}

}  // namespace pathground::cli
