#include <fmt/format.h>

#include "flags.h"
#include "pathground/bake/bake.h"
#include "pathground/core/fail.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct ResampleFlags {
    std::vector<Path> files;
    MapFlags map;
    RunFlags run;
    bool overwrite = false;
};

ExitCode run_resample(const ResampleFlags& flags) {
    if (flags.files.size() < 2)
        fail("name the elevation models, and then the output; see pathground resample --help");
    const MapFlags& map = flags.map;
    const ResampleRequest request{.models = {flags.files.begin(), flags.files.end() - 1},
                                  .output = flags.files.back(),
                                  .center = map.center.value_or(Vec2{}),
                                  .size = map.size.value_or(std::array{0, 0}),
                                  .cell = map.cell.value_or(1),
                                  .crs = map.crs.value_or(""),
                                  .engine = map.engine,
                                  .height_unit = map.height_unit,
                                  .encoding = map.encoding,
                                  .overwrite = flags.overwrite,
                                  .progress = progress_bar(flags.run.quiet)};
    const ResampleResult result = resample(request);
    if (flags.run.quiet) return done;
    say(fmt::format("{}: {} x {} samples, {:g} m apart, from {:.1f} to {:.1f} m high",
                    request.output.string(), request.size[0], request.size[1], request.cell, result.lowest,
                    result.highest));
    if (result.filled + result.spikes > 0)
        say(fmt::format("  {} over voids filled, {} removed", counted(result.filled, "sample"),
                        counted(result.spikes, "spike")));
    return done;
}

}  // namespace

Action define_resample(CLI::App& command) {
    const auto flags = std::make_shared<ResampleFlags>();
    command.description("Make the ground of a level from elevation models");
    command.footer(
        "Example: pathground resample dem.tif level.tif --center 15.01,46.95 --size 1025 --cell 2");
    add_text(command, "FILES", "", "One or more elevation models, and then the level's .tif",
             [flags = flags.get()](const std::string& text) { flags->files.emplace_back(text); })
        ->required()
        ->expected(1, -1)
        ->allow_extra_args()
        ->take_all();
    add_center(command, flags->map)->required();
    add_size(command, flags->map, "Samples on a side, or columns and rows")->required();
    add_cell(command, flags->map, "Metres between samples")->required();
    add_crs(command, flags->map, "The level's projection (one in true metres round its centre)");
    add_engine(command, flags->map, "Check that this engine takes the size");
    add_model_flags(command, flags->map);
    add_overwrite(command, flags->overwrite);
    add_run_flags(command, flags->run);
    return [flags] { return run_resample(*flags); };
}

}  // namespace pathground::cli
