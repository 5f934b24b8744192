#include "pathground/conform/blend.h"

#include <memory>

#include "pathground/conform/blend_kernel.h"

namespace pathground {
namespace {

constexpr float far = std::numeric_limits<float>::infinity();

/// The lowest and highest base height in a part of the ground.
struct Range {
    float low = far, high = -far;

    bool empty() const { return low > high; }
    void add(const Range& other) {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
    }
};

/// The patches of a window. They keep to one lattice over the whole ground, so that a texel's arithmetic
/// is the same in any window.
struct Field {
    static constexpr int region_cols = 4, region_rows = 8;  // In patches.

    Tile<Range> ranges;         // By patch.
    Tile<Range> region_ranges;  // By region, to bound an edge's reach before any patch is looked at.
    Tile<Patch*> patches;       // Null until an edge reaches it.
    std::unique_ptr<Patch[]> pool;
    size_t used = 0;
};

/// The groups of `cols` x `rows` that a window touches.
Window coarser(const Window& window, int cols, int rows) {
    if (window.empty()) return {};
    const int col = window.col / cols, row = window.row / rows;
    return {col, row, (window.end_col() - 1) / cols - col + 1, (window.end_row() - 1) / rows - row + 1};
}

Window texels_of_patch(int col, int row) {
    return {col * patch_cols, row * patch_rows, patch_cols, patch_rows};
}

Field survey(const Heights& base) {
    const Window& window = base.window;
    const Window patches = coarser(window, patch_cols, patch_rows);
    Field field{Tile<Range>(patches), Tile<Range>(coarser(patches, Field::region_cols, Field::region_rows)),
                Tile<Patch*>(patches), std::make_unique_for_overwrite<Patch[]>(patches.size())};
    std::vector<float> lows(static_cast<size_t>(window.width)), highs(lows.size());
    for (int patch_row = patches.row; patch_row < patches.end_row(); ++patch_row) {
        std::fill(lows.begin(), lows.end(), far);
        std::fill(highs.begin(), highs.end(), -far);
        const Window band = overlap(window, {window.col, patch_row * patch_rows, window.width, patch_rows});
        for (int row = band.row; row < band.end_row(); ++row) {
            const double* line = &base(window.col, row);
            for (size_t i = 0; i < lows.size(); ++i) {  // No data compares false, and so is passed over.
                const auto height = static_cast<float>(line[i]);
                lows[i] = height < lows[i] ? height : lows[i];
                highs[i] = height > highs[i] ? height : highs[i];
            }
        }
        for (size_t i = 0; i < lows.size(); ++i)
            field.ranges((window.col + static_cast<int>(i)) / patch_cols, patch_row).add({lows[i], highs[i]});
        for (int col = patches.col; col < patches.end_col(); ++col)
            field.region_ranges(col / Field::region_cols, patch_row / Field::region_rows)
                .add(field.ranges(col, patch_row));
    }
    return field;
}

/// Calls `visit(col, row, lane)` for each texel of a patch that lies in the window.
template <class Visit>
void each_lane(const Window& window, int patch_col, int patch_row, Visit&& visit) {
    const Window whole = texels_of_patch(patch_col, patch_row), part = overlap(window, whole);
    for (int row = part.row; row < part.end_row(); ++row)
        for (int col = part.col; col < part.end_col(); ++col) visit(col, row, whole.index(col, row));
}

Patch* open_patch(Field& field, const Heights& base, int patch_col, int patch_row) {
    Patch*& patch = field.patches(patch_col, patch_row);
    if (patch != nullptr) return patch;
    patch = &field.pool[field.used++];
    *patch = {};
    patch->nearest.fill(far);
    each_lane(base.window, patch_col, patch_row, [&](int col, int row, size_t lane) {
        if (known(base(col, row))) patch->base[lane] = static_cast<float>(base(col, row));
    });
    return patch;
}

/// The lines that an edge's banks must not pass: abutments, and for a walled road the edge itself.
std::vector<KernelStop> stops_for(const RimEdge& edge, const Grid& grid) {
    std::vector<KernelStop> stops;
    // Water has no fill anywhere.
    if (edge.footprint->role == Role::water) stops.push_back({0, 0, 1, 1});
    if (edge.footprint->is_walled) {
        const Vec2 rate = left_of(unit(plan(edge.to - edge.from))) * (1 / length(grid.cell));
        for (const float sign : {1.0F, -1.0F})
            stops.push_back({static_cast<float>(rate.x), static_cast<float>(rate.y), 0, sign});
    }
    for (const auto& [at, ahead, span] : edge.footprint->abutments) {
        const Vec2 middle = plan(mix(edge.from, edge.to, 0.5));
        if (dot(middle - at, ahead) > 0.1 ||
            distance(middle, at) > reach(*edge.footprint, grid.cell) + edge.footprint->width)
            continue;
        // The cells that hold the road's last metre reach this far on.
        const Vec2 rate = ahead * (1 / length(grid.cell));
        stops.push_back({static_cast<float>(rate.x), static_cast<float>(rate.y),
                         static_cast<float>(dot(plan(edge.from) - at, rate)),
                         span == Role::tunnel ? -1.0F : 1.0F});
    }
    return stops;
}

KernelEdge for_kernel(const RimEdge& edge, const Grid& grid, double bed, std::span<const KernelStop> stops) {
    const Earthworks& works = edge.footprint->earthworks;
    const Vec3 run = edge.to - edge.from;
    // An edge's grade is carried on for this many of its lengths. If each stopped level at its ends, the
    // pieces of one evenly graded side would disagree, and ripple the ground beside the shoulder.
    constexpr float carry = 2;
    constexpr double widest_margin = 4;
    const double falloff = std::max(works.falloff, 1e-3);
    const auto f = [](double value) { return static_cast<float>(value); };
    return {f(run.x),
            f(run.y),
            f(length(plan(run))),
            f(edge.from.z - bed),
            f(run.z),
            edge.runs_on[0] ? -carry : 0,
            edge.runs_on[1] ? 1 + carry : 1,
            f(held_shoulder(*edge.footprint, grid.cell)),
            is_path(*edge.footprint) ? 0 : f(std::min({3 * length(grid.cell), widest_margin, falloff})),
            f(falloff),
            f(std::max(falloff, works.max_falloff)),
            f(std::max<double>(works.cut_slope, edge.slopes.cut)),
            f(std::max<double>(works.fill_slope, edge.slopes.fill)),
            edge.footprint->role == Role::water ? 0 : far,
            stops};
}

/// The distance beyond which an edge adds exactly nothing to ground in `range`: there the bank has fallen
/// further than the ground lies from the edge, and further than the fillet between them.
struct Reach {
    explicit Reach(const KernelEdge& e)
        : top(e.height + std::max(e.rise, 0.0F)),
          bottom(e.height + std::min(e.rise, 0.0F)),
          per_fill(1 / e.fill_slope),
          per_cut(1 / e.cut_slope),
          falloff(e.falloff),
          max_falloff(e.max_falloff),
          shoulder(e.shoulder) {}

