#include "pathground/maps/folder.h"

#include <map>
#include <regex>

#include "pathground/core/error.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"

namespace pathground {
namespace {

using TileIndex = std::array<int, 2>;

std::optional<TileIndex> index_in_name(const Path& path) {
    static const std::regex pattern(R"((?:^|_)x(-?\d{1,5})_y(-?\d{1,5})$)");
    const std::string stem = folded(path.stem().string());
    std::smatch match;
    if (!std::regex_search(stem, match, pattern)) return std::nullopt;
    return TileIndex{std::stoi(match[1]), std::stoi(match[2])};
}

[[noreturn]] void fail_pair(const Terrain& a, const Terrain& b, const char* problem, const char* advice) {
    fail("{} and {}: {}; {}", a.path.string(), b.name(), problem, advice);
}

void arrange_by_place(std::vector<Terrain>& terrains) {
    const Placement& first = terrains[0].info.placement;
    for (Terrain& terrain : terrains) {
        const Affine& own = terrain.info.placement.texel_to_map;
        const Vec2 start = first.texel_to_map.solve(own.origin);
        const Vec2 span{terrain.window.width - 1.0, terrain.window.height - 1.0};
        terrain.window = terrain.window.moved(floor_int(start.x + 0.5), floor_int(start.y + 0.5));
        const auto is_on_grid = [&](Vec2 corner) {
            return distance(first.texel_to_map.solve(own(corner)),
                            corner + Vec2{1.0 * terrain.window.col, 1.0 * terrain.window.row}) < 0.01;
        };
        if (!same_crs(first.crs, terrain.info.placement.crs) || !is_on_grid({}) || !is_on_grid(span) ||
            !is_on_grid({span.x, 0}))
            fail_pair(terrains[0], terrain, "their texels are not on one grid",
                      "resample them alike with gdalwarp -tap");
    }
}

/// Unless they only abut, neighbours share their border texels: each starts on the last texel of the one
/// before.
void arrange_by_name(std::vector<Terrain>& terrains) {
    const double shared = terrains[0].info.options.abutting.value_or(false) ? 0 : 1;
    std::vector<TileIndex> indices;
    std::map<TileIndex, const Terrain*> taken;
    for (const Terrain& terrain : terrains) {
        const auto index = index_in_name(terrain.path);
        if (!index)
            fail(
                "{}: it is neither georeferenced nor named like NAME_x0_y0, so its place is unknown; rename "
                "it",
                terrain.path.string());
        if (!taken.emplace(*index, &terrain).second)
            fail_pair(*taken[*index], terrain, "both are the same tile", "move one out of the folder");
        indices.push_back(*index);
    }
    for (const size_t axis : {0U, 1U}) {
        const auto size = [&](const Terrain& terrain) {
            return axis == 0 ? terrain.window.width : terrain.window.height;
        };
        std::map<int, const Terrain*> lanes;
        for (size_t i = 0; i < terrains.size(); ++i)
            if (const Terrain* other = lanes.emplace(indices[i][axis], &terrains[i]).first->second;
                size(*other) != size(terrains[i]))
                fail_pair(*other, terrains[i], "they are in one row or column of tiles, but differ in size",
                          "export them again");
        std::map<int, int> starts;
        double start = 0;
        for (auto lane = lanes.begin(); lane != lanes.end(); ++lane) {
            starts[lane->first] = floor_int(start);
            if (std::next(lane) != lanes.end())
                start += (size(*lane->second) - shared) * (std::next(lane)->first - lane->first);
        }
        for (size_t i = 0; i < terrains.size(); ++i)
            (axis == 0 ? terrains[i].window.col : terrains[i].window.row) = starts[indices[i][axis]];
    }
}

}  // namespace

std::vector<Path> list_tiles(const Path& folder) {
    std::vector<Path> tiles;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const std::string name = folded(entry.path().filename().string());
        if (entry.is_regular_file() && format_of(entry.path()) && !name.starts_with('.') &&
            !name.ends_with(".diff.tif"))
            tiles.push_back(entry.path());
    }
    const auto is_unnamed = [](const Path& path) { return !index_in_name(path); };
    if (!std::all_of(tiles.begin(), tiles.end(), is_unnamed)) std::erase_if(tiles, is_unnamed);
    if (tiles.empty())
        fail("{}: there is no heightmap in this folder; name a file, or a folder of tiles", folder.string());
    std::sort(tiles.begin(), tiles.end());
    return tiles;
}

Placement arrange(std::vector<Terrain>& terrains) {
    const bool is_georeferenced = terrains[0].info.file.placement.has_value();
    for (const Terrain& terrain : terrains)
        if (terrain.info.storage != terrains[0].info.storage ||
            terrain.info.file.placement.has_value() != is_georeferenced)
            fail_pair(terrains[0], terrain, "they store heights, no data or their place in different ways",
                      "export all the tiles alike");
    if (is_georeferenced)
        arrange_by_place(terrains);
    else
        arrange_by_name(terrains);

    Window whole;
    for (const Terrain& terrain : terrains) whole = hull(whole, terrain.window);
    if (std::max(whole.width, whole.height) > limits::map_side)
        fail("{}: its tiles span {} x {} texels, over the limit of {} on a side; bake them in parts",
             terrains[0].path.parent_path().string(), whole.width, whole.height, limits::map_side);
    for (Terrain& terrain : terrains) terrain.window = terrain.window.moved(-whole.col, -whole.row);
    if (is_georeferenced) {
        const Terrain& top =
            *std::min_element(terrains.begin(), terrains.end(),
                              [](const auto& a, const auto& b) { return a.window < b.window; });
        const Affine& grid = top.info.placement.texel_to_map;
        return {{grid({0.0 - top.window.col, 0.0 - top.window.row}), grid.x_axis, grid.y_axis},
                top.info.placement.crs};
    }
    Placement placement = placement_from(terrains[0].info.options, whole.height);
    // Each tile remembers its own place, for commands that open it alone.
    for (Terrain& terrain : terrains) {
        terrain.info.placement = placement;
        terrain.info.placement.texel_to_map.origin =
            placement.texel_to_map({1.0 * terrain.window.col, 1.0 * terrain.window.row});
        terrain.info.options.placement = terrain.info.placement;
    }
    return placement;
}

}  // namespace pathground
