#include "pathground/maps/folder.h"

#include <map>
#include <regex>

#include "pathground/core/fail.h"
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

[[noreturn]] void fail_pair(const MapFile& a, const MapFile& b, const char* problem, const char* advice) {
    fail("{} and {}: {}; {}", a.path.string(), b.name(), problem, advice);
}

void arrange_by_place(std::vector<MapFile>& maps) {
    const Placement& first = maps[0].info.placement;
    for (MapFile& map : maps) {
        const Affine& own = map.info.placement.texel_to_map;
        const Vec2 start = first.texel_to_map.solve(own.origin);
        const Vec2 span{map.window.width - 1.0, map.window.height - 1.0};
        map.window = map.window.moved(floor_int(start.x + 0.5), floor_int(start.y + 0.5));
        const auto is_on_grid = [&](Vec2 corner) {
            return distance(first.texel_to_map.solve(own(corner)),
                            corner + Vec2{1.0 * map.window.col, 1.0 * map.window.row}) < 0.01;
        };
        if (!same_crs(first.crs, map.info.placement.crs) || !is_on_grid({}) || !is_on_grid(span) ||
            !is_on_grid({span.x, 0}))
            fail_pair(maps[0], map, "their texels are not on one grid",
                      "resample them alike with gdalwarp -tap");
    }
}

/// Unless they only abut, neighbours share their border texels: each starts on the last texel of the one
/// before.
void arrange_by_name(std::vector<MapFile>& maps) {
    const double shared = maps[0].info.how.abutting.value_or(false) ? 0 : 1;
    std::vector<TileIndex> indices;
    std::map<TileIndex, const MapFile*> taken;
    for (const MapFile& map : maps) {
        const auto index = index_in_name(map.path);
        if (!index)
            fail(
                "{}: it is neither georeferenced nor named like NAME_x0_y0, so its place is unknown; rename "
                "it",
                map.path.string());
        if (!taken.emplace(*index, &map).second)
            fail_pair(*taken[*index], map, "both are the same tile", "move one out of the folder");
        indices.push_back(*index);
    }
    for (const size_t axis : {0U, 1U}) {
        const auto size = [&](const MapFile& map) {
            return axis == 0 ? map.window.width : map.window.height;
        };
        std::map<int, const MapFile*> lanes;
        for (size_t i = 0; i < maps.size(); ++i)
            if (const MapFile* other = lanes.emplace(indices[i][axis], &maps[i]).first->second;
                size(*other) != size(maps[i]))
                fail_pair(*other, maps[i], "they are in one row or column of tiles, but differ in size",
                          "export them again");
        std::map<int, int> starts;
        double start = 0;
        for (auto lane = lanes.begin(); lane != lanes.end(); ++lane) {
            starts[lane->first] = floor_int(start);
            if (std::next(lane) != lanes.end())
                start += (size(*lane->second) - shared) * (std::next(lane)->first - lane->first);
        }
        for (size_t i = 0; i < maps.size(); ++i)
            (axis == 0 ? maps[i].window.col : maps[i].window.row) = starts[indices[i][axis]];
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

Placement arrange(std::vector<MapFile>& maps) {
    const bool is_georeferenced = maps[0].info.file.placement.has_value();
    for (const MapFile& map : maps)
        if (map.info.storage != maps[0].info.storage ||
            map.info.file.placement.has_value() != is_georeferenced)
            fail_pair(maps[0], map, "they store heights, no data or their place in different ways",
                      "export all the tiles alike");
    if (is_georeferenced)
        arrange_by_place(maps);
    else
        arrange_by_name(maps);

    Window whole;
    for (const MapFile& map : maps) whole = hull(whole, map.window);
    if (std::max(whole.width, whole.height) > limits::map_side)
        fail("{}: its tiles span {} x {} texels, over the limit of {} on a side; bake them in parts",
             maps[0].path.parent_path().string(), whole.width, whole.height, limits::map_side);
    for (MapFile& map : maps) map.window = map.window.moved(-whole.col, -whole.row);
    if (is_georeferenced) {
        const MapFile& top = *std::min_element(
            maps.begin(), maps.end(), [](const auto& a, const auto& b) { return a.window < b.window; });
        const Affine& grid = top.info.placement.texel_to_map;
        return {{grid({0.0 - top.window.col, 0.0 - top.window.row}), grid.x_axis, grid.y_axis},
                top.info.placement.crs};
    }
    Placement placement = placement_from(maps[0].info.how, whole.height);
    // Each tile remembers its own place, for commands that open it alone.
    for (MapFile& map : maps) {
        map.info.placement = placement;
        map.info.placement.texel_to_map.origin =
            placement.texel_to_map({1.0 * map.window.col, 1.0 * map.window.row});
        map.info.how.placement = map.info.placement;
    }
    return placement;
}

}  // namespace pathground
