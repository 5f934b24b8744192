#include "pathground/graph/meetings.h"

#include <atomic>

#include "pathground/core/box_index.h"
#include "pathground/core/fail.h"
#include "pathground/core/groups.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/graph/links.h"

namespace pathground {
namespace {

constexpr double touching = 0.01;
/// How far short of a road's edge another may end, and still be meant to join it.
constexpr double shortfall = 2;
/// How far short of it, and how far above or below, an end is still worth a warning.
constexpr double widest_miss = 10, highest_miss = 2.5;
constexpr double piece_length = 32;

/// A place on one segment of a line.
struct Spot {
    size_t line, segment;
    double t;
};
using Pair = std::array<Spot, 2>;

/// Consecutive short segments of a line, or a part of one long segment.
struct Piece {
    size_t line, first, end;
};

class Finder {
public:
    explicit Finder(const std::vector<Line>& lines) : lines_(lines), met_(lines.size()) {
        result_.extensions.resize(lines.size());
        result_.overshoots.resize(lines.size());
        std::vector<Box> boxes;
        for (size_t line = 0; line < lines.size(); ++line) add_line(line, boxes);
        index_ = BoxIndex(std::move(boxes), 2 * piece_length);
    }

    Meetings find() {
        for (const Pair& pair : without_weaving(
                 parallel_concat(pieces_.size(), [&](size_t piece) { return contacts_of(piece); })))
            join(pair);
        for (size_t line = 0; line < lines_.size(); ++line)
            for (const size_t end : {0U, 1U}) join_loose_end(line, end);
        Groups nodes(result_.all.size());
        for (size_t i = 0; i < result_.all.size(); i += 2) nodes.join(i, i + 1);
        for (size_t line = 0; line < lines_.size(); ++line) merge_neighbours(line, nodes);
        for (size_t i = 0; i < result_.all.size(); ++i) result_.all[i].node = nodes.of(i);
        return std::move(result_);
    }

private:
    void add_line(size_t line, std::vector<Box>& boxes) {
        const std::vector<LinePoint>& points = lines_[line].points;
        const std::vector<double>& along = result_.along.emplace_back(distances_along(points));
        for (const LinePoint& point : points) widest_ = std::max(widest_, point.width);
        for (size_t first = 0, end = 1; first + 1 < points.size(); first = end++) {
            while (end + 1 < points.size() && end - first < 8 &&
                   along[end + 1] - along[first] <= piece_length)
                ++end;
            const int parts = std::max(1, ceil_int((along[end] - along[first]) / piece_length));
            for (int part = 0; part < parts; ++part) {
                const Vec2 a = points[first].at, b = points[end].at;
                Box box = box_of({mix(a, b, 1.0 * part / parts), mix(a, b, (part + 1.0) / parts)});
                for (size_t i = first + 1; i < end; ++i) box.add(points[i].at);
                pieces_.push_back({line, first, end});
                boxes.push_back(box.grown(touching));
            }
        }
    }

    Vec2 vertex(size_t line, size_t i) const { return lines_[line].points[i].at; }
    LinePoint point(const Spot& s) const {
        return mix_points(lines_[s.line].points[s.segment], lines_[s.line].points[s.segment + 1], s.t);
    }
    double along(const Spot& s) const {
        const std::vector<double>& of_points = result_.along[s.line];
        return s.t == 1 ? of_points[s.segment + 1] : mix(of_points[s.segment], of_points[s.segment + 1], s.t);
    }
    double total(size_t line) const { return result_.along[line].back(); }
    Spot end_of(size_t line, size_t end) const {
        return end == 0 ? Spot{line, 0, 0} : Spot{line, lines_[line].points.size() - 2, 1};
    }
    Spot nearest_on(size_t line, size_t segment, Vec2 p) const {
        return {line, segment, nearest_share(vertex(line, segment), vertex(line, segment + 1), p)};
    }
    bool is_end(const Spot& s, double within) const {
        return std::min(along(s), total(s.line) - along(s)) <= within;
    }

    /// The point of the line that the spot is on, if it is on one.
    std::optional<size_t> vertex_at(const Spot& s) const {
        const size_t i = s.segment + (s.t > 0.5 ? 1 : 0);
        return std::abs(result_.along[s.line][i] - along(s)) <= touching ? std::optional(i) : std::nullopt;
    }

    bool on_one_level(const Pair& pair) const {
        const Line &a = lines_[pair[0].line], &b = lines_[pair[1].line];
        return a.layer() == b.layer() && a.role == b.role;
    }
    bool are_alike(const Pair& pair) const {
        return lines_[pair[0].line].is_river() == lines_[pair[1].line].is_river();
    }

    bool heights_agree(const Pair& pair) const {
        const double apart = std::abs(point(pair[0]).height - point(pair[1]).height);
        return !known(apart) || apart <= end_tolerance;
    }

