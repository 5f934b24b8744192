#include <fmt/format.h>

#include "flags.h"
#include "pathground/bake/report.h"
#include "pathground/core/text.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct StatusFlags {
    Path baked, report;
    OpenOptions open;
    SettingsFlags settings;
    RoadFlags roads;
    RunFlags run;
    bool overwrite = false;
};

ExitCode run_status(const StatusFlags& flags) {
    Overrides overrides = flags.settings.overrides();
    overrides.road_options = [&](RoadOptions& options) { flags.roads.apply(options); };
    Status found = status({flags.baked, flags.roads.paths(), flags.open, overrides});
    found.inputs.push_back(flags.settings.config);
    if (!flags.report.empty()) write_report(flags.report, report_text(found), found.inputs, flags.overwrite);

    print(fmt::format("{}: {}", flags.baked.string(), found.is_stale() ? "stale" : "up to date"));
    print_some(found.ground.size(), [&](size_t i) {
        const auto& [terrain, window, area] = found.ground[i];
        return fmt::format("ground changed: {}, columns {} to {}, rows {} to {}, from {} to {}", terrain,
                           window.col, window.end_col() - 1, window.row, window.end_row() - 1,
                           describe_place(found.frame, area.low), describe_place(found.frame, area.high));
    });
    print_some(found.roads.size(), [&](size_t i) {
        const Status::Road& road = found.roads[i];
        return fmt::format("road {}: {} at {}", road.change, in_quotes(road.id),
                           describe_place(found.frame, road.at));
    });
    print_some(found.settings.size(),
               [&](size_t i) { return fmt::format("settings changed: {}", found.settings[i]); });
    print_some(found.damaged.size(),
               [&](size_t i) { return fmt::format("restore file damaged: {}", found.damaged[i]); });
    return found.is_stale() ? check_failed : done;
}

}  // namespace

Action define_status(CLI::App& command) {
    const auto flags = std::make_shared<StatusFlags>();
    command.description("Say whether ground, roads or settings have changed since the bake, and where");
    command.footer("Example: pathground status out.tif roads.geojson");
    add_path(command, "BAKED", flags->baked, "A baked map or folder")->required();
    add_path(command, "ROADS", flags->roads.first, "The roads to compare with the bake's");
    flags->settings.add_to(command);
    add_path(command, "--report", flags->report, "Every change, as JSON");
    add_overwrite(command, flags->overwrite);
    add_run_flags(command, flags->run);
    flags->roads.add_to(command);
    add_map_flags(command, flags->open, false);
    return [flags] { return run_status(*flags); };
}

}  // namespace pathground::cli
