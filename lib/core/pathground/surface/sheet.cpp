#include "pathground/surface/sheet.h"

namespace pathground {

void Sheet::add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    add_anticlockwise({place(a), place(b), place(c)}, {a, b, c}, triangles);
}

std::vector<Border> borders_of(const Sheet& sheet) {
    std::vector<Border> borders;
    for (const auto& [from, to] : unshared_sides(sheet.triangles)) borders.push_back({from, to});
    return borders;
}

SheetVertex vertex_at(const Sheet& sheet, Vec2 p) {
    for (const SheetVertex& vertex : sheet.vertices)
        if (plan(vertex.at) == p) return vertex;
    SheetVertex nearest;
    Vec2 slope, across, along;  // The gradients of the height, and of each part of the uv.
    double least = infinity;
    for (const Triangle& triangle : sheet.triangles) {
        const SheetVertex &a = sheet.vertices[triangle[0]], &b = sheet.vertices[triangle[1]],
                          &c = sheet.vertices[triangle[2]];
        const Affine frame{plan(a.at), plan(b.at - a.at), plan(c.at - a.at)};
        if (const Vec2 s = frame.solve(p); s.x >= 0 && s.y >= 0 && s.x + s.y <= 1)
            return s.x + s.y > 0 ? mix_vertices(a, mix_vertices(b, c, s.y / (s.x + s.y)), s.x + s.y) : a;
        for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &c), std::pair(&c, &a)}) {
            const double share = nearest_share(plan(from->at), plan(to->at), p);
            const double apart = distance(mix(plan(from->at), plan(to->at), share), p);
            if (apart >= least) continue;
            least = apart;
            nearest = mix_vertices(*from, *to, share);
            const auto gradient = [&](double to_b, double to_c) {
                return (left_of(frame.x_axis) * to_c - left_of(frame.y_axis) * to_b) *
                       (1 / frame.determinant());
            };
            slope = gradient(b.at.z - a.at.z, c.at.z - a.at.z);
            across = gradient(b.uv.x - a.uv.x, c.uv.x - a.uv.x);
            along = gradient(b.uv.y - a.uv.y, c.uv.y - a.uv.y);
        }
    }
    // The slivers of a fan round a corner say nothing of what lies beside them.
    const Vec2 out = length(along) > 2 || length(along) < 0.5 ? Vec2{} : p - plan(nearest.at);
    return {at_height(p, nearest.at.z + dot(slope, out)),
            nearest.uv + Vec2{dot(across, out), dot(along, out)}, nearest.slopes};
}

}  // namespace pathground