    /// Whether two lines that touch here meet.
    bool meets(const Pair& pair) const {
        const Spot &a = pair[0], &b = pair[1];
        if (a.line == b.line && std::abs(along(a) - along(b)) < 1) return false;
        if (!are_alike(pair) || !heights_agree(pair)) return false;
        const auto i = vertex_at(a), k = vertex_at(b);
        const bool has_end = is_end(a, touching) || is_end(b, touching);
        if (i && k && has_end) return true;
        if (!on_one_level(pair)) return false;
        if (!i || !k) return has_end || lines_[a.line].role == Role::ground;
        // Lines that run together meet where they part, and not at every point between.
        const auto is_neighbour = [&](Vec2 p) {
            return p == vertex(b.line, *k - 1) || p == vertex(b.line, *k + 1);
        };
        return !is_neighbour(vertex(a.line, *i - 1)) || !is_neighbour(vertex(a.line, *i + 1));
    }

    void add_contacts(size_t a, size_t i, size_t b, size_t k, std::vector<Pair>& pairs) const {
        const auto offer = [&](const Pair& pair) {
            if (meets(pair)) pairs.push_back(pair);
        };
        if (!box_of({vertex(a, i), vertex(a, i + 1)})
                 .grown(touching)
                 .overlaps(box_of({vertex(b, k), vertex(b, k + 1)})))
            return;
        const size_t before = pairs.size();
        for (const auto& [line, segment, other, other_segment] :
             {std::array{a, i, b, k}, std::array{b, k, a, i}})
            for (const size_t end : {0U, 1U}) {
                const Spot tip = end_of(line, end);
                if (tip.segment != segment) continue;
                const Spot beside = nearest_on(other, other_segment, point(tip).at);
                if (distance(point(tip).at, point(beside).at) <= touching) offer({tip, beside});
            }
        const auto hit = crossing(vertex(a, i), vertex(a, i + 1), vertex(b, k), vertex(b, k + 1));
        if (hit && pairs.size() == before) offer({Spot{a, i, (*hit)[0]}, Spot{b, k, (*hit)[1]}});
    }

    std::vector<Pair> contacts_of(size_t id) {
        std::vector<Pair> pairs;
        const Piece& piece = pieces_[id];
        for (const uint32_t other_id : index_.find(index_[id])) {
            const Piece& other = pieces_[other_id];
            for (size_t i = piece.first; i < piece.end && other_id >= id; ++i)
                for (size_t k = other.line == piece.line ? std::max(other.first, i + 2) : other.first;
                     k < other.end; ++k)
                    add_contacts(piece.line, i, other.line, k, pairs);
        }
        if ((count_ += pairs.size()) > limits::meetings)
            fail(ErrorCode::over_limit,
                 "{}: the roads cross more than the limit of {} times; remove the repeated or tangled ones",
                 lines_[piece.line].road->source, limits::meetings);
        return pairs;
    }

    /// Two traces of one route weave across each other. They too meet only where they part.
    std::vector<Pair> without_weaving(std::vector<Pair> pairs) const {
        constexpr double widths = 8;
        const auto key = [&](const Pair& pair) {
            return std::tuple(std::minmax({pair[0].line, pair[1].line}),
                              along(pair[pair[0].line <= pair[1].line ? 0 : 1]));
        };
        std::stable_sort(pairs.begin(), pairs.end(),
                         [&](const Pair& a, const Pair& b) { return key(a) < key(b); });
        const auto direction = [&](const Spot& s) {
            return unit(vertex(s.line, s.segment + 1) - vertex(s.line, s.segment));
        };
        std::vector<Pair> kept;
        for (size_t i = 0; i < pairs.size(); ++i) {
            const auto& [a, b] = pairs[i];
            const auto is_close = [&, width = point(a).width](size_t k) {
                return k < pairs.size() && std::get<0>(key(pairs[k])) == std::get<0>(key(pairs[i])) &&
                       std::abs(std::get<1>(key(pairs[k])) - std::get<1>(key(pairs[i]))) < widths * width;
            };
            const bool is_weaving = is_close(i - 1) && is_close(i + 1) && !vertex_at(a) && !vertex_at(b) &&
                                    std::abs(dot(direction(a), direction(b))) > 0.2;
            if (!is_weaving) kept.push_back(pairs[i]);
        }
        return kept;
    }

    /// Meetings are stored in twos, so i ^ 1 is the other half of i.
    void join(const Pair& pair) {
        for (const Spot& spot : pair) {
            met_[spot.line].push_back(result_.all.size());
            result_.all.push_back({spot.line, along(spot)});
        }
    }

    /// Deals with an end that touches nothing: it may overshoot a road, or fall short of one.
    void join_loose_end(size_t line, size_t end) {
        const Spot tip = end_of(line, end);
        double nearest = infinity, crossed_width = 0;
        for (const size_t id : met_[line]) {
            const double apart = std::abs(result_.all[id].along - along(tip));
            if (apart >= nearest || apart > total(line) - touching) continue;
            nearest = apart;
            crossed_width = lines_[result_.all[id ^ 1U].line].points[0].width;
        }
        if (nearest <= touching || lines_[line].clipped[end]) return;
        if (nearest <= crossed_width / 2 + end_tolerance && nearest < total(line) / 2) {
            result_.overshoots[line][end] = !lines_[line].authored;
            return;
        }
        const std::optional<Spot> target = target_for(tip, end);
        if (!target) {
            if (lines_[line].road->is_hand_drawn) note_near_miss(tip, end);
            return;
        }
        join({tip, *target});
        const Vec2 step = point(*target).at - point(tip).at;
        const bool is_other_end = is_end(*target, 0) && length(step) <= end_tolerance;
        if (!is_other_end && !lines_[line].authored && length(step) > touching &&
            dot(outward(tip, end), unit(step)) > 0.5)
            result_.extensions[line][end] = point(*target).at;
    }

