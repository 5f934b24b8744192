#include "pathground/surface/stitch.h"

namespace pathground {
namespace {

/// Metres within which a point lies on a border: in plan, and in height.
constexpr double on_border = 1e-6, same_sheet = 0.02;
/// Metres over which a seam's mismatch fades.
constexpr double fade = 6;

/// The share of the way along a border at which `p` lies on it.
std::optional<double> share_along(const Sheet& sheet, const Border& border, Vec2 p) {
    const Vec2 a = sheet.place(border.from), b = sheet.place(border.to);
    const double aside = cross(b - a, p - a);
    if (aside * aside > on_border * on_border * dot(b - a, b - a)) return std::nullopt;
    const double share = nearest_share(a, b, p);
    return distance(mix(a, b, share), p) <= on_border ? std::optional(share) : std::nullopt;
}

double height_on_borders(std::span<const Sheet* const> sheets, Vec2 p) {
    for (const Sheet* sheet : sheets)
        for (const Border& border : sheet->borders)
            if (const auto share = share_along(*sheet, border, p)) {
                const double from = sheet->vertices[border.from].at.z, to = sheet->vertices[border.to].at.z;
                return *share == 1 ? to : mix(from, to, *share);
            }
    return unknown;
}

/// Splits a border, and the triangle behind it, at a new vertex. The second half goes last.
void split(size_t id, const SheetVertex& vertex, Sheet& sheet) {
    const Border border = sheet.borders[id];
    const auto added = static_cast<uint32_t>(sheet.vertices.size());
    for (Triangle& triangle : sheet.triangles)
        for (size_t k = 0; k < 3; ++k) {
            if (triangle[k] != border.from || triangle[(k + 1) % 3] != border.to) continue;
            const Triangle other{added, border.to, triangle[(k + 2) % 3]};
            triangle[(k + 1) % 3] = sheet.borders[id].to = added;
            sheet.vertices.push_back(vertex);
            sheet.borders.push_back({added, border.to});
            return sheet.triangles.push_back(other);
        }
}

void split_at(Vec3 p, Sheet& sheet) {
    for (size_t id = 0; id < sheet.borders.size(); ++id) {
        const Border border = sheet.borders[id];
        const auto share = share_along(sheet, border, plan(p));
        if (!share) continue;
        SheetVertex vertex = mix_vertices(sheet.vertices[border.from], sheet.vertices[border.to], *share);
        const double from_end =
            std::min(distance(plan(p), sheet.place(border.from)), distance(plan(p), sheet.place(border.to)));
        if (from_end <= 10 * on_border || std::abs(vertex.at.z - p.z) > same_sheet) return;
        vertex.at = at_height(plan(p), std::abs(vertex.at.z - p.z) < 1e-9 ? p.z : vertex.at.z);
        return split(id, vertex, sheet);
    }
}

}  // namespace

void take_heights(std::span<const Sheet* const> seniors, Sheet& sheet) {
    std::vector<std::pair<Vec2, double>> mismatches;
    std::vector<Vec3*> free;
    for (SheetVertex& vertex : sheet.vertices) {
        const double height = height_on_borders(seniors, plan(vertex.at));
        if (!known(height)) {
            free.push_back(&vertex.at);
            continue;
        }
        mismatches.emplace_back(plan(vertex.at), height - vertex.at.z);
        vertex.at.z = height;
    }
    for (Vec3* vertex : free) {
        double sum = 0, weights = 1 / (fade * fade * fade);
        for (const auto& [place, mismatch] : mismatches) {
            const double apart = distance(place, plan(*vertex)) + 1e-3, weight = 1 / (apart * apart * apart);
            sum += weight * mismatch;
            weights += weight;
        }
        vertex->z += sum / weights;
    }
}

Sheet stitched(Sheet sheet, std::span<const Sheet* const> neighbours,
               std::span<const Sheet* const> partners) {
    Box box;
    for (const Border& border : sheet.borders)
        box.add(box_of({sheet.place(border.from), sheet.place(border.to)}).grown(on_border));
    for (const Sheet* neighbour : neighbours)
        for (const Border& border : neighbour->borders)
            if (box.contains(neighbour->place(border.from)))
                split_at(neighbour->vertices[border.from].at, sheet);
    for (Border& border : sheet.borders) {
        const Vec3 middle = mix(sheet.vertices[border.from].at, sheet.vertices[border.to].at, 0.5);
        border.is_seam = std::abs(height_on_borders(partners, plan(middle)) - middle.z) <= same_sheet;
        border.is_joint = !border.is_seam && partners.size() < neighbours.size() &&
                          std::abs(height_on_borders(neighbours, plan(middle)) - middle.z) <= same_sheet;
    }
    return sheet;
}

}  // namespace pathground
