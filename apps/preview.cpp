#include "flags.h"
#include "pathground/bake/bake.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct PreviewFlags {
    PreviewRequest request;
    RunFlags run;
};

}  // namespace

Action define_preview(CLI::App& command) {
    const auto flags = std::make_shared<PreviewFlags>();
    PreviewRequest& request = flags->request;
    command.description("Draw the relief before and after, with roads, cut and fill, and warnings");
    command.footer("Example: pathground preview out.tif junction.png --window 120,340,200");
    add_path(command, "BAKED", request.baked, "A baked map or folder")->required();
    add_path(command, "OUT", request.picture, "A .png, or a .glb of the terrain and its roads")->required();
    add_text(command, "--window", "X0,Y0,X1,Y1", "Zoom to two corners, or to X,Y,METRES",
             [&](const std::string& text) { request.window = parse_numbers(text, ",", 3, 4); });
    add_text(command, "--road", "ID", "Plot this road's long section",
             [&](const std::string& text) { request.road = text; });
    add_overwrite(command, request.overwrite);
    add_run_flags(command, flags->run);
    add_map_flags(command, request.open, true);
    return [flags] {
        flags->request.progress = progress_bar(flags->run.quiet);
        preview(flags->request);
        return done;
    };
}

}  // namespace pathground::cli