    Vec2 outward(const Spot& tip, size_t end) const {
        return unit(vertex(tip.line, tip.segment + end) - vertex(tip.line, tip.segment + 1 - end));
    }

    bool has_just_met(const Spot& tip, const Spot& other, double within) const {
        if (tip.line == other.line) return std::abs(along(tip) - along(other)) < within;
        return std::any_of(met_[tip.line].begin(), met_[tip.line].end(), [&](size_t id) {
            return result_.all[id ^ 1U].line == other.line &&
                   std::abs(result_.all[id].along - along(tip)) < within;
        });
    }

    std::optional<Spot> target_for(const Spot& tip, size_t end) const {
        const Vec2 at = point(tip).at, ahead = outward(tip, end);
        std::optional<Spot> best;
        double best_score = infinity;
        for (const uint32_t id : index_.find(box_of({at}).grown(widest_ / 2 + shortfall)))
            for (size_t line = pieces_[id].line, k = pieces_[id].first; k < pieces_[id].end; ++k) {
                Spot spot = nearest_on(line, k, at);
                if (is_end(spot, end_tolerance)) spot = end_of(line, along(spot) < total(line) / 2 ? 0 : 1);
                const Vec2 step = point(spot).at - at;
                const double half_width = point(spot).width / 2, reach = half_width + shortfall;
                const bool shares_end = is_end(spot, 0) && length(step) <= end_tolerance;
                const bool heads_for_it = dot(ahead, unit(step)) > 0.5 && !lines_[tip.line].authored;
                const bool joins =
                    on_one_level({tip, spot}) && length(step) <= (heads_for_it ? reach : half_width);
                const double score = length(step) - (shares_end ? 1 : 0);
                if ((!shares_end && !joins) || score >= best_score || !are_alike({tip, spot}) ||
                    !heights_agree({tip, spot}) || has_just_met(tip, spot, 3 * reach))
                    continue;
                // Running straight on makes a cleaner junction than turning to the nearest point.
                const auto hit = crossing(at, at + ahead * (2 * reach), vertex(line, k), vertex(line, k + 1));
                best = hit && !shares_end ? Spot{line, k, (*hit)[1]} : spot;
                best_score = score;
            }
        return best;
    }

    void note_near_miss(const Spot& tip, size_t end) {
        const Vec2 at = point(tip).at, ahead = outward(tip, end);
        NearMiss miss{tip.line, none, at, widest_miss, 0};
        for (const uint32_t id : index_.find(box_of({at}).grown(widest_ / 2 + widest_miss)))
            for (size_t line = pieces_[id].line, k = pieces_[id].first; k < pieces_[id].end; ++k) {
                const Spot spot = nearest_on(line, k, at);
                const Vec2 step = point(spot).at - at;
                const double gap = length(step) - point(spot).width / 2,
                             rise = std::abs(point(spot).height - point(tip).height);
                const bool points_at_it = gap <= 0 || dot(ahead, unit(step)) > std::cos(radians(50));
                const bool could_join = are_alike({tip, spot}) &&
                                        (on_one_level({tip, spot}) || is_end(spot, end_tolerance)) &&
                                        !(rise > highest_miss);
                if (gap <= miss.gap && points_at_it && could_join &&
                    !has_just_met(tip, spot, 3 * widest_miss))
                    miss = {tip.line, line, at, gap, known(rise) && gap <= 0 ? rise : 0};
            }
        if (miss.other != none && (miss.gap > 0 || miss.step > end_tolerance))
            result_.near_misses.push_back(miss);
    }

    /// Meetings that nearly coincide on one line are one node, but a short line's own two ends are not.
    void merge_neighbours(size_t line, Groups& nodes) {
        std::vector<size_t>& ids = met_[line];
        std::stable_sort(ids.begin(), ids.end(),
                         [&](size_t a, size_t b) { return result_.all[a].along < result_.all[b].along; });
        const double tolerance = std::min(0.3, total(line) / 3);
        for (size_t i = 1, first = 0; i < ids.size(); ++i) {
            if (result_.all[ids[i]].along - result_.all[ids[first]].along > tolerance) first = i;
            nodes.join(ids[first], ids[i]);
        }
    }

    const std::vector<Line>& lines_;
    std::vector<std::vector<size_t>> met_;  // Each line's meetings.
    std::vector<Piece> pieces_;
    BoxIndex index_;
    double widest_ = 0;
    std::atomic<uint64_t> count_ = 0;
    Meetings result_;
};

}  // namespace

Meetings find_meetings(const std::vector<Line>& lines) { return Finder(lines).find(); }

}  // namespace pathground
