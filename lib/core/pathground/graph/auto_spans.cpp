// A line's rough profile is the cheapest path through a lattice of distances and heights, in which each step
// is on the ground, on a bridge or in a tunnel. The later solve keeps only where its spans lie.
#include "pathground/graph/auto_spans.h"

#include <algorithm>

#include "pathground/core/parallel.h"
#include "pathground/graph/links.h"

namespace pathground {
namespace {

/// The solve rounds corners and crests, and needs this much of the limits spare.
constexpr double grade_share = 0.93, depth_share = 0.9;
/// Metres. A shorter span is made this long.
constexpr double shortest_span = 24;
/// Costs, beside 1 for a metre of span or of earthworks at `max_depth`: starting a span, and a metre at
/// `max_grade`.
constexpr float opening_cost = 40, climbing_cost = 0.6F;
/// A step of the path rises by up to this many levels.
constexpr int most_rise = 2;
/// Metres between steps, unless the lattice would then have over this many places.
constexpr double finest_step = 4, most_places = 8e6;

constexpr std::array roles{Role::ground, Role::bridge, Role::tunnel};
constexpr float impossible = std::numeric_limits<float>::infinity();

/// What a path meets at one step.
struct Sounding {
    double ground = unknown, depth = 0;
    double sea = -infinity;
    double pin = unknown;
    bool is_end = false;  // It must be on the ground here.
};

struct Lattice {
    double lowest = 0, step = 0, rise = 0;  // The height of level 0; metres along a step, and up a level.
    int levels = 0;
};

std::vector<Vec2> places_along(const Line& line, const std::vector<double>& along, size_t steps) {
    std::vector<Vec2> places;
    for (size_t i = 0; i <= steps; ++i)
        places.push_back(
            point_along(line, along, along.back() * static_cast<double>(i) / static_cast<double>(steps)).at);
    return places;
}

/// One for each end of each step. `ground` is evenly spaced along the line.
std::vector<Sounding> soundings_of(const Line& line, const std::vector<double>& along,
                                   std::span<const double> ground, size_t steps) {
    std::vector<Sounding> soundings;
    const auto share_of = [&](size_t i) { return static_cast<double>(i) / static_cast<double>(steps); };
    const auto index_at = [](double share, size_t last) {
        return static_cast<size_t>(std::lround(share * static_cast<double>(last)));
    };
    for (size_t i = 0; i <= steps; ++i) {
        const Tier tier = tier_at(*line.road, point_along(line, along, along.back() * share_of(i)).place);
        soundings.push_back({ground[index_at(share_of(i), ground.size() - 1)], depth_share * tier.max_depth,
                             tier.sea_level.value_or(-infinity)});
    }
    for (size_t i = 0; i < line.points.size(); ++i)
        if (known(line.points[i].pin))
            soundings[index_at(along[i] / along.back(), steps)].pin = line.points[i].pin;
    soundings.front().is_end = !line.clipped[0];
    soundings.back().is_end = !line.clipped[1];
    return soundings;
}

/// The road's own grade, or as much as it takes to get from each end or pin to the next. No span helps with
/// that.
double grade_for(const Road& road, const std::vector<Sounding>& soundings, double step) {
    double grade = road.tier.max_grade;
    for (const Tier& tier : road.tiers) grade = std::min(grade, tier.max_grade);
    grade = std::max(grade_share * grade, 1e-3);
    const auto height = [&](size_t i) {
        const Sounding& s = soundings[i];
        return known(s.pin) ? s.pin : s.is_end ? std::max(s.ground, s.sea) : unknown;
    };
    for (size_t i = 0, before = none; i < soundings.size(); ++i) {
        if (!known(height(i))) continue;
        if (before != none)
            grade = std::max(grade, 1.02 * std::abs(height(i) - height(before)) /
                                        (step * static_cast<double>(i - before)));
        before = i;
    }
    return grade;
}

Lattice lattice_for(const Road& road, const std::vector<Sounding>& soundings, double length) {
    Box range;  // In x.
    for (const Sounding& sounding : soundings)
        for (const double height : {std::max(sounding.ground, sounding.sea), sounding.pin})
            if (known(height)) range.add(Vec2{height, 0});
    if (range.empty()) return {};
    const double step = length / static_cast<double>(soundings.size() - 1);
    const double rise = grade_for(road, soundings, step) * step / most_rise;
    return {range.low.x, step, rise, ceil_int((range.high.x - range.low.x) / rise) + 1};
}

/// The cost of a metre at a height.
float cost_at(const Sounding& at, double height, Role role, double tolerance) {
    if (std::abs(height - at.pin) > tolerance || (role != Role::tunnel && height < at.sea - tolerance))
        return impossible;
    const double over = height - at.ground;
    if (!known(over)) return role == Role::ground ? 0 : 1;
    if (role != Role::ground) {
        const bool is_clear = (role == Role::bridge ? over : -over) >= at.depth / 4;
        return is_clear && (!at.is_end || known(at.pin)) ? 1 : impossible;
    }
    const double share = std::abs(over) / (at.depth + tolerance);
    const bool must_rest = at.is_end && !known(at.pin);
    const bool is_allowed =
        must_rest ? std::abs(height - std::max(at.ground, at.sea)) <= tolerance : share <= 1;
    return is_allowed ? static_cast<float>(share * share) : impossible;
}

/// The role at each step of the cheapest path. Empty if there is no path.
std::vector<Role> cheapest_roles(const std::vector<Sounding>& soundings, const Lattice& lattice,
                                 float opening) {
    struct Move {
        int8_t rise;
        uint8_t from_role;
    };
    const size_t states = roles.size() * static_cast<size_t>(lattice.levels);
    const auto state = [](int level, size_t role) {
        return static_cast<size_t>(level) * roles.size() + role;
    };
    std::vector<Move> moves(soundings.size() * states);
    std::vector<float> before(states, 0), now(states);
    for (size_t i = 0; i < soundings.size(); ++i, before.swap(now))
        for (int level = 0; level < lattice.levels; ++level)
            for (size_t role = 0; role < roles.size(); ++role) {
                const float own =
                    cost_at(soundings[i], lattice.lowest + level * lattice.rise, roles[role], lattice.rise);
                float& best = now[state(level, role)] = impossible;
                for (int rise = std::max(-most_rise, level + 1 - lattice.levels);
                     own < impossible && rise <= std::min(most_rise, level); ++rise)
                    for (size_t from = 0; from < roles.size(); ++from) {
                        const float climb =
                            climbing_cost * static_cast<float>(rise * rise) / (most_rise * most_rise);
                        const float cost = before[state(level - rise, from)] +
                                           (own + climb) * static_cast<float>(lattice.step) +
                                           (role != 0 && (from != role || i == 0) ? opening : 0);
                        if (cost >= best) continue;
                        best = cost;
                        moves[i * states + state(level, role)] = {static_cast<int8_t>(rise),
                                                                  static_cast<uint8_t>(from)};
                    }
            }

    auto last = static_cast<size_t>(std::min_element(before.begin(), before.end()) - before.begin());
    if (before[last] == impossible) return {};
    std::vector<Role> path(soundings.size());
    for (size_t i = soundings.size(); i-- > 0;) {
        path[i] = roles[last % roles.size()];
        const Move move = moves[i * states + last];
        last = state(static_cast<int>(last / roles.size()) - move.rise, move.from_role);
    }
    return path;
}

/// Lengthens each span to the shortest that is of use, over the ground on either side.
void lengthen_short_spans(std::vector<Role>& path, double step) {
    const auto least = static_cast<size_t>(ceil_int(shortest_span / step));
    for (size_t first = 0, end = 0; first < path.size(); first = end) {
        while (end < path.size() && path[end] == path[first]) ++end;
        for (size_t turn = 0; turn < 2 * least && path[first] != Role::ground && end - first < least; ++turn)
            if (turn % 2 == 0 && first > 2 && path[first - 1] == Role::ground) {
                path[first - 1] = path[first];
                --first;
            } else if (turn % 2 == 1 && end + 2 < path.size() && path[end] == Role::ground) {
                path[end++] = path[first];
            }
    }
}

std::vector<Line> split_into_spans(const Line& line, std::span<const double> ground) {
    const std::vector<double> along = distances_along(line.points);
    std::vector<Sounding> soundings;
    Lattice lattice;
    for (size_t steps = ground.size() - 1;
         soundings.empty() ||
         (steps > 0 && static_cast<double>(soundings.size()) * lattice.levels > most_places);
         steps /= 2) {
        soundings = soundings_of(line, along, ground, steps);
        lattice = lattice_for(*line.road, soundings, along.back());
    }
    // A span is taken only where there is no way without one.
    if (lattice.levels == 0 || static_cast<double>(soundings.size()) * lattice.levels > most_places ||
        !cheapest_roles(soundings, lattice, impossible).empty())
        return {line};
    std::vector<Role> path = cheapest_roles(soundings, lattice, opening_cost);
    if (path.empty()) return {line};
    lengthen_short_spans(path, lattice.step);

    std::vector<Line> parts;
    const auto border = [&](size_t i) {
        return std::clamp((static_cast<double>(i) - 0.5) * lattice.step, 0.0, along.back());
    };
    for (size_t first = 0, end = 0; first < path.size(); first = end) {
        while (end < path.size() && path[end] == path[first]) ++end;
        parts.push_back({{line.road, path[first]},
                         stretch(line, along, border(first), border(end)),
                         {first == 0 && line.clipped[0], end == path.size() && line.clipped[1]}});
    }
    return parts;
}

}  // namespace

std::vector<Line> with_auto_spans(std::vector<Line> lines, const Site& site) {
    std::vector<Vec2> places;
    std::vector<size_t> starts{0};
    for (const Line& line : lines) {
        const Tier& tier = line.road->tier;
        if (tier.auto_spans && !tier.river && !line.authored && line.role == Role::ground) {
            const std::vector<double> along = distances_along(line.points);
            if (along.back() > shortest_span)
                for (const Vec2 p :
                     places_along(line, along, static_cast<size_t>(ceil_int(along.back() / finest_step))))
                    places.push_back(p);
        }
        starts.push_back(places.size());
    }
    if (places.empty()) return lines;
    const std::vector<double> ground = site.sample(places);
    return parallel_concat(lines.size(), [&](size_t id) -> std::vector<Line> {
        if (starts[id] == starts[id + 1]) return {std::move(lines[id])};
        return split_into_spans(lines[id],
                                std::span(ground).subspan(starts[id], starts[id + 1] - starts[id]));
    });
}

}  // namespace pathground
