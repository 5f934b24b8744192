#include "pathground/core/frame.h"

#include <fmt/format.h>

namespace pathground {

void wrap_longitudes(const Frame& frame, std::span<Vec2> line) {
    if (!frame.in_degrees || line.empty()) return;
    const auto turns_in = [](double longitude) { return 360 * std::round(longitude / 360); };
    for (size_t i = 1; i < line.size(); ++i) line[i].x -= turns_in(line[i].x - line[i - 1].x);

    const double centre = frame.to_map(mix(frame.grid.box().low, frame.grid.box().high, 0.5)).x;
    const double shift = turns_in(mix(line.front().x, line.back().x, 0.5) - centre);
    for (Vec2& p : line) p.x -= shift;
}

std::string describe_place(const Frame& frame, Vec2 p) {
    const Vec2 user = plan_to_user(frame, p);
    return fmt::format("({0:.{2}f}, {1:.{2}f})", user.x, user.y, frame.in_degrees ? 7 : 2);
}

}  // namespace pathground
