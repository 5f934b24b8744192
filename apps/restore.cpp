#include "flags.h"
#include "pathground/bake/bake.h"
#include "pathground/core/fail.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct RestoreFlags {
    RestoreRequest request;
    RunFlags run;
};

Path the_bake_here(const Path& history) {
    const std::vector<Path> bakes = find_bakes(".", history);
    if (bakes.size() == 1) return bakes[0];
    if (bakes.empty())
        fail("there is no baked map in this folder; name one, as in: pathground restore out.tif");
    std::string names;
    for (const Path& bake : bakes) names += (names.empty() ? "" : ", ") + bake.string();
    fail("there are {} baked maps in this folder: {}; name one, or . if they are tiles of one ground",
         bakes.size(), names);
}

ExitCode run_restore(RestoreFlags& flags) {
    RestoreRequest& request = flags.request;
    request.progress = progress_bar(flags.run.quiet);
    if (request.baked.empty()) request.baked = the_bake_here(request.open.history);
    const RestoreResult result = restore(request);
    if (flags.run.quiet) return done;
    say(fmt::format("{}: {} given back{}", (request.output.empty() ? request.baked : request.output).string(),
                    counted(result.texels, "texel"),
                    result.maps > 1 ? " in " + counted(result.maps, "map") : ""));
    say_damaged(result.damaged);
    if (result.kept_edits) say("  what was sculpted since the bake is kept");
    if (result.stays_finer)
        say("  the samples stay finer than the original's, which could not hold the sculpting");
    return done;
}

}  // namespace

Action define_restore(CLI::App& command) {
    const auto flags = std::make_shared<RestoreFlags>();
    RestoreRequest& request = flags->request;
    command.description("Give back every height that a bake changed, and keep later sculpting");
    command.footer("Example: pathground restore out.tif");
    add_path(command, "BAKED", request.baked, "A baked map or folder (the one bake in this folder)");
    add_path(command, "OUT", request.output,
             "Where to write it (in place; the diff and restore files then go)");
    add_overwrite(command, request.overwrite);
    add_run_flags(command, flags->run);
    add_map_flags(command, request.open, true);
    return [flags] { return run_restore(*flags); };
}

}  // namespace pathground::cli