    float over(const Range& range) const {
        constexpr float rounding = 0.02F;
        const float run =
            std::max((top - range.low + rounding) * per_fill, (range.high - bottom + rounding) * per_cut);
        const float bank = run + std::min(falloff / 2, run) + falloff / 8;
        return shoulder + rounding + std::min(std::max(bank, falloff), max_falloff);
    }

    float top, bottom, per_fill, per_cut, falloff, max_falloff, shoulder;
};

void add_rim_edge(const RimEdge& rim, const Grid& grid, double bed, const PatchPlaces& places,
                  const Heights& base, Field& field, std::vector<PatchVisit>& visits) {
    const std::vector<KernelStop> stops = stops_for(rim, grid);
    const KernelEdge edge = for_kernel(rim, grid, bed, stops);
    const Reach reach(edge);
    const Box box = box_of({plan(rim.from), plan(rim.to)});
    const auto patches_within = [&](float distance) {
        return coarser(overlap(base.window, grid.around(box.grown(distance))), patch_cols, patch_rows);
    };
    Window patches = patches_within(reach.over({-far, far}));
    for (int pass = 0; pass < 2; ++pass) {
        const Window regions = coarser(patches, Field::region_cols, Field::region_rows);
        Range range;
        for (int row = regions.row; row < regions.end_row(); ++row)
            for (int col = regions.col; col < regions.end_col(); ++col)
                range.add(field.region_ranges(col, row));
        if (range.empty()) return;
        patches = patches_within(reach.over(range));
    }

    const Vec2 span = grid.place(patch_cols - 1, patch_rows - 1);
    visits.clear();
    for (int row = patches.row; row < patches.end_row(); ++row) {
        const double y = row * patch_rows * grid.cell.y;
        const double gap_y = std::max({0.0, y - box.high.y, box.low.y - y - span.y});
        for (int col = patches.col; col < patches.end_col(); ++col) {
            const double x = col * patch_cols * grid.cell.x;
            const double gap_x = std::max({0.0, x - box.high.x, box.low.x - x - span.x});
            const Range& range = field.ranges(col, row);
            const double limit = reach.over(range), close = edge.shoulder + edge.margin + 0.01;
            if (gap_x * gap_x + gap_y * gap_y <= limit * limit && !range.empty())
                visits.push_back({open_patch(field, base, col, row), static_cast<float>(x - rim.from.x),
                                  static_cast<float>(y - rim.from.y),
                                  gap_x * gap_x + gap_y * gap_y <= close * close});
        }
    }
    add_edge(edge, places, visits);
}

/// For each texel, its distance from protected ground as a share of that ground's falloff, up to 1.
Tile<float> freedom_from_protection(std::span<const RimEdge> rim, const Grid& grid, const Window& window) {
    Tile<float> freedom;
    for (const RimEdge& edge : rim) {
        const double falloff = edge.footprint->earthworks.falloff;
        if (edge.footprint->role != Role::protect || falloff <= 0) continue;
        if (freedom.values.empty()) freedom = Tile<float>(window, 1);
        const Vec2 a = plan(edge.from), b = plan(edge.to);
        const Window near = overlap(window, grid.around(box_of({a, b}).grown(falloff)));
        for (int row = near.row; row < near.end_row(); ++row)
            for (int col = near.col; col < near.end_col(); ++col)
                freedom(col, row) =
                    std::min(freedom(col, row),
                             static_cast<float>(distance_to_segment(a, b, grid.place(col, row)) / falloff));
    }
    return freedom;
}

/// Between close roads at two heights, holding and blending leave a cliff, which the cells would draw as saw
/// teeth. There the ground runs from one edge to the other instead.
double shared_between_roads(const Patch& patch, size_t lane, double offset) {
    constexpr double least_conflict = 0.08, full_conflict = 0.25;
    if (patch.close_weights[lane] <= 0) return offset;
    const double shared = patch.close_weighted[lane] / patch.close_weights[lane];
    const double conflict = smoothstep((std::abs(shared - patch.closest[lane]) - least_conflict) /
                                       (full_conflict - least_conflict));
    return conflict > 0 ? mix(offset, shared, conflict * smoothstep(patch.closeness[lane])) : offset;
}

/// How far a texel moves from its base height.
double offset_of(const Patch& patch, size_t lane, double freedom) {
    if (patch.nearest[lane] < far)
        return shared_between_roads(patch, lane, static_cast<double>(patch.held[lane]) - patch.base[lane]);
    if (patch.weights[lane] <= 0) return 0;
    const float strength = patch.strongest[lane];
    const double offset =
        shared_between_roads(patch, lane, strength * (patch.weighted[lane] / patch.weights[lane]));
    if (freedom >= 1) return offset;
    // The blend fades out toward protected ground, over whatever room there is between it and the shoulder.
    const double to_shoulder = std::sqrt(std::max(1.0 - strength, 1e-12));
    return offset * smoothstep(freedom / std::min(1.0, freedom + to_shoulder));
}

}  // namespace

void hold_and_blend(std::span<const RimEdge> rim, const Grid& grid, double bed, const Marks& marks,
                    Heights& heights) {
    if (rim.empty()) return;
    PatchPlaces places{};
    each_lane(texels_of_patch(0, 0), 0, 0, [&](int col, int row, size_t lane) {
        places.x[lane] = static_cast<float>(grid.place(col, row).x);
        places.y[lane] = static_cast<float>(grid.place(col, row).y);
    });
    Field field = survey(heights);
    std::vector<PatchVisit> visits;
    for (const RimEdge& edge : rim)
        if (has_banks(edge.footprint->role)) add_rim_edge(edge, grid, bed, places, heights, field, visits);

    const Tile<float> freedom = freedom_from_protection(rim, grid, heights.window);
    const Window& patches = field.patches.window;
    for (int patch_row = patches.row; patch_row < patches.end_row(); ++patch_row)
        for (int patch_col = patches.col; patch_col < patches.end_col(); ++patch_col) {
            const Patch* patch = field.patches(patch_col, patch_row);
            if (patch == nullptr) continue;
            each_lane(heights.window, patch_col, patch_row, [&](int col, int row, size_t lane) {
                if ((marks(col, row) & (mark::held | mark::locked)) == 0)
                    heights(col, row) +=
                        offset_of(*patch, lane, freedom.values.empty() ? 1 : freedom(col, row));
            });
        }
}

}  // namespace pathground
