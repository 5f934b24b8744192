#include "pathground/export/preview.h"

#include <map>

#include <fmt/format.h>

#include "pathground/conform/outline.h"
#include "pathground/export/canvas.h"

namespace pathground {
namespace {

constexpr double margin = 16, title_height = 32, legend_height = 52, least_width = 440;
constexpr Vec3 no_data{0.84, 0.89, 0.94};

/// One view of the relief, with north or the engine's forward at the top.
struct Panel {
    Box pixels, area;
    bool rows_run_down;

    double scale() const { return (pixels.high.x - pixels.low.x) / (area.high.x - area.low.x); }
    Vec2 pixel(Vec2 p) const {
        return pixels.low +
               Vec2{p.x - area.low.x, rows_run_down ? p.y - area.low.y : area.high.y - p.y} * scale();
    }
    Vec2 legend() const { return {pixels.low.x, pixels.high.y + 22}; }

    /// Runs `draw` with the pen in plan coordinates, clipped to the panel.
    void in_plan(const Canvas& canvas, const std::function<void()>& draw) const {
        cairo_save(canvas.pen());
        cairo_rectangle(canvas.pen(), pixels.low.x, pixels.low.y, pixels.high.x - pixels.low.x,
                        pixels.high.y - pixels.low.y);
        cairo_clip(canvas.pen());
        cairo_translate(canvas.pen(), pixel({}).x, pixel({}).y);
        cairo_scale(canvas.pen(), scale(), rows_run_down ? scale() : -scale());
        draw();
        cairo_restore(canvas.pen());
    }
};

void draw_scale_bar(const Canvas& canvas, const Panel& panel) {
    const double metres = round_number(220 / panel.scale());
    const Vec2 start = panel.legend() + Vec2{0, -7};
    const double width = metres * panel.scale();
    canvas.rectangle({start, start + Vec2{width, 7}}, ink);
    canvas.rectangle({start + Vec2{width / 2, 1}, start + Vec2{width - 1, 6}}, paper);
    canvas.text(panel.legend() + Vec2{width + 8, 1},
                metres >= 1000 ? fmt::format("{:g} km", metres / 1000) : fmt::format("{:g} m", metres), 14,
                ink);
}

Vec3 color_of(const std::string& kind) {
    static const std::map<std::string, Vec3> colors{
        {"highway", {0.84, 0.22, 0.12}},   {"road", {0.96, 0.64, 0.08}},   {"rugged", {0.50, 0.32, 0.14}},
        {"trail", {0.16, 0.56, 0.28}},     {"bridge", {0.10, 0.30, 0.72}}, {"tunnel", {0.35, 0.35, 0.40}},
        {"protected", {0.10, 0.66, 0.70}}, {"river", {0.42, 0.70, 0.92}},  {"rail", {0.15, 0.15, 0.17}}};
    const auto found = colors.find(kind);
    return found != colors.end() ? found->second : Vec3{0.50, 0.28, 0.70};
}

std::string kind_of(const Footprint& footprint) {
    return has_banks(footprint.role)        ? footprint.tier
           : footprint.role == Role::bridge ? "bridge"
           : footprint.role == Role::tunnel ? "tunnel"
                                            : "protected";
}

/// Adds a footprint's outline to the pen's path, as closed loops, without the points that share a pixel.
void trace(const Canvas& canvas, const Panel& panel, Footprint footprint) {
    footprint.seams.clear();
    std::multimap<uint32_t, uint32_t> sides;
    for (const auto& [from, to] : outline_sides(footprint)) sides.emplace(from, to);
    while (!sides.empty()) {
        Vec2 last = plan(footprint.vertices[sides.begin()->first]);
        cairo_move_to(canvas.pen(), last.x, last.y);
        for (auto side = sides.begin(); side != sides.end();) {
            const uint32_t next = side->second;
            const Vec2 p = plan(footprint.vertices[next]);
            if (distance(p, last) * panel.scale() > 0.5 || footprint.vertices.size() < 16)
                cairo_line_to(canvas.pen(), (last = p).x, p.y);
            sides.erase(side);
            side = sides.find(next);
        }
        cairo_close_path(canvas.pen());
    }
}

void draw_roads(const Canvas& canvas, const Panel& panel, std::span<const Footprint> footprints) {
    // Narrow tiers lie under wide ones, and bridges over all.
    std::map<std::tuple<int, double, std::string>, std::vector<const Footprint*>> layers;
    std::map<std::string, double> falloffs;
    for (const Footprint& footprint : footprints) {
        if ((!is_shown(footprint.role) && footprint.role != Role::protect) ||
            !bounds(footprint).overlaps(panel.area))
            continue;
        const int level = footprint.role == Role::bridge ? 2 : footprint.role == Role::ground ? 1 : 0;
        const std::string kind = kind_of(footprint);
        layers[{level, falloffs.try_emplace(kind, footprint.earthworks.falloff).first->second, kind}]
            .push_back(&footprint);
    }
    Vec2 legend = panel.legend();
    for (const auto& layer : layers) {
        const std::string& kind = std::get<2>(layer.first);
        panel.in_plan(canvas, [&] {
            cairo_set_line_width(canvas.pen(), 0.6 / panel.scale());
            cairo_set_line_join(canvas.pen(), CAIRO_LINE_JOIN_BEVEL);
            canvas.color(color_of(kind), kind == "protected" || kind == "tunnel" ? 0.45 : 1);
            for (const Footprint* footprint : layer.second) {
                trace(canvas, panel, *footprint);
                cairo_fill_preserve(canvas.pen());
                cairo_stroke(canvas.pen());
            }
        });
        canvas.rectangle({legend + Vec2{0, -10}, legend + Vec2{12, 2}}, color_of(kind));
        legend.x += 28 + canvas.text(legend + Vec2{16, 1}, kind.substr(0, 20), 14, ink);
    }
}

void draw_warnings(const Canvas& canvas, const Panel& panel, std::span<const Warning> warnings) {
    // Only the worst are lettered, or a city would vanish under them.
    constexpr size_t most_lettered = 8;
    std::map<std::string, std::vector<const Warning*>> by_code;
    for (const Warning& warning : warnings)
        if (panel.area.contains(warning.at)) by_code[warning.code].push_back(&warning);
    Vec2 legend = panel.legend() + Vec2{0, 21};
    legend.x += 8 + canvas.text(legend, by_code.empty() ? "No warnings" : "Warnings:", 14, ink);
    const auto mark = [&](Vec2 at, double radius, const std::string& letter) {
        for (const auto& [size, color] : {std::pair(radius + 1, paper), std::pair(radius, alarm)}) {
            canvas.color(color);
            cairo_arc(canvas.pen(), at.x, at.y, size, 0, 2 * pi);
            cairo_fill(canvas.pen());
        }
        if (!letter.empty()) canvas.text(at + Vec2{-3.5, 4}, letter, 11, paper, true);
    };
    for (auto& [code, found] : by_code) {
        std::stable_sort(found.begin(), found.end(), [](auto* a, auto* b) { return a->excess > b->excess; });
        for (size_t i = most_lettered; i < found.size(); ++i) mark(panel.pixel(found[i]->at), 1.8, "");
    }
    for (const auto& [code, found] : by_code) {
        for (size_t i = 0; i < std::min(found.size(), most_lettered); ++i)
            mark(panel.pixel(found[i]->at), 7, code.substr(0, 1));
        mark(legend + Vec2{7, -5}, 7, code.substr(0, 1));
        legend.x += 28 + canvas.text(legend + Vec2{18, 0}, fmt::format("{} {}", code, found.size()), 14, ink);
    }
}

/// The depth that takes the full colour: round, and about that of the deepest fiftieth of the earthworks.
double full_depth(const Tile<float>& change) {
    std::vector<float> depths;
    for (const float value : change.values)
        if (std::abs(value) > 0.01F) depths.push_back(std::abs(value));
    if (depths.empty()) return 1;
    const auto deep = depths.begin() + static_cast<ptrdiff_t>(depths.size() * 49 / 50);
    std::nth_element(depths.begin(), deep, depths.end());
    return round_number(std::max(0.1, 2.0 * *deep));
}

Vec3 tinted(Vec3 ground, double share) {
    return mix(ground, share < 0 ? cut_color : fill_color, std::sqrt(std::min(1.0, std::abs(share))));
}

void draw_depth_legend(const Canvas& canvas, const Panel& panel, const Relief& relief, double full) {
    constexpr int half = 90;
    Vec2 at = panel.legend();
    at.x += 8 + canvas.text(at, fmt::format("cut {:g} m", full), 14, ink);
    for (int i = -half; i <= half; ++i)
        canvas.rectangle(
            {{std::round(at.x) + half + i, at.y - 11}, {std::round(at.x) + half + i + 1, at.y + 2}},
            tinted(paper * 0.9, 1.0 * i / half));
    canvas.text(at + Vec2{2.0 * half + 9, 0}, fmt::format("fill {:g} m", full), 14, ink);
    const auto [cut, fill] = std::minmax_element(relief.change.values.begin(), relief.change.values.end());
    canvas.text(panel.legend() + Vec2{0, 21},
                fmt::format("Deepest cut {:.1f} m, highest fill {:.1f} m", std::max(0.0F, -*cut),
                            std::max(0.0F, *fill)),
                14, ink);
}

}  // namespace

void draw_preview(const Path& path, const Relief& relief, const Frame& frame,
                  std::span<const Footprint> footprints, std::span<const Warning> warnings) {
    const Vec2 extent = relief.area.high - relief.area.low;
    const Vec2 size = extent * (panel_size / std::max(extent.x, extent.y));
    const Vec2 pitch{std::ceil(std::max(size.x, least_width)) + margin,
                     std::ceil(size.y) + title_height + legend_height};
    // A tall map gets its panels in one row.
    const int across = size.y > 1.6 * size.x ? 4 : 2;
    const Canvas canvas(ceil_int(across * pitch.x + margin), ceil_int(4.0 / across * pitch.y + margin / 2),
                        paper);
    const Vec2 light{-1, frame.mirrored() ? -1.0 : 1.0};
    const Tile<float> before = hillshade(relief.before, relief.spacing(), light),
                      after = hillshade(relief.after, relief.spacing(), light);

    int next = 0;
    const auto add_panel = [&](const char* title, const Tile<float>& shades,
                               const std::function<Vec3(double, int, int)>& color) {
        const std::div_t slot = std::div(next++, across);
        const Vec2 corner{margin + slot.rem * pitch.x, title_height + slot.quot * pitch.y};
        const Panel panel{{corner, corner + size}, relief.area, frame.mirrored()};
        canvas.text(corner + Vec2{0, -9}, title, 17, ink, true);
        panel.in_plan(canvas, [&] {
            canvas.image(shades.window, relief.area, [&](int col, int row) {
                return known(shades(col, row)) ? color(shades(col, row), col, row) : no_data;
            });
        });
        return panel;
    };
    const auto shaded = [](double shade, int, int) { return Vec3{1, 0.98, 0.93} * shade; };
    const auto faded = [](double shade, int, int) { return paper * (0.5 + 0.5 * shade); };
    const Panel first = add_panel("Before", before, shaded);
    draw_scale_bar(canvas, first);
    canvas.text(first.legend() + Vec2{0, 21},
                fmt::format("Centre {}", describe_place(frame, mix(relief.area.low, relief.area.high, 0.5))),
                14, ink);
    draw_scale_bar(canvas, add_panel("After", after, shaded));
    const Panel roads = add_panel("Roads and warnings", after, faded);
    draw_roads(canvas, roads, footprints);
    draw_warnings(canvas, roads, warnings);
    const double full = full_depth(relief.change);
    const Panel depths = add_panel("Cut and fill", after, [&](double shade, int col, int row) {
        return tinted(faded(shade, col, row), relief.change(col, row) / full);
    });
    draw_depth_legend(canvas, depths, relief, full);
    canvas.write_png(path);
}

}  // namespace pathground
