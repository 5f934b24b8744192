#include <fmt/format.h>
#include <fmt/ranges.h>

#include "flags.h"
#include "pathground/bake/bake.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct ConformFlags {
    BakeRequest request;
    SettingsFlags settings;
    RoadFlags roads;
    RunFlags run;
    bool strict = false;
};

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
}

ExitCode run_conform(ConformFlags& flags) {
    BakeRequest& request = flags.request;
    request.roads = flags.roads.paths();
    request.config = flags.settings.config;
    request.progress = progress_bar(flags.run.quiet);
    request.overrides = flags.settings.overrides();
    request.overrides.road_options = [&](RoadOptions& options) { flags.roads.apply(options); };
    const BakeResult result = bake(request);
    const bool fails = flags.strict && !result.warnings.empty();
    if (!flags.run.quiet) summarise(request, result);
    if (!flags.run.quiet || fails) say_warnings(result.warnings, result.frame);
    return fails ? check_failed : done;
}

}  // namespace

Action define_conform(CLI::App& command) {
    const auto flags = std::make_shared<ConformFlags>();
    BakeRequest& request = flags->request;
    command.description("Bake roads into a heightmap");
    command.footer("Example: pathground conform in.tif roads.geojson out.tif --mesh roads.glb");
    add_path(command, "IN", request.input, "A heightmap, or a folder of tiles")->required();
    add_path(command, "ROADS", flags->roads.first,
             "GeoJSON, plain JSON, GeoPackage, Shapefile, OSM, GPX or OBJ")
        ->required();
    add_path(command, "OUT", request.output, "The baked map or folder; it may be IN")->required();
    flags->settings.add_to(command);
    add_switch(command, "--strict", "Exit with 1 if there is any warning",
               [flags = flags.get()] { flags->strict = true; });
    request.remember = true;
    add_switch(command, "--forget", "Start from the default settings and road flags, and not the last bake's",
               [&] { request.remember = false; });
    add_overwrite(command, request.overwrite);
    add_switch(command, "--keep-type", "Keep coarse samples, and do not make them finer",
               [&] { request.keep_type = true; });
    add_path(command, "--only", request.only, "Bake one tile of a folder, into a separate OUT");
    add_text(command, "--tile", "N", "The side of a work tile, and of those in the report (256)",
             [&](const std::string& text) { request.tile = floor_int(parse_in_range(text, 1, 1e6)); });
    add_run_flags(command, flags->run);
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
    flags->roads.add_to(command);
    add_map_flags(command, request.open, true);
    return [flags] { return run_conform(*flags); };
}

}  // namespace pathground::cli
