#include "pathground/export/long_section.h"

#include <list>
#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/export/canvas.h"

namespace pathground {
namespace {

constexpr int picture_width = 1600, picture_height = 820;
constexpr Vec3 earth{0.86, 0.81, 0.70}, rule{0.82, 0.83, 0.85};

struct Chainage {
    double along = 0;
    Vec3 at;
    Role role = Role::ground;  // From here to the next.
    double ground = unknown;
    bool starts = false;  // It does not run on from the last.
};

[[noreturn]] void fail_no_road(const std::string& road, std::span<const Footprint> footprints) {
    constexpr size_t most_listed = 20;
    std::set<std::string> all;
    for (const Footprint& footprint : footprints)
        if (footprint.spine.size() > 1) all.insert(footprint.name);
    std::vector<std::string> names(all.begin(), all.end());
    if (const auto near = near_name(road, names); names.size() > most_listed) {
        names.resize(most_listed);
        if (near && std::find(names.begin(), names.end(), *near) == names.end()) names.back() = *near;
        names.emplace_back("and more");
    }
    fail("the bake has no centre line of a road {}; {}", in_quotes(road), suggestion(road, names));
}

/// The stretches of a road in the direction drawn, each after the one that leads to it.
std::vector<Chainage> line_of(const std::string& road, std::span<const Footprint> footprints) {
    std::list<std::vector<Chainage>> stretches;
    for (const Footprint& footprint : footprints) {
        if (footprint.name != road || footprint.spine.size() < 2) continue;
        std::vector<Chainage>& stretch = stretches.emplace_back();
        for (const SpinePoint& point : footprint.spine) stretch.push_back({0, point.at, footprint.role});
        if (footprint.is_reversed) std::reverse(stretch.begin(), stretch.end());
    }
    if (stretches.empty()) fail_no_road(road, footprints);
    const auto meet = [](const Chainage& a, const Chainage& b) {
        return distance(plan(a.at), plan(b.at)) < 1;
    };
    const auto is_first = [&](const auto& stretch) {
        return std::none_of(stretches.begin(), stretches.end(),
                            [&](const auto& other) { return meet(other.back(), stretch[0]); });
    };
    std::vector<Chainage> line;
    while (!stretches.empty()) {
        auto next = std::find_if(stretches.begin(), stretches.end(), [&](const auto& stretch) {
            return !line.empty() && meet(line.back(), stretch[0]);
        });
        const bool runs_on = next != stretches.end();
        if (!runs_on) next = std::find_if(stretches.begin(), stretches.end(), is_first);
        if (next == stretches.end()) next = stretches.begin();
        if (runs_on) line.pop_back();
        (*next)[0].starts = !runs_on;
        line.insert(line.end(), next->begin(), next->end());
        stretches.erase(next);
    }
    for (size_t i = 1; i < line.size(); ++i)
        line[i].along =
            line[i - 1].along + (line[i].starts ? 0 : distance(plan(line[i - 1].at), plan(line[i].at)));
    return line;
}

/// The same line with a point for about every pixel, and the ground under each.
std::vector<Chainage> with_ground(const std::vector<Chainage>& line, const GroundSampler& base) {
    std::vector<Chainage> dense{line[0]};
    for (size_t i = 1; i < line.size(); ++i) {
        const Chainage &from = line[i - 1], &to = line[i];
        const int steps = ceil_int((to.along - from.along) / line.back().along * picture_width);
        for (int step = 1; step < steps; ++step)
            dense.push_back({mix(from.along, to.along, 1.0 * step / steps),
                             mix(from.at, to.at, 1.0 * step / steps), from.role});
        dense.push_back(to);
    }
    std::vector<Vec2> places;
    for (const Chainage& point : dense) places.push_back(plan(point.at));
    const std::vector<double> ground = base(places);
    for (size_t i = 0; i < dense.size(); ++i) dense[i].ground = ground[i];
    return dense;
}

/// A chart's place in the picture, and the values that it spans.
struct Chart {
    Box pixels, values;

