#include "pathground/bake/sample.h"

#include "flags.h"
#include "pathground/core/error.h"
#include "pathground/core/limits.h"
#include "pathground/readers/read_places.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct Flags {
    Path baked, points;
    std::optional<double> x, y;
    OpenOptions open;
    RunFlags run;
};

ExitCode run(const Flags& flags) {
    if (flags.points.empty() ? !flags.y : flags.x.has_value()) fail("give either X and Y, or --points FILE");
    const std::vector<Vec2> places =
        flags.x && flags.y ? std::vector{Vec2{*flags.x, *flags.y}} : read_places(flags.points);
    for (const SampledHeight& height : sample(flags.baked, places, flags.open)) {
        const auto text = [](double value) { return known(value) ? fmt::format("{:.6f}", value) : "nan"; };
        print(fmt::format("{} {}", text(height.base), text(height.now)));
    }
    return done;
}

}  // namespace

Action define_sample(CLI::App& command) {
    const auto flags = std::make_shared<Flags>();
    command.description("Print the height of the ground before the roads, and now");
    command.footer("Example: pathground sample out.tif 120.5 340");
    add_path(command, "BAKED", flags->baked, "A baked map or folder")->required();
    for (const auto& [name, coordinate] : {std::pair("X", &flags->x), std::pair("Y", &flags->y)})
        add_text(command, name, "", "In the map's coordinates",
                 [value = coordinate](const std::string& text) {
                     *value = parse_in_range(text, -limits::coordinate, limits::coordinate);
                 });
    add_path(command, "--points", flags->points, "A text file with x and y on each line");
    add_run_flags(command, flags->run);
    add_map_flags(command, flags->open, true);
    return [flags] { return run(*flags); };
}

}  // namespace pathground::cli
