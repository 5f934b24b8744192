#include "pathground/verify/clearance.h"

namespace pathground {
namespace {

/// A convex piece of a surface triangle, as column, row and height. A triangle cut five times has eight
/// corners, and rounding may repeat a few.
struct Piece {
    std::array<Vec3, 16> corners;
    size_t count = 0;

    void add(Vec3 p) {
        if (count < corners.size()) corners[count++] = p;
    }
    double area() const {
        double twice = 0;
        for (size_t i = 2; i < count; ++i)
            twice += cross(plan(corners[i - 1] - corners[0]), plan(corners[i] - corners[0]));
        return std::abs(twice) / 2;
    }
    std::pair<double, double> range(double Vec3::*axis) const {
        std::pair range(infinity, -infinity);
        for (size_t i = 0; i < count; ++i)
            range = {std::min(range.first, corners[i].*axis), std::max(range.second, corners[i].*axis)};
        return range;
    }
};

/// Cuts a piece where `side(p)` is 0. Both halves keep what lies on the line.
template <class Side>
void cut(const Piece& piece, Side&& side, Piece& below, Piece& above) {
    below.count = above.count = 0;
    for (size_t i = 0; i < piece.count; ++i) {
        const Vec3 &p = piece.corners[i], &q = piece.corners[i + 1 == piece.count ? 0 : i + 1];
        const double from = side(p), to = side(q);
        if (from <= 0) below.add(p);
        if (from >= 0) above.add(p);
        if ((from < 0 && to > 0) || (from > 0 && to < 0)) {
            const Vec3 hit = mix(p, q, from / (from - to));
            below.add(hit);
            above.add(hit);
        }
    }
}

/// Calls `visit(k, slab)` for the part of the piece between k and k + 1 on an axis, for each k from `first`
/// to before `end`.
template <class Visit>
void each_slab(const Piece& piece, double Vec3::*axis, int first, int end, Visit&& visit) {
    const auto [low, high] = piece.range(axis);
    first = std::max(first, floor_int(low));
    end = std::min(end, floor_int(high) + 1);
    if (first >= end) return;
    std::array<Piece, 2> rest;
    Piece slab;
    cut(
        piece, [&](const Vec3& p) { return p.*axis - first; }, slab, rest[0]);
    for (int k = first; k < end; ++k) {
        const auto turn = static_cast<size_t>(k - first) % 2;
        cut(
            rest[turn], [&](const Vec3& p) { return p.*axis - (k + 1); }, slab, rest[1 - turn]);
        if (slab.count > 0) visit(k, slab);
    }
}

Piece piece_of(const Footprint& footprint, size_t triangle, const Grid& grid, const CoarseGrid& coarse) {
    Piece piece;
    for (const uint32_t corner : footprint.triangles[triangle])
        piece.add(at_height(coarse.sample(grid.texel(plan(footprint.vertices[corner]))),
                            footprint.vertices[corner].z));
    return piece;
}

/// Marks the texels inside a triangle, or within a millionth of a cell of it.
void mark_inside(const Piece& triangle, Tile<uint8_t>& marks) {
    const std::array p{plan(triangle.corners[0]), plan(triangle.corners[1]), plan(triangle.corners[2])};
    const Window near =
        overlap(marks.window,
                Grid{marks.window.end_col(), marks.window.end_row()}.around(box_of({p[0], p[1], p[2]})));
    const std::array sides{unit(p[1] - p[0]), unit(p[2] - p[1]), unit(p[0] - p[2])};
    for (int row = near.row; row < near.end_row(); ++row)
        for (int col = near.col; col < near.end_col(); ++col) {
            const auto is_inside = [&](size_t k) {
                return cross(sides[k], Vec2{1.0 * col, 1.0 * row} - p[k]) >= -1e-6;
            };
            if (is_inside(0) && is_inside(1) && is_inside(2)) marks(col, row) = 1;
        }
}

struct Meter {
    const Heights& ground;
    const Tile<uint8_t>& is_protected;
    std::array<Clearance, 4> least;  // By Exemption, in texels.
    Burial burial;                   // In cells, for both diagonals together.

