#include "support/edits.h"

namespace pathground::test {

void apply_brush(Brush brush, Vec2 centre, Random& random, const Storage& storage, Heights& now,
                 Heights& meant) {
    const double radius = brush == Brush::hill ? random.between(3, 45) : random.between(16, 45);
    const double rise = random.between(0.3, 8) * (random.below(2) == 0 ? 1 : -1),
                 roughness = random.between(0.03, 0.4);
    const double level = bilinear({now.window.width, now.window.height}, centre, now) + rise / 4;
    const bool is_square = random.below(2) == 0;
    const Rounder rounder(storage);
    for (int row = 0; row < now.window.height; ++row)
        for (int col = 0; col < now.window.width; ++col) {
            const Vec2 offset = Vec2{1.0 * col, 1.0 * row} - centre;
            const double out =
                (is_square && brush != Brush::hill ? std::max(std::abs(offset.x), std::abs(offset.y))
                                                   : length(offset)) /
                radius;
            if (out >= 1) continue;
            double &ground = now(col, row), &base = meant(col, row);
            if (brush == Brush::hill || brush == Brush::erosion) {
                const double added =
                    brush == Brush::hill ? rise * smoothstep(1 - out) : -random.between(0, roughness);
                ground += added;
                base += added;
            } else if (brush == Brush::revision) {
                ground = base += rise / 8 * smoothstep(1 - length(offset) / (2 * radius));
            } else {
                const double weight = brush == Brush::level ? 1 : smoothstep((1 - out) * 3);
                ground = weight == 1 ? level : mix(ground, level, weight);
                base = mix(base, level, weight);
            }
            ground = rounder.height(ground, Rounding::nearest);
        }
}

Heights rough_hills(const Grid& grid, Random& random, const Storage& storage) {
    const Vec2 shift{random.between(0, 999), random.between(0, 999)};
    const double roughness = random.below(2) == 0 ? 0 : random.between(0, 0.1),
                 relief = random.between(2, 12);
    return make_ground(
        grid,
        [&](Vec2 place) {
            const Vec2 p = place + shift;
            return 100 +
                   relief * (std::sin(p.x / 23) * std::cos(p.y / 31) + std::sin(p.x / 7 + p.y / 11) / 4) +
                   random.between(0, roughness);
        },
        storage);
}

size_t count_differences(const Heights& a, const Heights& b, double tolerance) {
    size_t count = 0;
    for (size_t i = 0; i < a.values.size(); ++i)
        count += std::abs(a.values[i] - b.values[i]) > tolerance ? 1 : 0;
    return count;
}

}  // namespace pathground::test
