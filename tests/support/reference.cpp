#include "support/reference.h"

#include <map>

namespace pathground::test {
namespace {

std::vector<RimSide> whole_outline(const Footprint& footprint) {
    std::map<std::pair<uint32_t, uint32_t>, int> uses;
    for (const Triangle& triangle : footprint.triangles)
        for (size_t k = 0; k < 3; ++k) ++uses[std::minmax(triangle[k], triangle[(k + 1) % 3])];
    std::map<uint32_t, std::vector<Vec2>> ways_out;
    for (const auto& [side, count] : uses)
        for (const auto& [from, to] : {side, std::pair(side.second, side.first)})
            if (count == 1)
                ways_out[from].push_back(unit(plan(footprint.vertices[to] - footprint.vertices[from])));
    const auto runs_on = [&](uint32_t vertex) {
        return std::abs(turn(ways_out[vertex][0], ways_out[vertex][1])) > radians(160);
    };
    std::vector<RimSide> sides;
    for (const auto& [side, count] : uses)
        if (count == 1)
            sides.push_back({{side.first, side.second}, {runs_on(side.first), runs_on(side.second)}});
    return sides;
}

std::vector<RimEdge> outline_pieces(const Footprint& footprint, const Grid& grid, bool merged) {
    std::vector<RimEdge> pieces;
    for (const RimSide& side : merged ? trace_outline(footprint, grid).rim : whole_outline(footprint)) {
        const Vec3 a = footprint.vertices[side[0]], b = footprint.vertices[side[1]];
        const int parts = std::max(
            1, floor_int(distance(plan(a), plan(b)) / rim_piece_length(footprint.earthworks, grid) + 0.5));
        for (int i = 0; i < parts; ++i)
            pieces.push_back({mix(a, b, 1.0 * i / parts),
                              mix(a, b, (i + 1.0) / parts),
                              &footprint,
                              {i > 0 || side.runs_on[0], i + 1 < parts || side.runs_on[1]}});
    }
    return pieces;
}

double strength(const Earthworks& works, double d, double offset) {
    const double a = std::abs(offset), g = offset > 0 ? works.fill_slope : works.cut_slope;
    const double f = works.falloff, m = works.max_falloff, r = f / 4;
    if (d >= m || a == 0) return d >= m ? 0 : 1 - smoothstep(d / f);
    const double ease = a * smoothstep(d / f);
    const double bank =
        g * (d < r ? d * d / (2 * r) : d - r / 2) / (1 - std::pow(std::max(d / m - 0.85, 0.0) / 0.15, 2));
    const double k = std::min({g * f / 2, (m - d) / 10, std::min(ease, bank) * smoothstep(d / f) / 2});
    return 1 - (std::min(ease, bank) - std::pow(std::max(k - std::abs(ease - bank), 0.0), 2) / (4 * k)) / a;
}

double blended(const std::vector<RimEdge>& pieces, const Grid& grid, Vec2 p, double base, double bed) {
    std::pair<double, double> hold{infinity, 0};
    double strongest = 0, weights = 0, weighted = 0;
    double closeness = 0, closest = 0, close_weights = 0, close_weighted = 0;
    for (const RimEdge& piece : pieces) {
        const Vec3 nearest = mix(piece.from, piece.to, nearest_share(plan(piece.from), plan(piece.to), p));
        const Footprint& footprint = *piece.footprint;
        const double widest = footprint.width > 2 ? std::max(footprint.width, 15.0) : footprint.width;
        const double shoulder =
            std::max(footprint.earthworks.shoulder, std::min(std::hypot(grid.cell.x, grid.cell.y), widest));
        const Vec2 run = plan(piece.to - piece.from);
        const double carried = std::clamp(dot(p - plan(piece.from), run) / dot(run, run),
                                          piece.runs_on[0] ? -2.0 : 0.0, piece.runs_on[1] ? 3.0 : 1.0);
        const double apart = distance(plan(nearest), p), d = apart - shoulder,
                     offset = nearest.z - bed - base;
        const double margin = std::min({3 * length(grid.cell), 4.0, footprint.earthworks.falloff});
        if (d < margin && footprint.width > 2) {
            const double height = mix(piece.from.z, piece.to.z, carried) - bed;
            const double say = length(run) * std::pow((1 - apart / (shoulder + margin)) / (apart + 0.01), 2);
            if (1 - d / margin > closeness) closest = nearest.z - bed;
            closeness = std::max(closeness, 1 - d / margin);
            close_weights += say;
            close_weighted += say * height;
        }
        if (d <= 0) {
            hold = std::min(hold, {apart, nearest.z - bed});
            continue;
        }
        const double s = strength(footprint.earthworks, d, offset),
                     w = s * distance(plan(piece.from), plan(piece.to)) / (d * d);
        strongest = std::max(strongest, s);
        weights += w;
        weighted += w * (mix(piece.from.z, piece.to.z, carried) - bed - base);
    }
    const double alone = hold.first < infinity ? hold.second
                         : weights > 0         ? base + strongest * weighted / weights
                                               : base;
    if (close_weights == 0) return alone;
    const double shared = close_weighted / close_weights;
    return mix(alone, shared, smoothstep((std::abs(shared - closest) - 0.08) / 0.17) * smoothstep(closeness));
}

}  // namespace

std::vector<double> surfaces_over(std::span<const Footprint> footprints, Vec2 place) {
    std::vector<double> heights;
    for (const Footprint& footprint : footprints)
        for (const Triangle& triangle : footprint.triangles) {
            const Vec3 a = footprint.vertices[triangle[0]], ab = footprint.vertices[triangle[1]] - a,
                       ac = footprint.vertices[triangle[2]] - a;
            const double area = cross(plan(ab), plan(ac));
            const double s = cross(place - plan(a), plan(ac)) / area,
                         t = cross(plan(ab), place - plan(a)) / area;
            if (s >= -1e-9 && t >= -1e-9 && s + t <= 1 + 1e-9) heights.push_back(a.z + s * ab.z + t * ac.z);
        }
    std::sort(heights.begin(), heights.end());
    return heights;
}

Heights reference_blend(std::span<const Footprint> footprints, const Grid& grid, const Heights& base,
                        double bed, bool merged) {
    std::vector<RimEdge> pieces;
    for (const Footprint& footprint : footprints)
        for (const RimEdge& piece : outline_pieces(footprint, grid, merged)) pieces.push_back(piece);
    Heights result = base;
    for (int row = 0; row < grid.rows; ++row)
        for (int col = 0; col < grid.cols; ++col) {
            const std::vector<double> over = surfaces_over(footprints, grid.place(col, row));
            result(col, row) = over.empty() ? blended(pieces, grid, grid.place(col, row), base(col, row), bed)
                                            : over[0] - bed;
        }
    return result;
}

double triangulated_height(const Heights& ground, Vec2 texel, bool main_diagonal) {
    const int col = std::min(floor_int(texel.x), ground.window.width - 2),
              row = std::min(floor_int(texel.y), ground.window.height - 2);
    const double u = texel.x - col, v = texel.y - row;
    const double a = ground(col, row), b = ground(col + 1, row), c = ground(col, row + 1),
                 d = ground(col + 1, row + 1);
    if (main_diagonal) return u > v ? a + (b - a) * u + (d - b) * v : a + (c - a) * v + (d - c) * u;
    return u + v < 1 ? a + (b - a) * u + (c - a) * v : d + (c - d) * (1 - u) + (b - d) * (1 - v);
}

}  // namespace pathground::test
