#pragma once

#include <functional>
#include <memory>
#include <string>

#include <cairo.h>

#include "pathground/core/grid.h"
#include "pathground/system/posix.h"

namespace pathground {

inline constexpr Vec3 paper{1, 1, 1}, ink{0.12, 0.13, 0.15};
inline constexpr Vec3 cut_color{0.80, 0.20, 0.10}, fill_color{0.08, 0.38, 0.78}, alarm{0.86, 0.05, 0.55};

/// The largest of 1, 2 or 5 times a power of ten that is no more than `most`.
inline double round_number(double most) {
    const double power = std::pow(10, std::floor(std::log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

/// The little of cairo that a preview needs. Colours are red, green and blue from 0 to 1; places are pixels.
class Canvas {
public:
    Canvas(int width, int height, Vec3 background);

    cairo_t* pen() const { return pen_.get(); }
    void color(Vec3 rgb, double opacity = 1) const {
        cairo_set_source_rgba(pen(), rgb.x, rgb.y, rgb.z, opacity);
    }
    void rectangle(const Box& box, Vec3 rgb, double opacity = 1) const;
    /// Starts at the left of the baseline, and returns the text's width.
    double text(Vec2 at, const std::string& words, double size, Vec3 rgb, bool bold = false) const;
    /// Stretches `pixel(col, row)` for each texel of `size` over `area`, in the pen's present coordinates.
    void image(const Window& size, const Box& area, const std::function<Vec3(int, int)>& pixel) const;

    void write_png(const Path& path) const;

private:
    using Surface = std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)>;

    Surface surface_;
    std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen_;
};

}  // namespace pathground
