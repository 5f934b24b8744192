#include "pathground/graph/lines.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/graph/tracing.h"
#include "pathground/roads/digest.h"

namespace pathground {
namespace {

std::vector<LinePoint> without_repeats(const std::vector<LinePoint>& points) {
    std::vector<LinePoint> kept;
    for (const LinePoint& point : points)
        if (kept.empty() || !is_same_point(kept.back(), point))
            kept.push_back(point);
        else
            kept.back().pin = std::fmin(kept.back().pin, point.pin);
    return kept;
}

void cut_to(const Box& area, const Line& whole, std::vector<Line>& kept) {
    const std::vector<LinePoint>& points = whole.points;
    std::vector<Line> lines;
    bool inside = false;
    for (size_t i = 0; i + 1 < points.size(); ++i) {
        const auto part = clip(points[i].at, points[i + 1].at, area);
        if (part) {
            const auto [enter, leave] = *part;
            if (!inside)
                lines.push_back({static_cast<Stretch>(whole),
                                 {mix_points(points[i], points[i + 1], enter)},
                                 {i > 0 || enter > 0}});
            lines.back().points.push_back(mix_points(points[i], points[i + 1], leave));
            lines.back().clipped[1] = leave < 1;
        }
        inside = part && (*part)[1] == 1;
    }
    for (Line& line : lines) {
        line.points = without_repeats(line.points);
        if (line.points.size() > 1) kept.push_back(std::move(line));
    }
}

struct Prepared {
    std::vector<Line> lines;
    std::vector<Warning> warnings;
    double length = 0;
};

Prepared prepare(const Road& road, const Sequels& sequels, const Grid& grid) {
    double widest = 0;
    for (const RoadPoint& point : road.points)
        widest = std::max(widest, point.width == 0 && !road.has_sections ? road.tier.width : point.width);
    const Box area = grid.box().grown(widest + widest_earthworks(road) + 2 * length(grid.cell));
    const std::vector<Line> whole = traced_lines(road, sequels, area);

    Prepared result;
    if (whole.empty()) {
        result.warnings.push_back(
            {road.is_incomplete ? "incomplete" : "degenerate", road.id,
             road.points.empty() ? Vec2{} : road.points[0].at,
             road.is_incomplete
                 ? "the file has under two of its nodes, so it is left out; export complete ways"
                 : "it has under two distinct points, and is left out; add a point, or delete it"});
        return result;
    }
    for (const Line& line : whole) cut_to(area, line, result.lines);
    for (const Line& line : result.lines)
        for (size_t i = 1; i < line.points.size(); ++i) {
            const Vec2 at = line.points[i - 1].at, ahead = line.points[i].at - at;
            result.length += length(ahead);
            if (i > 1 && result.warnings.empty() && !road.has_sections && grid.box().contains(at) &&
                dot(unit(at - line.points[i - 2].at), unit(ahead)) < -0.995)
                result.warnings.push_back(
                    {"spike", road.id, at, "it turns straight back over itself; check that point"});
        }
    if (road.is_incomplete && !result.lines.empty())
        result.warnings.push_back({"incomplete", road.id, result.lines[0].points[0].at,
                                   "the file lacks some of its nodes, so it stops short or runs straight "
                                   "past them; export complete ways"});
    return result;
}

/// Orders lines by their places, whichever way round each was drawn.
std::partial_ordering compare_shapes(const Line& a, const Line& b) {
    if (a.points.size() != b.points.size()) return a.points.size() <=> b.points.size();
    const size_t last = a.points.size() - 1;
    const auto runs_backward = [&](const Line& line) {
        return std::pair(line.points[last].at, line.points[last - 1].at) <
               std::pair(line.points[0].at, line.points[1].at);
    };
    const bool a_backward = runs_backward(a), b_backward = runs_backward(b);
    for (size_t i = 0; i <= last; ++i) {
        const LinePoint &p = a.points[a_backward ? last - i : i], &q = b.points[b_backward ? last - i : i];
        const auto key = [](const LinePoint& point) {
            return at_height(point.at, known(point.height) ? point.height : -infinity);
        };
        if (key(p) != key(q)) return key(p) <=> key(q);
    }
    return std::tuple(a.layer(), a.role, a.is_river()) <=> std::tuple(b.layer(), b.role, b.is_river());
}

bool comes_first(const Line& a, const Line& b) {
    if (const auto order = compare_shapes(a, b); order != 0) return order < 0;
    const auto key = [](const Line& line) {
        return std::tuple(-line.road->tier.priority, -line.points[0].width, content_hash(*line.road),
                          line.road->id);
    };
    return key(a) < key(b);
}

/// Exporters write a z of 0 for "no height". Over ground that is itself at 0, it is a height.
void drape_lines_at_zero(std::vector<Line>& lines, const Site& site) {
    std::vector<Vec2> places;
    std::vector<Line*> owners;
    for (Line& line : lines) {
        const auto is_zero = [](const LinePoint& p) { return p.height == 0 && p.wing.z == 0; };
        const auto has_height = [](const RoadPoint& p) { return std::islessgreater(p.height, 0); };
        const std::vector<RoadPoint>& drawn = line.road->points;
        if (!std::all_of(line.points.begin(), line.points.end(), is_zero) ||
            std::any_of(drawn.begin(), drawn.end(), has_height))
            continue;
        for (size_t i = 1; i < line.points.size(); ++i)
            for (const double t : {0.0, 0.25, 0.5, 0.75, 1.0}) {
                places.push_back(mix(line.points[i - 1].at, line.points[i].at, t));
                owners.push_back(&line);
            }
    }
    if (places.empty()) return;
    const std::vector<double> ground = site.sample(places);
    // Ground at the very floor of its storage leaves no room for a bed under a road at 0.
    const bool no_room = Rounder(site.storage).floor() > -site.bed;
    for (size_t i = 0; i < places.size(); ++i) {
        if (!owners[i]->authored || !known(ground[i]) || (std::abs(ground[i]) <= 2 * site.bed && !no_room))
            continue;
        owners[i]->authored = false;
        for (LinePoint& point : owners[i]->points) point.height = unknown;
    }
}

}  // namespace

LinePoint turned_round(LinePoint point) {
    point.bank = -point.bank;
    point.wing = point.wing * -1;
    return point;
}

std::vector<Line> prepare_lines(const std::vector<Road>& roads, const Site& site,
                                std::vector<Warning>& warnings) {
    const std::vector<Sequels> sequels = find_sequels(roads);
    std::vector<Line> all;
    double length = 0;
    for (Prepared& part :
         parallel_map(roads.size(), [&](size_t i) { return prepare(roads[i], sequels[i], site.grid); })) {
        std::move(part.lines.begin(), part.lines.end(), std::back_inserter(all));
        warnings.insert(warnings.end(), part.warnings.begin(), part.warnings.end());
        length += part.length;
    }
    if (length > limits::length)
        fail(ErrorCode::over_limit,
             "{}: {:.0f} km of road lie on the map, over the limit of {:.0f} km; bake it in parts, or check "
             "the size of its cells",
             roads[0].source, length / 1000, limits::length / 1000);
    std::sort(all.begin(), all.end(), comes_first);

    std::vector<Line> lines;
    for (Line& line : all) {
        // Two sets of sections can share a centre line and still be different surfaces.
        if (lines.empty() || compare_shapes(lines.back(), line) != 0 || line.road->has_sections)
            lines.push_back(std::move(line));
        else
            warnings.push_back({"duplicate", line.road->id, line.points[0].at,
                                fmt::format("it repeats {}, and is left out; delete one of them",
                                            in_quotes(lines.back().road->id))});
    }
    drape_lines_at_zero(lines, site);
    return lines;
}

}  // namespace pathground
