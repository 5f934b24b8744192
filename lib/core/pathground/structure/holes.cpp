#include "pathground/structure/holes.h"

#include <map>
#include <utility>

#include "pathground/core/parallel.h"

namespace pathground {
namespace {

constexpr size_t no_tunnel = ~size_t{0};

using Polygon = std::vector<Vec3>;

/// A convex part of a bore: all that lies over a triangle, up to a height.
struct Prism {
    std::array<Vec3, 3> floor;  // Anticlockwise.
    double headroom;
    size_t footprint;
    bool is_in_wall;  // It reaches half way into the wall, so that what is cut along it has its rim hidden.
};

/// The parts of a convex polygon on which `side(p)` is positive, and negative.
template <class Side>
std::array<Polygon, 2> split(const Polygon& polygon, const Side& side) {
    std::array<Polygon, 2> parts;
    for (size_t i = 0; i < polygon.size(); ++i) {
        const Vec3 &p = polygon[i], &q = polygon[(i + 1) % polygon.size()];
        const double from = side(p), to = side(q);
        parts[from > 0 ? 0 : 1].push_back(p);
        if ((from > 0) != (to > 0))
            for (Polygon& part : parts) part.push_back(mix(p, q, from / (from - to)));
    }
    return parts;
}

bool has_area(const Polygon& polygon) { return polygon.size() > 2 && length(normal_of(polygon)) > 1e-6; }

/// The part of a polygon that lies in a prism, which is `thicker` metres more so at its floor and roof. The
/// others go to `outside`.
Polygon part_in(const Prism& prism, double thicker, Polygon polygon, std::vector<Polygon>& outside) {
    const auto& floor = prism.floor;
    const Vec3 normal = normal_of(floor);
    for (size_t plane = 0; plane < 5 && !polygon.empty(); ++plane) {
        auto [kept, lost] = split(polygon, [&](Vec3 p) {
            const double over = dot(p - floor[0], normal) / normal.z;
            if (plane < 2) return plane == 0 ? over + thicker : prism.headroom + thicker - over;
            return cross(plan(floor[(plane + 1) % 3] - floor[plane % 3]), plan(p - floor[plane % 3]));
        });
        if (has_area(lost)) outside.push_back(std::move(lost));
        polygon = std::move(kept);
    }
    return polygon;
}

struct Bores {
    std::vector<Prism> prisms;
    BoxIndex index;
};

Bores bores_of(std::span<const Footprint> footprints, std::span<const TubeSide> sides) {
    Bores bores;
    std::vector<Box> boxes;
    const auto add = [&](const Prism& prism) {
        if (normal_of(prism.floor).z < 1e-9) return;
        bores.prisms.push_back(prism);
        boxes.push_back(box_of({plan(prism.floor[0]), plan(prism.floor[1]), plan(prism.floor[2])}));
    };
    for (size_t id = 0; id < footprints.size(); ++id) {
        const Footprint& tunnel = footprints[id];
        for (const auto& [a, b, c] : tunnel.role == Role::tunnel ? tunnel.triangles : std::vector<Triangle>{})
            add({{tunnel.vertices[a], tunnel.vertices[b], tunnel.vertices[c]}, tunnel.headroom, id, false});
    }
    for (const auto& [side, step, runs_on, headroom] : sides)
        for (const bool is_in_wall : {false, true}) {
            const double share = (bore_margin + (is_in_wall ? tube_wall / 2 : 0)) / (bore_margin + tube_wall);
            const Vec3 from = side->from + at_height(step[0] * share, 0),
                       to = side->to + at_height(step[1] * share, 0);
            add({{side->from, from, to}, headroom, side->footprint, is_in_wall});
            add({{side->from, to, side->to}, headroom, side->footprint, is_in_wall});
        }
    bores.index = BoxIndex(std::move(boxes), 16);
    return bores;
}

/// A cell's corners, anticlockwise from its first.
using Cell = std::array<Vec3, 4>;

std::optional<Cell> cell_at(const Grid& grid, const Heights& heights, int col, int row) {
    if (!grid.window().contains(col, row) || !grid.window().contains(col + 1, row + 1)) return std::nullopt;
    const auto corner = [&](int c, int r) { return at_height(grid.place(c, r), heights(c, r)); };
    const Cell cell{corner(col, row), corner(col + 1, row), corner(col + 1, row + 1), corner(col, row + 1)};
    return known(cell[0].z + cell[1].z + cell[2].z + cell[3].z) ? std::optional(cell) : std::nullopt;
}

Polygon half_of(const Cell& cell, size_t first) {
    return {cell[first % 4], cell[(first + 1) % 4], cell[(first + 2) % 4]};
}

/// The tunnel whose bore a cell's ground stands in, under either diagonal.
size_t tunnel_through(const Bores& bores, const Cell& cell) {
    const auto [low, high] = std::minmax({cell[0].z, cell[1].z, cell[2].z, cell[3].z});
    for (const uint32_t id : bores.index.find({plan(cell[0]), plan(cell[2])})) {
        const Prism& prism = bores.prisms[id];
        const auto [lowest, highest] = std::minmax({prism.floor[0].z, prism.floor[1].z, prism.floor[2].z});
        std::vector<Polygon> outside;
        for (size_t first = 0;
             first < 4 && !prism.is_in_wall && high > lowest && low < highest + prism.headroom; ++first)
            if (has_area(part_in(prism, 0, half_of(cell, first), outside))) return prism.footprint;
    }
    return no_tunnel;
}

void add_cover(const Bores& bores, const Cell& cell, Faces& faces) {
    // Along the higher diagonal, so that it hides the ground however that is drawn.
    const size_t first = cell[0].z + cell[2].z >= cell[1].z + cell[3].z ? 0 : 1;
    std::vector<Polygon> pieces{half_of(cell, first), half_of(cell, first + 2)};
    for (const uint32_t id : bores.index.find({plan(cell[0]), plan(cell[2])}))
        for (Polygon& piece : std::exchange(pieces, {})) {
            std::vector<Polygon> outside;
            if (!has_area(part_in(bores.prisms[id], tube_wall / 2, piece, outside)))
                outside = {std::move(piece)};
            pieces.insert(pieces.end(), outside.begin(), outside.end());
        }
    for (const Polygon& piece : pieces) faces.add(piece);
}

/// What one square of the ground adds.
struct Found {
    std::vector<RowAndCol> texels;
    std::map<size_t, Faces> covers;
};

Found holes_in(const Window& square, const Bores& bores, const BakedGround& ground) {
    const Grid& grid = ground.grid;
    const Heights heights = ground.read(overlap(grid.window(), square.grown(3)));
    Tile<size_t> tunnels(square.grown(3), no_tunnel);  // By texel.
    const Window cells = square.grown(2);
    for (int row = cells.row; row < cells.end_row(); ++row)
        for (int col = cells.col; col < cells.end_col(); ++col)
            if (const auto cell = cell_at(grid, heights, col, row))
                if (const size_t tunnel = tunnel_through(bores, *cell); tunnel != no_tunnel)
                    tunnels(col, row) = tunnels(col + 1, row) = tunnels(col, row + 1) =
                        tunnels(col + 1, row + 1) = tunnel;

    // A cover floats just over the ground that an engine keeps, but meets it at its rim.
    const double lift = std::min(0.02, ground.bed / 2);
    Found found;
    for (int row = square.row; row < square.end_row(); ++row)
        for (int col = square.col; col < square.end_col(); ++col) {
            const std::array corners{tunnels(col, row), tunnels(col + 1, row), tunnels(col + 1, row + 1),
                                     tunnels(col, row + 1)};
            if (corners[0] != no_tunnel) found.texels.emplace_back(row, col);
            const size_t tunnel = *std::min_element(corners.begin(), corners.end());
            std::optional<Cell> cell = tunnel != no_tunnel ? cell_at(grid, heights, col, row) : std::nullopt;
            if (!cell) continue;
            for (size_t i = 0; i < 4; ++i) (*cell)[i].z += corners[i] != no_tunnel ? lift : 0;
            add_cover(bores, *cell, found.covers[tunnel]);
        }
    return found;
}

}  // namespace

Holes find_holes(std::span<const Footprint> footprints, std::span<const TubeSide> sides,
                 const BakedGround& ground) {
    constexpr int side = 64;
    const Bores bores = bores_of(footprints, sides);
    const Tiling squares{ground.grid.window(), side, side};
    std::set<size_t> touched;
    for (size_t id = 0; id < bores.prisms.size(); ++id)
        for (const size_t square : squares.touching(ground.grid.around(bores.index[id]).grown(2)))
            touched.insert(square);
    const std::vector<size_t> list(touched.begin(), touched.end());

    Holes holes{{}, std::vector<Faces>(footprints.size())};
    for (const Found& found :
         parallel_map(list.size(), [&](size_t i) { return holes_in(squares[list[i]], bores, ground); })) {
        holes.texels.insert(found.texels.begin(), found.texels.end());
        for (const auto& [tunnel, faces] : found.covers) holes.covers[tunnel].add(faces);
    }
    return holes;
}

}  // namespace pathground
