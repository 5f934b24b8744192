#include "flags.h"
#include "pathground/bake/bake.h"
#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "terminal.h"

namespace pathground::cli {
namespace {

struct SampleFlags {
    Path baked, points;
    std::optional<double> x, y;
    OpenOptions open;
    RunFlags run;
};

ExitCode run_sample(const SampleFlags& flags) {
    if (flags.points.empty() ? !flags.y : flags.x.has_value()) fail("give either X and Y, or --points FILE");
    const std::vector<SampledHeight> heights =
        flags.x && flags.y ? sample(flags.baked, std::array{Vec2{*flags.x, *flags.y}}, flags.open)
                           : sample_points(flags.baked, flags.points, flags.open);
    for (const SampledHeight& height : heights) {
        const auto text = [](double value) { return known(value) ? fmt::format("{:.6f}", value) : "nan"; };
        print(fmt::format("{} {}", text(height.base), text(height.now)));
    }
    return done;
}

}  // namespace

Action define_sample(CLI::App& command) {
    const auto flags = std::make_shared<SampleFlags>();
    command.description("Print the height of the ground before the roads, and now");
    command.footer("Example: pathground sample out.tif 120.5 340");
    add_path(command, "BAKED", flags->baked, "A baked map or folder")->required();
    for (const auto& [name, coordinate] : {std::pair("X", &flags->x), std::pair("Y", &flags->y)})
        add_text(command, name, "", "In the map's coordinates",
                 [value = coordinate](const std::string& text) {
                     *value = parse_in_range(text, -limits::coordinate, limits::coordinate);
                 });
    add_path(command, "--points", flags->points, "A CSV file of places, with a header or as x and y alone");
    add_run_flags(command, flags->run);
    add_map_flags(command, flags->open, true);
    return [flags] { return run_sample(*flags); };
}

}  // namespace pathground::cli
