#include "support/drive.h"

#include <map>

#include "pathground/conform/outline.h"
#include "pathground/core/box_index.h"

namespace pathground::test {
namespace {

constexpr double stride = 0.2;

/// Every triangle of a design, to drop plumb lines through.
class Pavement {
public:
    explicit Pavement(const Design& design) {
        std::vector<Box> boxes;
        for (const Footprint& footprint : design.footprints)
            for (const auto& [a, b, c] : footprint.triangles) {
                if (!is_shown(footprint.role)) continue;
                faces.push_back({footprint.vertices[a], footprint.vertices[b], footprint.vertices[c]});
                roles_.push_back(footprint.role);
                boxes.push_back(box_of({plan(faces.back()[0]), plan(faces.back()[1]), plan(faces.back()[2])})
                                    .grown(1e-6));
            }
        index_ = BoxIndex(std::move(boxes), 4);
    }

    /// The heights over `p`, from `low` to `high` metres above it.
    std::vector<double> heights_near(Vec3 p, double low, double high, std::optional<Role> role = {}) const {
        std::vector<double> heights;
        index_.each(box_of({plan(p)}), [&](uint32_t id) {
            const auto& [a, b, c] = faces[id];
            const Vec2 s = Affine{plan(a), plan(b - a), plan(c - a)}.solve(plan(p));
            const double height = a.z + s.x * (b.z - a.z) + s.y * (c.z - a.z);
            if (std::min({s.x, s.y, 1 - s.x - s.y}) >= -1e-8 && height > p.z + low && height < p.z + high &&
                role.value_or(roles_[id]) == roles_[id])
                heights.push_back(height);
        });
        return heights;
    }

    std::vector<std::array<Vec3, 3>> faces;

private:
    std::vector<Role> roles_;
    BoxIndex index_;
};

struct Waypoint {
    Vec3 at;
    double width;
};
using Way = std::vector<Waypoint>;

Way evenly_spaced(const Way& way) {
    Way even;
    double next = stride / 2;
    for (size_t i = 1; i < way.size(); ++i) {
        const double run = distance(plan(way[i - 1].at), plan(way[i].at));
        while (next < run) {
            even.push_back(
                {mix(way[i - 1].at, way[i].at, next / run), mix(way[i - 1].width, way[i].width, next / run)});
            next += stride;
        }
        next -= run;
    }
    return even;
}

void note(Vec3 place, std::vector<Vec3>& places) {
    if (std::none_of(places.begin(), places.end(), [&](Vec3 p) { return length(p - place) < 8; }))
        places.push_back(place);
}

void ride(const Pavement& pavement, const Way& way, double jolt, const Box& map, Drive& drive) {
    std::vector<std::array<double, 2>> wheels(way.size());
    for (size_t i = 0; i < way.size(); ++i) {
        const Vec2 ahead = unit(plan(way[std::min(i + 2, way.size() - 1)].at - way[i < 2 ? 0 : i - 2].at));
        for (size_t side = 0; side < 2; ++side) {
            const Vec3 out = at_height(left_of(ahead), 0) * ((side == 0 ? 1 : -1) * way[i].width / 4);
            const std::vector<double> heights = pavement.heights_near(way[i].at + out, -1.5, 1.5);
            wheels[i][side] = heights.empty() ? unknown : *std::max_element(heights.begin(), heights.end());
        }
    }
    const auto bend = [&](size_t i, size_t reach, size_t side) {
        return wheels[i - reach][side] - 2 * wheels[i][side] + wheels[i + reach][side];
    };
    constexpr size_t four_metres = 20;
    for (size_t i = 3; i + 3 < way.size(); ++i) {
        if (!map.contains(plan(way[i].at))) continue;
        const double step = std::abs(bend(i, 1, 0)) + std::abs(bend(i, 1, 1));
        if (!known(step) || step > 0.05) note(way[i].at, drive.steps);
        if (i >= four_metres && i + four_metres < way.size() &&
            std::abs(bend(i, four_metres, 0) + bend(i, four_metres, 1)) / 8 > jolt)
            note(way[i].at, drive.jolts);
    }
}

void look_ahead(const Pavement& pavement, const Way& way, const Box& map, Drive& drive) {
    constexpr size_t metre = 5;
    for (size_t i = metre; i + metre < way.size(); i += metre) {
        const Vec3 at = way[i].at;
        if (!map.contains(plan(at))) continue;
        drive.kilometres += 0.001;
        if (way[i].width >= 5 &&
            std::abs(turn(plan(at - way[i - metre].at), plan(way[i + metre].at - at))) > radians(15))
            note(at, drive.kinks);
        if (!pavement.heights_near(at, 0.5, 4.5).empty()) note(at, drive.low_roofs);
    }
}

void inspect(const Design& design, const Pavement& pavement, Drive& drive) {
    double whole = 0;
    for (const auto& [a, b, c] : pavement.faces) {
        const double area = cross(plan(b - a), plan(c - a));
        whole += area;
        if (pavement.heights_near((a + b + c) * (1.0 / 3), -0.5, 0.5).size() > 1) drive.doubled += area;
    }
    drive.doubled /= whole;
    for (const Footprint& footprint : design.footprints)
        for (const auto& [from, to] : outline_sides(footprint)) {
            const Vec3 a = footprint.vertices[from], b = footprint.vertices[to];
            const Vec3 outside = mix(a, b, 0.5) - at_height(left_of(unit(plan(b - a))), 0) * 1e-5;
            if (!pavement.heights_near(outside, -0.5, 0.5, footprint.role).empty())
                drive.unwelded += length(b - a);
        }
}

double jolt_for(const Centerline& line) { return line.tier == "highway" ? 0.04 : 0.08; }

}  // namespace

Drive drive_on(const Design& design, const Box& map) {
    const Pavement pavement(design);
    Drive drive;
    std::map<Vec2, std::vector<std::pair<Way, double>>> ends;  // The last 12 m of each line, toward its end.
    for (const Centerline& line : design.centerlines) {
        if (line.tier != "highway" && line.tier != "road") continue;
        Way drawn;
        for (size_t i = 0; i < line.points.size(); ++i) drawn.push_back({line.points[i], line.widths[i]});
        const Way way = evenly_spaced(drawn);
        ride(pavement, way, jolt_for(line), map, drive);
        look_ahead(pavement, way, map, drive);
        constexpr ptrdiff_t lead = 60;
        if (way.size() < lead) continue;
        ends[plan(line.points.back())].emplace_back(Way(way.end() - lead, way.end()), jolt_for(line));
        ends[plan(line.points.front())].emplace_back(Way(way.rend() - lead, way.rend()), jolt_for(line));
    }
    for (const auto& [place, arms] : ends)
        for (size_t i = 0; i < arms.size(); ++i)
            for (size_t k = 0; k < i; ++k) {
                Way through = arms[i].first;
                through.insert(through.end(), arms[k].first.rbegin(), arms[k].first.rend());
                for (Waypoint& point : through) point.width = 3.2;
                if (std::abs(turn(place - plan(through.front().at), plan(through.back().at) - place)) <
                    radians(20))
                    ride(pavement, evenly_spaced(through), std::max(arms[i].second, arms[k].second), map,
                         drive);
            }
    inspect(design, pavement, drive);
    return drive;
}

}  // namespace pathground::test
