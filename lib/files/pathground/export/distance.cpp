#include "pathground/export/distance.h"

#include "pathground/conform/cover.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

std::vector<const Footprint*> in_the_open(std::span<const Footprint> footprints) {
    std::vector<const Footprint*> open;
    for (const Footprint& footprint : footprints)
        if (footprint.role == Role::ground || footprint.role == Role::bridge) open.push_back(&footprint);
    return open;
}

template <class Segment>
double square_of_distance(const Segment& segment, Vec2 p) {
    const Vec2 offset = p - segment.start;
    const Vec2 gap =
        offset - segment.run * std::clamp(dot(offset, segment.run) * segment.per_square, 0.0, 1.0);
    return dot(gap, gap);
}

template <class Segment>
double distance_to_nearest(std::span<const Segment> segments, Vec2 p) {
    double least = infinity;
    for (const Segment& segment : segments) least = std::min(least, square_of_distance(segment, p));
    return std::sqrt(least);
}

}  // namespace

RoadDistances::RoadDistances(std::span<const Footprint> footprints, const Grid& grid, double most)
    : scene_(in_the_open(footprints), grid), most_(most) {
    const std::vector<const Footprint*> open = in_the_open(footprints);
    segments_ = parallel_concat(open.size(), [&](size_t id) {
        std::vector<Segment> own;
        for (const auto& [from, to] : outline_sides(*open[id])) {
            const Vec2 start = plan(open[id]->vertices[from]), run = plan(open[id]->vertices[to]) - start;
            own.push_back({start, run, 1 / std::max(dot(run, run), 1e-12)});
        }
        return own;
    });
    std::vector<Box> boxes;
    for (const Segment& segment : segments_)
        boxes.push_back(box_of({segment.start, segment.start + segment.run}));
    index_ = BoxIndex(std::move(boxes), 128 * length(grid.cell));
}

/// Keeps only the segments that can be nearest to some texel of the part, and hands those to its halves.
void RoadDistances::fill(const Window& part, std::span<const Segment> near, Tile<float>& metres) const {
    constexpr size_t few_texels = 16;
    const Grid& grid = scene_.grid();
    const Box box = grid.box(part);
    const Vec2 middle = mix(box.low, box.high, 0.5);
    const double radius = distance(box.low, box.high) / 2, nearest = distance_to_nearest(near, middle);
    if (nearest - radius >= most_) return;
    const double furthest = nearest + 2 * radius + 1e-6;
    std::vector<Segment> kept;
    std::copy_if(near.begin(), near.end(), std::back_inserter(kept),
                 [&](const Segment& s) { return square_of_distance(s, middle) <= furthest * furthest; });
    if (part.size() > few_texels) {
        const Tiling quarters{part, (part.width + 1) / 2, (part.height + 1) / 2};
        for (size_t i = 0; i < quarters.count(); ++i) fill(quarters[i], kept, metres);
        return;
    }
    for (int row = part.row; row < part.end_row(); ++row)
        for (int col = part.col; col < part.end_col(); ++col)
            metres(col, row) =
                static_cast<float>(std::min(most_, distance_to_nearest<Segment>(kept, grid.place(col, row))));
}

Tile<float> RoadDistances::in(const Window& window) const {
    const Box box = scene_.grid().box(window);
    const double diagonal = distance(box.low, box.high) + length(scene_.grid().cell);
    // Whatever is found within a margin bounds how far the nearest to any texel can be.
    double margin = diagonal / 8;
    while (margin < most_ && index_.find(box.grown(margin)).empty()) margin *= 2;
    std::vector<Segment> near;
    const auto gather = [&](double reach) {
        near.clear();
        index_.each(box.grown(std::min(reach, most_)), [&](uint32_t id) { near.push_back(segments_[id]); });
    };
    gather(margin);
    gather(distance_to_nearest<Segment>(near, mix(box.low, box.high, 0.5)) + diagonal / 2);

    Tile<float> metres(window, static_cast<float>(most_));
    fill(window, near, metres);
    const Cover covered = cover(scene_.facets_in(box), window);
    for (size_t i = 0; i < metres.values.size(); ++i)
        if (covered.marks.values[i] != 0) metres.values[i] = 0;
    return metres;
}

}  // namespace pathground
