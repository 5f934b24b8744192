#include "pathground/surface/join.h"

#include <map>

namespace pathground {

Footprint joined(Footprint footprint, std::span<const Sheet> sheets, std::span<const double> free_ends) {
    std::map<Vec3, uint32_t> at_borders;
    std::vector<std::array<uint32_t, 2>> seams;
    bool is_steep = false;
    for (const Sheet& sheet : sheets) {
        std::vector<bool> is_on_seam(sheet.vertices.size());
        for (const Border& border : sheet.borders)
            if (border.is_seam) is_on_seam[border.from] = is_on_seam[border.to] = true;
        std::vector<uint32_t> numbers(sheet.vertices.size());
        for (size_t i = 0; i < numbers.size(); ++i) {
            const SheetVertex& vertex = sheet.vertices[i];
            numbers[i] = static_cast<uint32_t>(footprint.vertices.size());
            if (is_on_seam[i] && sheets.size() > 1)
                numbers[i] = at_borders.try_emplace(vertex.at, numbers[i]).first->second;
            if (numbers[i] < footprint.vertices.size()) continue;
            footprint.vertices.push_back(vertex.at);
            if (footprint.origin == Origin::road)
                footprint.uv.push_back({static_cast<float>(vertex.uv.x), static_cast<float>(vertex.uv.y)});
            footprint.bank_slopes.push_back(vertex.slopes);
            is_steep = is_steep || vertex.slopes.cut + vertex.slopes.fill > 0;
        }
        for (const auto& [a, b, c] : sheet.triangles)
            footprint.triangles.push_back({numbers[a], numbers[b], numbers[c]});
        for (const Border& border : sheet.borders) {
            const auto lies_at = [&](double along) {
                return std::abs(sheet.vertices[border.from].uv.y - along) +
                           std::abs(sheet.vertices[border.to].uv.y - along) <
                       1e-3;
            };
            const SideEnds ends{numbers[border.from], numbers[border.to]};
            if (border.is_seam)
                seams.push_back(ends);
            else if (border.is_joint || std::any_of(free_ends.begin(), free_ends.end(), lies_at))
                footprint.marked_sides.push_back({ends, MarkedSide::Kind::end});
        }
    }
    if (!is_steep) footprint.bank_slopes = {};
    std::sort(seams.begin(), seams.end());
    for (const auto& [from, to] : seams)
        if (!std::binary_search(seams.begin(), seams.end(), std::array{to, from}))
            footprint.seams.push_back({from, to});
    return footprint;
}

}  // namespace pathground
