#include "pathground/alignment/direction.h"
#include "pathground/profile/guide.h"
#include "pathground/profile/objective.h"

namespace pathground {
namespace {

/// Limits are aimed just inside, so that a spring's small stretch stays within them.
constexpr double grade_margin = 0.993, depth_margin = 0.99;

/// A road climbs overall if its guide does so at this grade, over this many smoothing radii to each side.
constexpr double least_climb = 0.015, trend_radii = 12, longest_trend = 400;

/// A junction may tilt a road by this many times its `max_grade`, and never past the second figure.
constexpr double tilt_grades = 1.5, steepest_tilt = 0.5;
/// The steepest that an edge climbs beside the centre line, to twist.
constexpr double edge_grade = 0.025;

/// Metres from a portal within which a tunnel needs no cover, and the ground that it wants over its roof.
constexpr double portal_length = 20, roof = 1;

/// A road's own part of a problem.
struct Own {
    const Givens& givens;
    const Member& member;
    const Alignment& alignment;
    const LongSection& section;
    const Terms& terms;
    Rounder rounder;
};

/// A wide, fast road keeps its line, and those that it meets bend to it.
double weight_of(const Own& own, const Station& station) {
    return std::clamp(station.half_width / 3.5 * station.tier().speed / 50, 0.1, 4.0) *
           (own.member.is_guest ? stiffness::guest : 1);
}

/// How far from its guide each station must be free to go, to reach its pins, and the finished surfaces that
/// it meets.
std::vector<double> room_for_seniors(const Own& own) {
    const Layout& layout = own.givens.layout;
    std::vector<double> needs(own.alignment.stations.size());
    const auto reach = [&](size_t i, double height) {
        needs[i] = std::max(needs[i], std::abs(height - own.section.guide[i]) + 0.5);
    };
    for (const Overlap* overlap : own.member.overlaps) {
        const Profile& senior = own.givens.finished[overlap->other];
        if (is_overpass(*overlap) || senior.empty()) continue;
        for (const Touch touch : overlap->touches)
            if (!is_terraced(layout, own.givens.survey, *overlap, touch))
                reach(touch.own, senior.height[touch.other]);
    }
    for (const Landing* landing : own.member.landings)
        for (size_t i = landing->stations.first; i <= landing->stations.last; ++i)
            reach(i,
                  platform_height(layout.platforms[landing->platform],
                                  own.givens.survey.levels[landing->platform], own.alignment.stations[i].at));
    for (const auto& [i, height] : own.alignment.pins)
        if (std::abs(height - own.section.guide[i]) > own.alignment.stations[i].tier().max_depth)
            reach(i, height);
    spread_along(own.alignment, needs);
    return needs;
}

/// For each station in a tunnel, the metres to the nearer portal.
std::vector<double> depths_into_tunnel(const Own& own) {
    const std::vector<Station>& stations = own.alignment.stations;
    std::vector<double> depths(stations.size());
    for (size_t i = 0; i < stations.size(); ++i) {
        const bool is_portal = own.alignment.is_end(i) && !own.alignment.clipped[i == 0 ? 0 : 1];
        if (stations[i].role == Role::tunnel && !is_at_grade(own.alignment, i) && !is_portal)
            depths[i] = infinity;
    }
    sweep_both_ways(stations.size(), [&](size_t from, size_t to) {
        depths[to] = std::min(depths[to], depths[from] + std::abs(stations[to].along - stations[from].along));
    });
    return depths;
}

void keep_under_cover(const Own& own, size_t i, const Sum& height, double from_portal) {
    const Tier& tier = own.alignment.stations[i].tier();
    const double cover = std::min(tier.headroom + roof, (from_portal - portal_length) * tier.max_grade / 2);
    if (cover > 0 && known(own.section.ground[i]))
        own.terms.limit(height, -infinity, own.section.ground[i] - cover, stiffness::cover);
}

void keep_within_depth(const Own& own, size_t i, const Sum& height, double room) {
    const Station& station = own.alignment.stations[i];
    const Leeway& leeway = own.givens.leeways[own.member.alignment];
    const bool at_grade = is_at_grade(own.alignment, i);
    const bool is_limited = at_grade && own.section.follows_ground(i) && !own.member.height.is_linear;
    const double depth =
        is_limited ? std::max({station.tier().max_depth * depth_margin, room, 1e-3}) : infinity;
    const auto with_slack = [&](double need) { return std::max(depth, need > 0 ? need + 1 : 0); };

    const Rounder& rounder = own.rounder;
    constexpr double dip = 0.25;  // Of the dry height, that smoothing may take.
    const double floor = std::max(rounder.floor() + lift(own.givens.site), dry_height(station.tier()) - dip) +
                         station.half_width * std::abs(station.bank);
    const double ceiling = at_grade ? rounder.ceiling() + lift(own.givens.site) : infinity;
    const double low = std::max(own.section.guide[i] - with_slack(leeway.below(i)), floor);
    const double high = std::min(own.section.guide[i] + with_slack(leeway.above(i)), ceiling);
    own.terms.limit(height, low, std::max(high, low + 1e-3),
                    std::max(stiffness::depth, 5 * stiffness::grade(station.tier())));
}

void follow_ground(const Own& own) {
    const std::vector<Station>& stations = own.alignment.stations;
    const Curve& curve = own.member.height;
    const std::vector<double> room = room_for_seniors(own), into_tunnel = depths_into_tunnel(own);
    size_t interval = 0;
    double last_bound = -infinity;
    for (size_t i = 0; i < stations.size(); ++i) {
        const Station& station = stations[i];
        const double share =
            (stations[std::min(i + 1, own.alignment.last())].along - stations[i == 0 ? 0 : i - 1].along) / 2;
        if (share <= 0) continue;
        for (; interval + 1 < curve.intervals() && curve.knots[interval + 1] <= station.along + 1e-6;
             ++interval)
            last_bound = -infinity;
        const Sum height = curve.height(station.along, interval);
        const bool at_grade = is_at_grade(own.alignment, i);
        const double pull = !at_grade || curve.is_linear   ? stiffness::span
                            : known(own.section.ground[i]) ? 1
                                                           : stiffness::gap;
        own.terms.target(height, own.section.guide[i], weight_of(own, station) * pull * share);

        // The curve cannot bend between bounds that are much closer than its knots, but the ground can.
        const double least_gap = std::min(0.45 * curve.length_of(interval), 7.0);
        const std::vector<double>& guide = own.section.guide;
        const bool is_crease = i == 0 || i == own.alignment.last() ||
                               std::abs(guide[i - 1] - 2 * guide[i] + guide[i + 1]) > 0.15;
        if (own.member.is_guest || (station.along - last_bound < least_gap && !is_crease)) continue;
        last_bound = station.along;
        if (station.role == Role::tunnel && !at_grade)
            keep_under_cover(own, i, height, into_tunnel[i]);
        else
            keep_within_depth(own, i, height, room[i]);
    }
}

/// For each station on a span, that span's length. Else 0.
std::vector<double> span_lengths(const Alignment& alignment) {
    std::vector<double> lengths(alignment.stations.size());
    for (size_t first = 0, end = 0; first < alignment.last(); first = std::max(end, first + 1)) {
        for (end = first; end < alignment.last() && alignment.stations[end].role != Role::ground;) ++end;
        for (size_t i = first; i < end; ++i)
            lengths[i] = alignment.stations[end].along - alignment.stations[first].along;
    }
    return lengths;
}

/// The steepest that the centre may be around a place. On a bend the inside lane is shorter, and so steeper.
double steepest_between(const Alignment& alignment, double from, double to) {
    const size_t first = place_along(alignment, from).station, last = place_along(alignment, to).station;
    double steepest = infinity;
    for (size_t i = first; i <= last; ++i) {
        const Station &station = alignment.stations[i], &behind = alignment.stations[i == 0 ? 0 : i - 1],
                      &ahead = alignment.stations[std::min(i + 2, alignment.last())];
        const double curvature =
            distance(behind.tangent, ahead.tangent) / std::max(ahead.along - behind.along, 1.0);
        steepest = std::min(steepest,
                            station.tier().max_grade * std::max(0.5, 1 - curvature * station.half_width / 2));
    }
    return std::max(steepest * grade_margin, 1e-6);
}

/// 1 where the road climbs overall, -1 where it falls, and else 0.
int trend_at(const Own& own, double along, const Tier& tier) {
    const double reach = std::min(trend_radii * smoothing_radius(tier), longest_trend);
    const auto guide = [&](double offset) {
        return value_at(own.section.guide, place_along(own.alignment, along + offset));
    };
    // Over a summit, or on rolling ground, the answer would depend on how far one looks.
    const auto climb = [&](double share) {
        return (guide(share * reach) - guide(-share * reach)) / (2 * share * reach);
    };
    const auto [least, most] = std::minmax({climb(0.6), climb(0.8), climb(1)});
    return least > least_climb ? 1 : most < -least_climb ? -1 : 0;
}

void limit_grades(const Own& own) {
    const Curve& curve = own.member.height;
    const Leeway& leeway = own.givens.leeways[own.member.alignment];
    for (size_t knot = 0; knot < curve.knots.size() - (curve.is_linear ? 1 : 0); ++knot) {
        const double along = curve.knots[knot];
        const double from = curve.is_linear ? along : curve.place_of(knot), to = curve.place_of(knot + 1);
        const Sum grade = curve.grade(along, std::min(knot, curve.intervals() - 1));
        const size_t station = place_along(own.alignment, along).station;
        const Tier& tier = own.alignment.stations[station].tier();
        const double steepest = steepest_between(own.alignment, from, to);
        own.terms.limit(grade, -steepest, steepest, stiffness::grade(tier) * (to - from));

        const bool is_free = !curve.is_linear && tier.smoothing > 0.1 &&
                             own.section.follows_ground(station) &&
                             leeway.above(station) + leeway.below(station) == 0;
        if (const int trend = is_free ? trend_at(own, along, tier) : 0; trend != 0)
            own.terms.limit(grade.times(trend), 0, infinity, stiffness::dive * (to - from));
    }
}

void smooth_curve(const Own& own) {
    const Curve& curve = own.member.height;
    const std::vector<double> spans = span_lengths(own.alignment);
    for (size_t i = 0; i < curve.intervals() && !curve.is_linear; ++i) {
        const double run = curve.length_of(i);
        const size_t at = place_along(own.alignment, curve.knots[i] + run / 2).station;
        const Station& station = own.alignment.stations[at];
        // A span is a stiff beam, or it would sag into the valley that its approaches dip toward.
        const double radius = smoothing_radius(station.tier()), beam = std::min(spans[at], 20 * run);
        own.terms.target(curve.bend(i), 0,
                         weight_of(own, station) * run * std::pow(std::max(radius, beam), 4));
        const double crest = crest_radius(station.tier());
        if (crest > 0) own.terms.limit(curve.bend(i), -1 / crest, 1 / crest, stiffness::bend * run);
    }
}

/// A road is level across, or keeps its bank, unless a junction pulls at it.
void resist_twisting(const Own& own, const Curve& twist) {
    for (size_t i = 0; i < twist.intervals(); ++i) {
        const double start = twist.knots[i], run = twist.knots[i + 1] - start;
        const Station& station = own.alignment.stations[place_along(own.alignment, start + run / 2).station];
        const double firmness = stiffness::tilt * weight_of(own, station) * run / (twist_base * twist_base);
        own.terms.target(twist.height(start + run / 2, i), 0, firmness);
        own.terms.target(twist.bend(i), 0, firmness * std::pow(3 * station.half_width, 4));
        const double most = twist_base * std::min(tilt_grades * station.tier().max_grade, steepest_tilt);
        const double fastest = twist_base * edge_grade / station.half_width;
        own.terms.limit(twist.height(start + run / 2, i), -most, most, stiffness::depth);
        own.terms.limit(twist.grade(start, i), -fastest, fastest, stiffness::twist / twist_base);
        if (i + 1 == twist.intervals())
            own.terms.limit(twist.grade(start + run, i), -fastest, fastest, stiffness::twist / twist_base);
    }
    for (const double end : {twist.knots.front(), twist.knots.back()}) {
        if (end <= 0 || end >= own.alignment.stations.back().along) continue;
        own.terms.target(twist.height(end), 0, stiffness::weld);
        own.terms.target(twist.grade(end, twist.interval_at(end)), 0, stiffness::weld);
    }
}

/// A pin on a surface that cannot move gives way to it, since the two could only make a step.
void pass_through_pins(const Own& own) {
    for (const HeightPin& pin : own.alignment.pins) {
        const auto lies_on = [&](const Overlap* weld) {
            return weld->relation == Relation::weld && !own.givens.finished[weld->other].empty() &&
                   own_range(*weld).contains(pin.station);
        };
        if (std::none_of(own.member.overlaps.begin(), own.member.overlaps.end(), lies_on))
            own.terms.target(own.member.height.height(own.alignment.stations[pin.station].along), pin.height,
                             stiffness::rest);
    }
}

bool has_pin_at(const Alignment& alignment, size_t station) {
    const auto pin = std::partition_point(alignment.pins.begin(), alignment.pins.end(),
                                          [&](HeightPin p) { return p.station < station; });
    return pin != alignment.pins.end() && pin->station == station;
}

/// A road comes down to the ground where it ends, and a straight one also at each junction that it leads.
void rest_on_ground(const Own& own, const Problem& problem) {
    const Curve& curve = own.member.height;
    std::vector<size_t> stations{0, own.alignment.last()};
    for (const Visit& visit : own.alignment.visits)
        if (curve.is_linear && !own.alignment.is_end(visit.station)) stations.push_back(visit.station);
    for (const size_t i : stations) {
        if (has_pin_at(own.alignment, i)) continue;
        const std::span<const Visit> visits = visits_in(own.alignment, {i, i});
        const bool at_grade = is_at_grade(own.alignment, i);
        const bool is_clipped = own.alignment.clipped[i == 0 ? 0 : 1];
        bool is_pinned = (curve.is_linear && (!own.alignment.closed || own.alignment.visits.empty())) ||
                         (own.alignment.is_end(i) && !(is_clipped && at_grade));
        if (!visits.empty()) {
            const std::vector<Passage>& passages = own.givens.layout.nodes[visits[0].node].passages;
            const bool is_alone = std::none_of(passages.begin() + 1, passages.end(), [&](Passage p) {
                const Member* other = problem.member_for(p.alignment);
                return other != nullptr && !other->is_guest;
            });
            is_pinned = passages[0].alignment == own.member.alignment && passages[0].station == i &&
                        (is_alone || (curve.is_linear && at_grade));
        }
        const Station& station = own.alignment.stations[i];
        // An approach can rise to a span, but a span's free end has only the ground to rest on.
        const std::vector<StationRange>& shared = own.givens.layout.shared[own.member.alignment];
        const bool is_free =
            !is_clipped && (shared.empty() || i < shared.front().first || i > shared.back().last);
        const double firmness = !at_grade && is_free ? stiffness::rest
                                                     : weight_of(own, station) * 100 *
                                                           std::min(smoothing_radius(station.tier()), 100.0);
        if (is_pinned || !at_grade)
            own.terms.target(curve.height(station.along), own.section.guide[i],
                             is_pinned ? firmness : stiffness::tether);
    }
}

}  // namespace

void add_own_terms(const Givens& givens, const Problem& problem, const Member& member, const Terms& terms) {
    const Own own{givens,
                  member,
                  givens.layout.alignments[member.alignment],
                  givens.survey.sections[member.alignment],
                  terms,
                  Rounder(givens.site.storage)};
    follow_ground(own);
    if (!member.is_guest) limit_grades(own);
    smooth_curve(own);
    for (const Curve& twist : member.twists) resist_twisting(own, twist);
    rest_on_ground(own, problem);
    pass_through_pins(own);
}

}  // namespace pathground
