#include "pathground/structure/baked_ground.h"

#include <map>

#include "pathground/core/parallel.h"

namespace pathground {

std::vector<HeightRange> ranges_under(const BakedGround& ground, std::span<const std::vector<Box>> areas) {
    struct Query {
        size_t area;
        Window window;
    };
    constexpr int side = 256;
    const Tiling squares{ground.grid.window(), side, side};
    std::map<size_t, std::vector<Query>> by_square;
    for (size_t id = 0; id < areas.size(); ++id)
        for (const Box& box : areas[id])
            if (const Window window = ground.grid.around(box); !window.empty())
                by_square[squares.at(window.col, window.row)].push_back({id, window});
    std::vector<const std::vector<Query>*> batches;
    for (const auto& entry : by_square) batches.push_back(&entry.second);

    std::vector<HeightRange> ranges(areas.size());
    ordered_pipeline(batches.size(), [&](size_t batch) {
        const std::vector<Query>& queries = *batches[batch];
        Window whole;
        for (const Query& query : queries) whole = hull(whole, query.window);
        const Heights heights = ground.read(whole);
        std::vector<HeightRange> found;
        for (const auto& [area, window] : queries) {
            HeightRange& range = found.emplace_back();
            for (int row = window.row; row < window.end_row(); ++row)
                for (int col = window.col; col < window.end_col(); ++col)
                    range.add({heights(col, row), heights(col, row)});
        }
        return [&ranges, &queries, results = std::move(found)] {
            for (size_t i = 0; i < queries.size(); ++i) ranges[queries[i].area].add(results[i]);
        };
    });
    return ranges;
}

std::vector<Box> boxes_along(Vec2 from, Vec2 to, double margin, const Grid& grid) {
    const auto inside = clip(from, to, grid.box().grown(margin));
    if (!inside) return {};
    const Vec2 a = mix(from, to, (*inside)[0]), b = mix(from, to, (*inside)[1]);
    const int count = std::max(1, ceil_int(distance(a, b) / (2 * length(grid.cell))));
    std::vector<Box> boxes;
    for (int i = 0; i < count; ++i)
        boxes.push_back(box_of({mix(a, b, 1.0 * i / count), mix(a, b, (i + 1.0) / count)}).grown(margin));
    return boxes;
}

}  // namespace pathground