    Vec2 pixel(double along, double value) const {
        const Vec2 span = values.high - values.low;
        return {mix(pixels.low.x, pixels.high.x, (along - values.low.x) / span.x),
                mix(pixels.high.y, pixels.low.y, (value - values.low.y) / span.y)};
    }
};

void draw_line(const Canvas& canvas, Vec2 from, Vec2 to, Vec3 color, double width) {
    canvas.color(color);
    cairo_set_line_width(canvas.pen(), width);
    cairo_set_line_cap(canvas.pen(), CAIRO_LINE_CAP_ROUND);
    cairo_move_to(canvas.pen(), from.x, from.y);
    cairo_line_to(canvas.pen(), to.x, to.y);
    cairo_stroke(canvas.pen());
}

void draw_rules(const Canvas& canvas, const Chart& chart, const char* unit) {
    const Box& values = chart.values;
    const double across = round_number((values.high.x - values.low.x) / 8),
                 up = round_number((values.high.y - values.low.y) * 70 /
                                   (chart.pixels.high.y - chart.pixels.low.y));
    for (int i = 0; i * across <= values.high.x; ++i) {
        draw_line(canvas, chart.pixel(i * across, values.low.y), chart.pixel(i * across, values.high.y), rule,
                  0.6);
        canvas.text(chart.pixel(i * across, values.low.y) + Vec2{-4, 17}, fmt::format("{:g} m", i * across),
                    13, ink);
    }
    for (int i = ceil_int(values.low.y / up); i * up <= values.high.y; ++i) {
        draw_line(canvas, chart.pixel(0, i * up), chart.pixel(values.high.x, i * up), rule, 0.6);
        canvas.text(chart.pixel(0, i * up) + Vec2{-62, 4}, fmt::format("{:g}{}", i * up, unit), 13, ink);
    }
}

Vec3 color_of_stretch(Role role) {
    return role == Role::bridge   ? Vec3{0.10, 0.62, 0.30}
           : role == Role::tunnel ? Vec3{0.95, 0.60, 0.05}
                                  : ink;
}

void draw_heights(const Canvas& canvas, const Chart& chart, const std::vector<Chainage>& line) {
    for (size_t i = 1; i < line.size(); ++i) {
        const Chainage& point = line[i - 1];
        if (!known(point.ground)) continue;
        const auto column = [&](double low, double high) {
            const Vec2 top = chart.pixel(point.along, high), bottom = chart.pixel(line[i].along, low);
            return Box{{std::round(top.x), top.y}, {std::round(bottom.x), bottom.y}};
        };
        canvas.rectangle(column(chart.values.low.y, point.ground), earth);
        const auto [low, high] = std::minmax(point.ground, point.at.z);
        if (has_banks(point.role))
            canvas.rectangle(column(low, high), point.at.z > point.ground ? fill_color : cut_color, 0.45);
    }
    draw_rules(canvas, chart, " m");
    for (size_t i = 1; i < line.size(); ++i)
        if (!line[i].starts)
            draw_line(canvas, chart.pixel(line[i - 1].along, line[i - 1].at.z),
                      chart.pixel(line[i].along, line[i].at.z), color_of_stretch(line[i - 1].role),
                      has_banks(line[i - 1].role) ? 2 : 4);
}

/// The percent from each point to one at least 2 m on, so that the rounding of heights does not show.
std::vector<Vec2> grades_of(const std::vector<Chainage>& line) {
    std::vector<Vec2> grades;
    for (size_t from = 0, to = 1; to < line.size(); ++to) {
        if (line[to].starts) from = to;
        const double run = line[to].along - line[from].along;
        if (run < 2) continue;
        grades.push_back({line[from].along + run / 2, 100 * (line[to].at.z - line[from].at.z) / run});
        from = to;
    }
    return grades;
}

void draw_road_warnings(const Canvas& canvas, const Chart& chart, const std::vector<Chainage>& line,
                        const std::string& road, std::span<const Warning> warnings) {
    constexpr int most_lines = 4;
    int count = 0;
    for (const Warning& warning : warnings) {
        if (warning.road != road) continue;
        const Chainage& point =
            *std::min_element(line.begin(), line.end(), [&](const Chainage& a, const Chainage& b) {
                return distance(plan(a.at), warning.at) < distance(plan(b.at), warning.at);
            });
        const Vec2 at = chart.pixel(point.along, point.at.z), label = at - Vec2{0, 26 + 15.0 * (count % 3)};
        draw_line(canvas, at, label, alarm, 1.5);
        canvas.text(label + Vec2{3, 0}, warning.code, 13, alarm, true);
        if (count < most_lines)
            canvas.text({chart.pixels.low.x, 748.0 + 18 * count},
                        fmt::format("{} at {:.0f} m: {}", warning.code, point.along, warning.message), 13,
                        alarm);
        ++count;
    }
}

}  // namespace

void draw_long_section(const Path& path, const std::string& road, std::span<const Footprint> footprints,
                       std::span<const Warning> warnings, const GroundSampler& base) {
    const std::vector<Chainage> line = with_ground(line_of(road, footprints), base);
    const std::vector<Vec2> grades = grades_of(line);
    const double length = std::max(line.back().along, 1.0);
    Box heights = box_of({{0, line[0].at.z}, {length, line[0].at.z}});
    for (const Chainage& point : line)
        for (const double height : {point.at.z, point.ground})
            if (known(height)) heights.add(Vec2{0, height});
    const double margin = 1 + (heights.high.y - heights.low.y) / 8;
    double steepest = 0;
    for (const Vec2 grade : grades) steepest = std::max(steepest, std::abs(grade.y));

    const Canvas canvas(picture_width, picture_height, paper);
    const Chart upper{{{80, 50}, {picture_width - 50, 500}},
                      {{0, heights.low.y - margin}, {length, heights.high.y + margin}}};
    const Chart lower{{{80, 540}, {picture_width - 50, 700}},
                      {{0, -1.15 * steepest - 1}, {length, 1.15 * steepest + 1}}};
    Vec2 legend{80, 32};
    legend.x +=
        30 + canvas.text(legend,
                         fmt::format("{}: {:.0f} m, steepest {:.1f}%", in_quotes(road), length, steepest), 18,
                         ink, true);
    for (const auto& [word, color] : {std::pair("cut", cut_color), std::pair("fill", fill_color),
                                      std::pair("bridge", color_of_stretch(Role::bridge)),
                                      std::pair("tunnel", color_of_stretch(Role::tunnel))})
        legend.x += 16 + canvas.text(legend, word, 15, color, true);
    draw_heights(canvas, upper, line);
    draw_rules(canvas, lower, "%");
    for (size_t i = 1; i < grades.size(); ++i)
        draw_line(canvas, lower.pixel(grades[i - 1].x, grades[i - 1].y),
                  lower.pixel(grades[i].x, grades[i].y), ink, 1.5);
    draw_road_warnings(canvas, upper, line, road, warnings);
    canvas.write_png(path);
}

}  // namespace pathground
