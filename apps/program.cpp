#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "command.h"
#include "pathground/core/version.h"
#include "pathground/gis/version.h"

namespace pathground::cli {

void define_program(CLI::App& program, Action& chosen) {
    program.name("pathground");
    program.description("Bakes a road network into a heightmap, and takes it out again.");
    program.footer(
        "Example: pathground conform in.tif roads.geojson out.tif\n\n"
        "Exit status: 0 done, 1 a check does not hold, 2 an error, and no file was changed.");
    program.set_version_flag(
        "--version", [] { return fmt::format("pathground {} (GDAL {})", version(), gdal_version()); });
    program.require_subcommand(0, 1);
    program.get_formatter()->column_width(34);
    const std::pair<const char*, Action (*)(CLI::App&)> commands[] = {
        {"conform", define_conform}, {"bake", define_bake},       {"resample", define_resample},
        {"restore", define_restore}, {"status", define_status},   {"verify", define_verify},
        {"sample", define_sample},   {"preview", define_preview}, {"config", define_config}};
    for (const auto& [name, define] : commands) {
        CLI::App* command = program.add_subcommand(name);
        command->callback([&chosen, action = define(*command)] { chosen = action; });
    }
}

}  // namespace pathground::cli
