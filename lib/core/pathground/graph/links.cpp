#include "pathground/graph/links.h"

namespace pathground {
namespace {

/// A cut this close to a point moves onto it, so that no sliver of a segment is left.
constexpr double snap = 0.05;

struct Cut {
    double along;
    size_t node;
};

/// One cut for each node on the line, and one at each end.
std::vector<Cut> tidy_cuts(std::vector<Cut> found, double total, std::array<bool, 2> overshoots) {
    std::stable_sort(found.begin(), found.end(), [](Cut a, Cut b) { return a.along < b.along; });
    std::vector<Cut> cuts;
    for (const Cut& cut : found)
        if (cuts.empty() || cut.node != cuts.back().node || cut.along - cuts.back().along > 1)
            cuts.push_back(cut);
    const double near_end = std::min(end_tolerance, total / 3);
    if (!cuts.empty() && cuts.front().along <= near_end && !overshoots[0])
        cuts.front().along = 0;
    else if (!overshoots[0])
        cuts.insert(cuts.begin(), {0, none});
    if (cuts.size() > 1 && cuts.back().along >= total - near_end && !overshoots[1])
        cuts.back().along = total;
    else if (!overshoots[1] || cuts.size() < 2)
        cuts.push_back({total, none});
    return cuts;
}

}  // namespace

std::vector<double> distances_along(const std::vector<LinePoint>& points) {
    std::vector<double> along{0};
    for (size_t i = 1; i < points.size(); ++i)
        along.push_back(along.back() + distance(points[i - 1].at, points[i].at));
    return along;
}

LinePoint point_along(const Line& line, const std::vector<double>& along, double metres) {
    return stretch(line, along, metres, metres)[0];
}

std::vector<LinePoint> stretch(const Line& line, const std::vector<double>& along, double from, double to) {
    // A place is a segment, and a share of it that is 0 at a point.
    const auto place = [&](double distance) -> std::pair<size_t, double> {
        if (distance <= 0 || distance >= along.back()) return {distance <= 0 ? 0 : along.size() - 1, 0};
        const auto i =
            static_cast<size_t>(std::upper_bound(along.begin(), along.end(), distance) - along.begin()) - 1;
        const double past = distance - along[i], left = along[i + 1] - distance;
        if (std::min(past, left) <= snap) return {past <= left ? i : i + 1, 0};
        return {i, past / (past + left)};
    };
    const auto point = [&](size_t i, double t) {
        if (t == 0) return line.points[i];
        // `along` carries rounding from the whole line before it, which must not leak an edit this far.
        return mix_points(line.points[i], line.points[i + 1], std::round(t * 0x1p24) * 0x1p-24);
    };
    const auto [first, first_t] = place(from);
    const auto [last, last_t] = place(to);
    std::vector<LinePoint> points{point(first, first_t)};
    for (size_t i = first + 1; i <= last; ++i) points.push_back(line.points[i]);
    if (last_t > 0 || points.size() < 2) points.push_back(point(last, last_t));
    return points;
}

Graph cut_into_links(const std::vector<Line>& lines, const Meetings& meetings) {
    Graph graph;
    std::vector<std::vector<Cut>> found(lines.size());
    std::vector<size_t> numbers(meetings.all.size(), none);
    for (const Meeting& meeting : meetings.all) {
        if (numbers[meeting.node] == none) numbers[meeting.node] = graph.nodes++;
        found[meeting.line].push_back({meeting.along, numbers[meeting.node]});
    }
    for (size_t id = 0; id < lines.size(); ++id) {
        const Line& line = lines[id];
        const std::vector<Cut> cuts =
            tidy_cuts(std::move(found[id]), meetings.along[id].back(), meetings.overshoots[id]);
        for (size_t i = 0; i + 1 < cuts.size(); ++i) {
            const std::array is_outer{i == 0, i + 2 == cuts.size()};
            Link link{static_cast<Stretch>(line),
                      id,
                      stretch(line, meetings.along[id], cuts[i].along, cuts[i + 1].along),
                      {cuts[i].node, cuts[i + 1].node},
                      {is_outer[0] && line.clipped[0], is_outer[1] && line.clipped[1]}};
            for (const size_t end : {0U, 1U}) {
                const std::optional<Vec2>& target = meetings.extensions[id][end];
                if (!is_outer[end] || !target) continue;
                LinePoint point = end == 0 ? link.points.front() : link.points.back();
                point.at = *target;
                point.pin = unknown;
                link.points.insert(end == 0 ? link.points.begin() : link.points.end(), point);
            }
            graph.links.push_back(std::move(link));
        }
    }
    return graph;
}

}  // namespace pathground
