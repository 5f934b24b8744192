#include <CLI/CLI.hpp>
#include <fmt/os.h>

#include "worlds/world.h"

int main(int argc, char** argv) try {
    using namespace pathground;
    worlds::Recipe recipe;
    std::string ground, roads;
    CLI::App program("Makes a seeded test world");
    program.add_option("--ground", ground, "The GeoTIFF to write");
    program.add_option("--roads", roads, "The GeoJSON to write");
    program.add_option("--seed", recipe.seed);
    program.add_option("--size", recipe.size, "Texels on a side");
    program.add_option("--cell", recipe.cell, "Metres between texels");
    program.add_option("--relief", recipe.relief, "Metres from valley to ridge");
    program.add_option("--km", recipe.kilometres, "About this much road");
    program.add_option("--extent", recipe.extent, "Metres on a side that the roads cover");
    program.add_option("--point-spacing", recipe.point_spacing, "Metres between a road's points");
    CLI11_PARSE(program, argc, argv);
    if (!ground.empty()) worlds::write_ground(recipe, ground);
    if (!roads.empty()) fmt::output_file(roads).print("{}", worlds::geojson(worlds::roads(recipe)));
} catch (const std::exception& problem) {
    std::fputs(problem.what(), stderr);
    return 1;
}
