#include "pathground/conform/set_back.h"

#include "pathground/core/storage.h"

namespace pathground {
namespace {

/// The ground beside an edge fans out by this much per metre, so that it meets that of the next on a bend.
constexpr double fan = 0.3;

/// Calls `visit(col, row, share, metres)` for each texel within `radius` that lies beside an edge, on its
/// outer side, or round an end at which the outline turns. `share` is that of the edge's nearest point.
template <class Visit>
void each_texel_beside(const RimEdge& edge, const Grid& grid, const Window& window, double radius,
                       const Visit& visit) {
    const Vec2 start = plan(edge.from), run = plan(edge.to) - start, ahead = unit(run),
               out = left_of(ahead) * -1;
    const double span = length(run), behind = length(grid.cell);
    // Each bound holds where dot(normal, p - start) <= limit.
    std::array<std::pair<Vec2, double>, 4> bounds{{{out, radius},
                                                   {ahead * -1 - out * fan, behind},
                                                   {ahead - out * fan, span + behind},
                                                   {out * -1, behind}}};
    if (!edge.runs_on[0]) bounds[1] = {ahead * -1, radius};
    if (!edge.runs_on[1]) bounds[2] = {ahead, span + radius};
    const Window near = overlap(window, grid.around(box_of({start, start + run}).grown(radius)));
    for (int row = near.row; row < near.end_row(); ++row) {
        const double y = row * grid.cell.y - start.y;
        double low = -infinity, high = infinity;
        for (const auto& [normal, limit] : bounds) {
            const double room = limit - normal.y * y;
            if (normal.x > 0) high = std::min(high, room / normal.x);
            if (normal.x < 0) low = std::max(low, room / normal.x);
            if (normal.x == 0 && room < 0) high = -infinity;
        }
        const int last = std::min(near.end_col() - 1, floor_int((start.x + high) / grid.cell.x));
        for (int col = std::max(near.col, ceil_int((start.x + low) / grid.cell.x)); col <= last; ++col) {
            const Vec2 p{col * grid.cell.x - start.x, y};
            const double along = std::clamp(dot(p, ahead), 0.0, span);
            visit(col, row, along / span, length(p - ahead * along));
        }
    }
}

/// How far from an edge the corners of the coarse cells that it crosses can lie.
double set_back_of(const RimEdge& edge, const Grid& grid) {
    const Vec2 ahead = unit(plan(edge.to - edge.from));
    return std::ldexp(std::abs(ahead.y) * grid.cell.x + std::abs(ahead.x) * grid.cell.y, edge.footprint->lod);
}

bool is_set_back(const RimEdge& edge) {
    return edge.footprint->lod > 0 && edge.footprint->role != Role::protect;
}

double radius_of(const RimEdge& edge, const Grid& grid) {
    return set_back_of(edge, grid) + widest_lod_bank * lod_spacing(edge.footprint->lod, grid.cell);
}

/// For each texel, the share of the cut that it takes: none beside a road that has no `lod`, or protected
/// ground.
Tile<float> freedom_beside(std::span<const RimEdge> rim, const Grid& grid, const Window& window) {
    Tile<float> freedom(window, 1);
    for (const RimEdge& edge : rim) {
        if (is_set_back(edge)) continue;
        const Footprint& footprint = *edge.footprint;
        const double kept = footprint.role == Role::protect ? 0 : held_shoulder(footprint, grid.cell);
        const double falloff = std::max(footprint.earthworks.falloff, 1e-3);
        each_texel_beside(edge, grid, window, kept + falloff, [&](int col, int row, double, double metres) {
            freedom(col, row) =
                std::min(freedom(col, row), static_cast<float>(smoothstep((metres - kept) / falloff)));
        });
    }
    return freedom;
}

/// For each texel, the direction of the nearest edge, whichever side of it the texel lies on.
Tile<Vec2> directions_near(std::span<const RimEdge> rim, const Grid& grid, const Window& window) {
    Heights nearest(window, infinity);
    Tile<Vec2> directions(window);
    for (const RimEdge& edge : rim) {
        if (!is_set_back(edge)) continue;
        const Vec2 ahead = unit(plan(edge.to - edge.from));
        const RimEdge inward{edge.to, edge.from, edge.footprint, {edge.runs_on[1], edge.runs_on[0]}};
        for (const RimEdge& side : {edge, inward})
            each_texel_beside(side, grid, window, 1.5 * lod_spacing(edge.footprint->lod, grid.cell),
                              [&](int col, int row, double, double metres) {
                                  if (metres >= nearest(col, row)) return;
                                  nearest(col, row) = metres;
                                  directions(col, row) = ahead;
                              });
    }
    return directions;
}

/// Where a higher road runs alongside an edge, within a coarse cell of it, the samples under that road must
/// sink too. This cuts them as one even bench. A road that only climbs away from the edge is left alone,
/// since coarse cells can follow it.
Heights cuts_under_neighbours(std::span<const RimEdge> rim, const Grid& grid, double bed,
                              const Heights& heights) {
    constexpr double least_step = 0.5, whole_step = 1.5, least_parallel = 0.7;
    const Tile<Vec2> directions = directions_near(rim, grid, heights.window);
    Heights cuts(heights.window, 0);
    for (const RimEdge& edge : rim) {
        if (!is_set_back(edge)) continue;
        const Vec2 ahead = unit(plan(edge.to - edge.from));
        const double grade =
            std::clamp((edge.to.z - edge.from.z) / length(plan(edge.to - edge.from)), -0.2, 0.2);
        const double set_back = set_back_of(edge, grid), bank = lod_spacing(edge.footprint->lod, grid.cell);
        each_texel_beside(
            edge, grid, heights.window, set_back + bank, [&](int col, int row, double, double metres) {
                // The edge's grade is carried on past its ends, or each edge would leave a step.
                const double along = dot(grid.place(col, row) - plan(edge.from), ahead);
                const double excess = heights(col, row) - (edge.from.z + grade * along - bed);
                if (!(excess > least_step)) return;
                const double parallel = std::abs(dot(ahead, directions(col, row)));
                const double need = smoothstep((excess - least_step) / (whole_step - least_step)) *
                                    smoothstep((parallel - least_parallel) / (0.95 - least_parallel));
                cuts(col, row) =
                    std::max(cuts(col, row), excess * need * (1 - smoothstep((metres - set_back) / bank)));
            });
    }
    return cuts;
}

}  // namespace

void set_cuts_back(std::span<const RimEdge> rim, const Grid& grid, double bed, double floor,
                   const Marks& marks, Heights& heights) {
    const Window& window = heights.window;
    Heights nearest(window, infinity);
    for (const RimEdge& edge : rim)
        if (is_set_back(edge))
            each_texel_beside(edge, grid, window, radius_of(edge, grid),
                              [&](int col, int row, double, double metres) {
                                  nearest(col, row) = std::min(nearest(col, row), metres);
                              });

    Heights cuts(window, 0);
    for (const RimEdge& edge : rim) {
        if (!is_set_back(edge)) continue;
        const double set_back = set_back_of(edge, grid),
                     spacing = lod_spacing(edge.footprint->lod, grid.cell);
        each_texel_beside(
            edge, grid, window, radius_of(edge, grid), [&](int col, int row, double share, double metres) {
                // An edge has less say where another is nearer, so that a higher road keeps its own ground.
                const double level = mix(edge.from.z, edge.to.z, share) - bed + (metres - nearest(col, row));
                const double excess = heights(col, row) - level;
                if (!(excess > cuts(col, row))) return;
                const double bank = std::clamp(1.5 * excess, spacing, widest_lod_bank * spacing);
                cuts(col, row) =
                    std::max(cuts(col, row), excess * (1 - smoothstep((metres - set_back) / bank)));
            });
    }

    const Tile<float> freedom = freedom_beside(rim, grid, window);
    const Heights benches = cuts_under_neighbours(rim, grid, bed, heights);
    for (size_t i = 0; i < heights.values.size(); ++i) {
        const double cut =
            std::max(benches.values[i], (marks.values[i] & mark::held) == 0 ? cuts.values[i] : 0);
        if (cut > height_noise && (marks.values[i] & mark::locked) == 0)
            heights.values[i] =
                std::max(heights.values[i] - cut * freedom.values[i], std::min(floor, heights.values[i]));
    }
}

}  // namespace pathground