    /// Measures against the ground triangle with its right angle at (col, row), and legs of `across` and
    /// `down`.
    void measure_half(const Piece& piece, int col, int row, int across, int down) {
        if (piece.count == 0) return;
        const double height = ground(col, row);
        const double slope_x = (ground(col + across, row) - height) * across,
                     slope_y = (ground(col, row + down) - height) * down;
        const bool has_data = known(slope_x + slope_y);
        const bool is_locked =
            (is_protected(col, row) | is_protected(col + across, row) | is_protected(col, row + down)) != 0;
        Clearance& worst = least[static_cast<size_t>(!has_data   ? Exemption::no_data
                                                     : is_locked ? Exemption::protected_ground
                                                                 : Exemption::none)];
        const auto gap_at = [&](const Vec3& p) {
            return has_data ? p.z - (height + slope_x * (p.x - col) + slope_y * (p.y - row)) : 0;
        };
        bool is_buried = false;
        for (size_t i = 0; i < piece.count; ++i) {
            const double gap = gap_at(piece.corners[i]);
            if (gap < worst.metres) worst = {gap, plan(piece.corners[i])};
            is_buried = is_buried || gap < 0;
        }
        if (!has_data || is_locked) return;
        burial.whole += piece.area();
        if (!is_buried) return;
        Piece under, over;
        cut(piece, gap_at, under, over);
        burial.buried += under.area();
    }

    void measure_cell(const Piece& piece, int col, int row) {
        Piece one, other;
        cut(
            piece, [&](const Vec3& p) { return (p.x - col) - (p.y - row); }, one, other);
        measure_half(one, col, row + 1, 1, -1);
        measure_half(other, col + 1, row, -1, 1);
        cut(
            piece, [&](const Vec3& p) { return (p.x - col) + (p.y - row) - 1; }, one, other);
        measure_half(one, col, row, 1, 1);
        measure_half(other, col + 1, row + 1, -1, -1);
    }
};

}  // namespace

Gauge::Gauge(std::span<const Footprint> footprints, const Grid& grid) : footprints_(footprints), grid_(grid) {
    constexpr size_t batch_size = 16;
    std::vector<Box> boxes;
    for (size_t id = 0; id < footprints.size(); ++id)
        for (size_t first = 0; first < footprints[id].triangles.size(); first += batch_size) {
            const Batch& batch = batches_.emplace_back(
                Batch{id, first, std::min(first + batch_size, footprints[id].triangles.size())});
            Box& box = boxes.emplace_back();
            for (size_t i = first; i < batch.end; ++i)
                for (const uint32_t corner : footprints[id].triangles[i])
                    box.add(plan(footprints[id].vertices[corner]));
        }
    index_ = BoxIndex(std::move(boxes), 128 * length(grid.cell));
}

Box Gauge::area_of(const Window& window, int stride) const {
    return grid_.box({window.col, window.row, window.width + stride, window.height + stride}).grown(1e-3);
}

bool Gauge::reaches(const Window& window, int stride) const {
    return !index_.find(area_of(window, stride)).empty();
}

Gauging Gauge::measure(const Window& window, const Heights& ground, const CoarseGrid& coarse) const {
    const std::vector<uint32_t> near =
        index_.find(area_of(window, std::max(coarse.col_step, coarse.row_step)));
    const Heights samples = subsampled(ground, coarse);
    Tile<uint8_t> is_protected(samples.window);
    for (const uint32_t id : near)
        for (size_t i = batches_[id].first;
             i < batches_[id].end && footprints_[batches_[id].footprint].role == Role::protect; ++i)
            mark_inside(piece_of(footprints_[batches_[id].footprint], i, grid_, coarse), is_protected);

    const Window cells = overlap(coarse.within(window), {0, 0, coarse.cols - 1, coarse.rows - 1});
    const Vec2 cell = grid_.place(coarse.col_step, coarse.row_step);
    Gauging found;
    for (const uint32_t id : near) {
        const Batch& batch = batches_[id];
        const Footprint& footprint = footprints_[batch.footprint];
        Meter meter{samples, is_protected};
        if (footprint.role == Role::tunnel)
            meter.least[static_cast<size_t>(Exemption::tunnel)] = {
                0, plan(piece_of(footprint, batch.first, grid_, coarse).corners[0])};
        for (size_t i = batch.first;
             i < batch.end && is_shown(footprint.role) && footprint.role != Role::tunnel; ++i)
            each_slab(piece_of(footprint, i, grid_, coarse), &Vec3::y, cells.row, cells.end_row(),
                      [&](int row, const Piece& slab) {
                          each_slab(
                              slab, &Vec3::x, cells.col, cells.end_col(),
                              [&](int col, const Piece& piece) { meter.measure_cell(piece, col, row); });
                      });
        for (size_t kind = 0; kind < meter.least.size(); ++kind) {
            const auto [metres, sample] = meter.least[kind];
            if (metres == infinity) continue;
            Clearance& worst = found.clearances[{batch.footprint, static_cast<Exemption>(kind)}];
            worst = std::min(worst, {metres, grid_.place(coarse.col, coarse.row) +
                                                 Vec2{sample.x * cell.x, sample.y * cell.y}});
        }
        Burial& burial = found.burials[batch.footprint];
        burial.whole += meter.burial.whole * cell.x * cell.y / 2;
        burial.buried += meter.burial.buried * cell.x * cell.y / 2;
    }
    return found;
}

}  // namespace pathground
