#include "pathground/terrain/mosaic.h"

#include "pathground/core/parallel.h"
#include "pathground/gis/crs.h"
#include "pathground/ground/tiled_ground.h"

namespace pathground {
namespace {

std::optional<Window> window_on(const Frame& grid, const Frame& model) {
    const Vec2 start = grid.texel_to_map.solve(model.texel_to_map.origin);
    const Vec2 first{std::round(start.x), std::round(start.y)};
    const auto is_on_grid = [&](Vec2 texel) {
        return distance(grid.texel_to_map.solve(model.texel_to_map(texel)), first + texel) < 0.01;
    };
    if (!(length(first) < 1e8) || !is_on_grid({}) || !is_on_grid({1.0 * model.grid.cols, 0}) ||
        !is_on_grid({0, 1.0 * model.grid.rows}) || !same_crs(grid.crs, model.crs))
        return std::nullopt;
    return model.grid.window().moved(floor_int(first.x), floor_int(first.y));
}

/// Where models overlap, the first that has a height gives it.
void add_model(const MapStore& model, const Window& place, Mosaic& mosaic) {
    const TiledGround ground(model);
    const Tiling blocks{place, block_side, block_side};
    const std::vector<size_t> wanted = blocks.touching(mosaic.heights.window);
    parallel_for(wanted.size(), [&](size_t i) {
        const Window part = overlap(blocks[wanted[i]], mosaic.heights.window);
        const Heights own = ground.heights(part.moved(-place.col, -place.row), Layer::now);
        for (int row = part.row; row < part.end_row(); ++row)
            for (int col = part.col; col < part.end_col(); ++col) {
                if (mosaic.provenance(col, row) == Provenance::measured) continue;
                const double height = own(col - place.col, row - place.row);
                mosaic.heights(col, row) = static_cast<float>(height);
                mosaic.provenance(col, row) = known(height) ? Provenance::measured : Provenance::filled;
            }
    });
    if (!wanted.empty() && is_whole(ground.storage().type))
        mosaic.step = std::max(mosaic.step, ground.storage().scale);
}

void spread_uncovered(Tile<Provenance>& provenance) {
    const Window& window = provenance.window;
    std::vector<std::array<int, 2>> front;
    const auto reach = [&](int col, int row) {
        for (const auto& [c, r] : {std::array{col - 1, row}, {col + 1, row}, {col, row - 1}, {col, row + 1}})
            if (window.contains(c, r) && provenance(c, r) == Provenance::filled) {
                provenance(c, r) = Provenance::uncovered;
                front.push_back({c, r});
            }
    };
    for (int row = window.row; row < window.end_row(); ++row)
        for (int col = window.col; col < window.end_col(); ++col)
            if (provenance(col, row) == Provenance::uncovered) reach(col, row);
    while (!front.empty()) {
        const auto [col, row] = front.back();
        front.pop_back();
        reach(col, row);
    }
}

}  // namespace

std::vector<ModelGroup> group_by_grid(std::span<const MapStore> models) {
    std::vector<ModelGroup> groups;
    for (const MapStore& model : models) {
        auto group = std::find_if(groups.begin(), groups.end(), [&](const ModelGroup& other) {
            return window_on(other.frame(), model.frame()).has_value();
        });
        if (group == groups.end()) group = groups.emplace(group);
        group->models.push_back(&model);
        group->windows.push_back(
            window_on(group->frame(), model.frame()).value_or(model.frame().grid.window()));
    }
    std::stable_sort(groups.begin(), groups.end(), [](const ModelGroup& a, const ModelGroup& b) {
        return length(a.frame().grid.cell) < length(b.frame().grid.cell);
    });
    return groups;
}

Mosaic read_mosaic(const ModelGroup& group, const Window& window) {
    Mosaic mosaic{Tile<float>(window, static_cast<float>(unknown)), Tile<Provenance>(window)};
    for (size_t i = 0; i < group.models.size(); ++i) add_model(*group.models[i], group.windows[i], mosaic);
    spread_uncovered(mosaic.provenance);
    return mosaic;
}

}  // namespace pathground
