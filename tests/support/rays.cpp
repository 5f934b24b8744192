#include "support/rays.h"

namespace pathground::test {

Scenery::Scenery(std::span<const Footprint> footprints, const Structures& structures, const Grid& grid,
                 const Heights& ground, int hole_corners) {
    for (const Footprint& footprint : footprints) {
        if (!is_shown(footprint.role)) continue;
        for (const auto& [a, b, c] : footprint.triangles)
            faces_.push_back({footprint.vertices[a], footprint.vertices[b], footprint.vertices[c]});
        faces_.insert(faces_.end(), footprint.uprights.begin(), footprint.uprights.end());
    }
    for (const Faces& faces : structures.faces)
        for (size_t i = 0; i < faces.size(); ++i)
            for (size_t k = 2; k < faces[i].size(); ++k)
                faces_.push_back({faces[i][0], faces[i][k - 1], faces[i][k]});
    first_ground_ = faces_.size();
    for (int row = 0; row + 1 < grid.rows; ++row)
        for (int col = 0; col + 1 < grid.cols; ++col) {
            int marked = 0;
            const auto corner = [&](int c, int r) {
                marked += structures.holes.contains({r, c}) ? 1 : 0;
                return at_height(grid.place(c, r), ground(c, r));
            };
            const std::array p{corner(col, row), corner(col + 1, row), corner(col + 1, row + 1),
                               corner(col, row + 1)};
            const auto k = static_cast<size_t>(col + row) % 2;
            if (marked < hole_corners)
                faces_.insert(faces_.end(), {{p[k], p[k + 1], p[k + 2]}, {p[k], p[k + 2], p[(k + 3) % 4]}});
        }
    std::vector<Box> boxes;
    for (const auto& [a, b, c] : faces_) boxes.push_back(box_of({plan(a), plan(b), plan(c)}));
    index_ = BoxIndex(std::move(boxes), 4);
}

std::optional<Scenery::Hit> Scenery::cast(Vec3 from, Vec3 to) const {
    const Vec3 ray = to - from;
    std::optional<Hit> first;
    double nearest = 1;
    const int steps = 1 + ceil_int(length(plan(ray)) / 4);
    for (int step = 0; step < steps && nearest * steps > step; ++step)
        index_.each(
            box_of({plan(from + ray * (1.0 * step / steps)), plan(from + ray * ((step + 1.0) / steps))}),
            [&](uint32_t id) {
                const auto& [a, b, c] = faces_[id];
                const Vec3 normal = cross(b - a, c - a);
                const double facing = dot(normal, ray), t = dot(normal, a - from) / facing;
                const double rank = t - (facing < 0 ? 1e-4 / length(ray) : 0);
                if (!std::isfinite(t) || t <= 0 || rank >= nearest) return;
                const Vec3 p = from + ray * t;
                const double slack = -1e-9 * dot(normal, normal);
                if (dot(cross(b - a, p - a), normal) < slack || dot(cross(c - b, p - b), normal) < slack ||
                    dot(cross(a - c, p - c), normal) < slack)
                    return;
                nearest = rank;
                first = Hit{p, facing < 0, id >= first_ground_};
            });
    return first;
}

}  // namespace pathground::test
