#include "pathground/profile/terms.h"

#include <map>

#include "pathground/alignment/locate.h"
#include "pathground/core/parallel.h"
#include "pathground/design/contacts.h"
#include "pathground/design/overpasses.h"

namespace pathground {
namespace {

/// Where terms go: one batch of a cost.
struct Terms {
    Cost& cost;
    const Values& start;
    size_t batch;

    void add(const Term& term) const { cost.add(batch, term, term.of(start)); }
};

/// What each demand costs when it is missed by one unit, beside 1 for a metre of road lying a metre off the
/// ground. Limits are springs, just stiff enough to hold against what the tier's earthworks can pull: stiffer
/// ones take the solver longer. Headroom gives way first, then the grade, and last the depth.
namespace stiffness {
constexpr double gap = 1e-3;  // Following the guide across no data.
constexpr double span = 1e-7;
constexpr double stay = 1e-6;  // For any unknown that nothing else decides.
constexpr double hold = 1e18;  // Far past any other.
/// Scales the targets of a road that is the parent at no junction, so that it bends to meet its parents, and
/// not they to meet it.
constexpr double arm = 0.1;

double depth_per_grade(const Tier& tier) {
    return std::clamp(tier.max_depth / std::max(tier.max_grade, 1e-3), 3.0, 1000.0);
}
double grade(const Tier& tier) { return 1000 * std::pow(depth_per_grade(tier), 2); }
double depth(const Tier& tier) { return grade(tier) * 100 / depth_per_grade(tier); }
double headroom(const Tier& tier) { return std::max(grade(tier) / 100, 3e3); }
double landing(const Tier& tier) { return depth(tier); }
double node(const Tier& tier) { return 100 * depth(tier); }
}  // namespace stiffness

/// Limits are aimed just inside, so that a spring's small stretch stays within them.
constexpr double grade_margin = 0.993, depth_margin = 0.99, headroom_margin = 0.05;

/// The least radius of a crest or a sag is this many times the tier's smoothing radius, so a road that is
/// meant to be smoother also keeps rounder crests.
constexpr double crest_radii = 16;
/// Metres. No tier needs more: at 100 km/h a car gains or loses only 5% of its weight on such a curve.
constexpr double widest_crest_radius = 1500;

Term equal_to(const Sum& sum, double value, double firmness) { return {sum, value, value, firmness}; }

/// How far from the ground each station may lie. A road that joins a deeper or higher one needs room to
/// get there.
std::vector<double> allowed_depths(const Problem& problem, const Alignment& alignment) {
    const std::vector<Station>& stations = alignment.stations;
    std::vector<double> needed(stations.size());
    for (const Contact& contact : alignment.contacts) {
        const Station& station = stations[contact.station];
        if (!contact.to_platform() && !problem.is_finished(contact.parent)) continue;
        needed[contact.station] =
            std::max(needed[contact.station],
                     std::abs(parent_height(problem.layout, contact, station.at) - station.guide) + 0.1);
    }
    // The need fades with distance, as the road returns to the ground at half its steepest grade.
    const auto carry = [&](size_t from, size_t to) {
        const double run = std::abs(stations[to].along - stations[from].along);
        needed[to] = std::max(needed[to], needed[from] - 0.5 * stations[to].tier().max_grade * run);
    };
    for (size_t i = 0; i < alignment.last(); ++i) carry(i, i + 1);
    for (size_t i = alignment.last(); i > 0; --i) carry(i, i - 1);
    for (size_t i = 0; i < stations.size(); ++i)
        needed[i] = std::max(needed[i], stations[i].tier().max_depth);
    return needed;
}

void follow_ground(const Problem& problem, const Alignment& alignment, const Curve& curve, double weight,
                   const Terms& terms) {
    const std::vector<Station>& stations = alignment.stations;
    const std::vector<double> depths = allowed_depths(problem, alignment);
    const Rounder rounder(problem.site.storage);
    size_t interval = 0;
    double last_bound = -infinity;
    for (size_t i = 0; i < stations.size(); ++i) {
        const Station& station = stations[i];
        const double share =
            (stations[std::min(i + 1, alignment.last())].along - stations[i == 0 ? 0 : i - 1].along) / 2;
        if (share <= 0) continue;
        for (; interval + 1 < curve.intervals() && curve.knots[interval + 1] <= station.along + 1e-6;
             ++interval)
            last_bound = -infinity;
        const Sum height = curve.height(station.along, interval);
        const bool at_grade = is_at_grade(alignment, i), on_ground = at_grade && known(station.ground);
        const double pull = !at_grade || curve.is_linear ? stiffness::span : on_ground ? 1 : stiffness::gap;
        terms.add(equal_to(height, station.guide, weight * pull * share));

        // The curve cannot bend between bounds that are much closer than its knots.
        const bool is_due =
            station.along - last_bound >= 0.2 * (curve.knots[interval + 1] - curve.knots[interval]) ||
            i == alignment.last();
        if ((!is_due && !curve.is_linear) || (station.road->role == Role::tunnel && !at_grade)) continue;
        last_bound = station.along;
        const double bank_drop = station.half_width * std::abs(station.tilt);
        const double depth =
            on_ground && !curve.is_linear ? std::max(depths[i] * depth_margin, 1e-3) : infinity;
        const double low = std::max(station.guide - depth, rounder.floor() + lift(problem.site) + bank_drop);
        const double high =
            std::min(station.guide + depth, at_grade ? rounder.ceiling() + lift(problem.site) : infinity);
        terms.add({height, low, std::max(high, low + 1e-3), stiffness::depth(station.tier())});
    }
}

/// For each station on a span, that span's length. Else 0.
std::vector<double> span_lengths(const Alignment& alignment) {
    std::vector<double> lengths(alignment.stations.size());
    for (size_t first = 0, end = 0; first < alignment.last(); first = std::max(end, first + 1)) {
        for (end = first; end < alignment.last() && alignment.stations[end].road->role != Role::ground;)
            ++end;
        for (size_t i = first; i < end; ++i)
            lengths[i] = alignment.stations[end].along - alignment.stations[first].along;
    }
    return lengths;
}

void shape_curve(const Alignment& alignment, const Curve& curve, double weight, const Terms& terms) {
    const std::vector<double> spans = span_lengths(alignment);
    size_t station = 0;
    for (size_t i = 0; i < curve.intervals(); ++i) {
        const double start = curve.knots[i], end = curve.knots[i + 1], run = end - start;
        while (station + 1 < alignment.last() && alignment.stations[station + 1].along <= start + run / 2)
            ++station;
        const Tier& tier = alignment.stations[station].tier();
        const double grade = std::max(tier.max_grade * grade_margin, 1e-6);
        terms.add({curve.grade(start, i), -grade, grade, stiffness::grade(tier) * run});
        if (curve.is_linear) continue;
        if (i + 1 == curve.intervals())
            terms.add({curve.grade(end, i), -grade, grade, stiffness::grade(tier) * run});
        // A span is a stiff beam, or it would sag into the valley that its approaches dip toward.
        const double radius = smoothing_radius(tier), beam = std::min(spans[station], 20 * run);
        terms.add(equal_to(curve.bend(i), 0, weight * run * std::pow(std::max(radius, beam), 4)));
        // Where the grade gives way, the smoothing is overruled too; this keeps crests and sags round.
        const double tightest = 1 / std::min(crest_radii * radius, widest_crest_radius);
        terms.add({curve.bend(i), -tightest, tightest,
                   stiffness::grade(tier) * run * std::pow(std::min(radius, 100.0) / 2, 2)});
    }
}

/// A loop ends at the grade that it starts with.
void close_loop(const Alignment& alignment, const Curve& curve, const Terms& terms) {
    if (alignment.closed && !curve.is_linear)
        terms.add({curve.grade(0, 0), 0, 0, stiffness::grade(alignment.stations[0].tier()) * 100,
                   curve.grade(infinity, curve.intervals() - 1)});
}

/// A road comes down to the ground where it ends, and a straight one also at each junction where it is the
/// parent.
void pin_to_ground(const Problem& problem, size_t id, const Curve& curve, double weight, const Terms& terms) {
    const Alignment& alignment = problem.layout.alignments[id];
    std::map<size_t, bool> pinned;
    if (!alignment.closed)
        pinned = {{0, !alignment.clipped[0] || curve.is_linear},
                  {alignment.last(), !alignment.clipped[1] || curve.is_linear}};
    for (const Visit& visit : alignment.visits) {
        const std::vector<Passage>& passages = problem.layout.nodes[visit.node].passages;
        const bool is_parent = passages[0].alignment == id && passages[0].station == visit.station;
        const bool is_alone = std::none_of(passages.begin() + 1, passages.end(), [&](const Passage& p) {
            return problem.curve_of(p.alignment) != nullptr;
        });
        const bool is_end = visit.station == 0 || visit.station == alignment.last();
        pinned[visit.station] =
            is_parent &&
            (curve.is_linear ? is_at_grade(alignment, visit.station) || is_alone : is_end && is_alone);
    }
    for (const auto& [i, is_pinned] : pinned) {
        const Station& station = alignment.stations[i];
        // An approach can rise to a span, but a span's free end has only the ground to rest on.
        const bool is_free_span = !is_at_grade(alignment, i) &&
                                  std::none_of(alignment.visits.begin(), alignment.visits.end(),
                                               [end = i](const Visit& v) { return v.station == end; });
        const double firmness = is_free_span
                                    ? stiffness::node(station.tier())
                                    : weight * 100 * std::min(smoothing_radius(station.tier()), 100.0);
        if (is_pinned) terms.add(equal_to(curve.height(station.along), station.guide, firmness));
    }
}

void add_contact(const Problem& problem, const Station& station, const Curve& curve, const Contact& contact,
                 double firmness, const Terms& terms) {
    const Sum height = curve.height(station.along);
    if (contact.to_platform() || problem.is_finished(contact.parent)) {
        terms.add(equal_to(height, parent_height(problem.layout, contact, station.at), firmness));
    } else if (const Curve* parent_curve = problem.curve_of(contact.parent)) {
        const Alignment& parent = problem.layout.alignments[contact.parent];
        const Place place = locate(parent, contact.parent_station, station.at);
        const double rise = place.across * value_at(parent, place, &Station::tilt);
        terms.add({height, rise, rise, firmness,
                   parent_curve->height(value_at(parent, place, &Station::along) + place.overshoot)});
    }
}

/// A curve cannot match its parent at every station without flattening both, so it is made to at nodes, at
/// each end of a stretch in contact, and every few knots between. Twisting the surface does the rest.
void meet_parents(const Problem& problem, const Alignment& alignment, const Curve& curve,
                  const Terms& terms) {
    const std::vector<Contact>& contacts = alignment.contacts;
    double last_along = -infinity;
    for (size_t first = 0, end = 0; first < contacts.size(); first = end) {
        const size_t i = contacts[first].station;
        while (end < contacts.size() && contacts[end].station == i) ++end;
        const Station& station = alignment.stations[i];
        const size_t interval = curve.interval_at(station.along);
        const bool is_outer = first == 0 || end == contacts.size() || contacts[first - 1].station + 1 < i ||
                              contacts[end].station > i + 1;
        const bool is_due =
            station.along - last_along > 1.9 * (curve.knots[interval + 1] - curve.knots[interval]);
        const bool can_land = !curve.is_linear || contacts[first].to_platform();
        if (!contacts[first].at_node && (!can_land || (!is_outer && !is_due))) continue;
        last_along = station.along;
        add_contact(problem, station, curve, contacts[first],
                    (contacts[first].at_node ? stiffness::node : stiffness::landing)(station.tier()), terms);
    }
}

/// One of the two roads at an overpass, at one place.
struct Party {
    std::optional<Sum> unknown_height;  // If it is being solved.
    double height = unknown;            // What the other may count on, if anything.
    bool is_span = false;
};

Party party_at(const Problem& problem, size_t id, double along, double crossing) {
    const Alignment& alignment = problem.layout.alignments[id];
    const Place place = place_along(alignment, along);
    Party party{.is_span = station_before(alignment, crossing).road->role != Role::ground};
    if (const Curve* curve = problem.curve_of(id))
        party.unknown_height = curve->height(value_at(alignment, place, &Station::along));
    if (problem.is_finished(id) || !party.is_span)
        party.height = value_at(alignment, place, &Station::height);
    if (!known(party.height) && !party.is_span) party.height = value_at(alignment, place, &Station::guide);
    return party;
}

/// A span climbs or dives to clear a road on the ground, and never pushes that off the ground. Such a road
/// only keeps from rising or sinking into the room that a finished span has left it.
void clear_overpass(const Problem& problem, const Overpass& pass, const Terms& terms) {
    const Clearway way = clearway(problem.layout, pass);
    const double rise = way.rise + headroom_margin, firmness = stiffness::headroom(way.span->tier());
    for (const auto& [upper_along, lower_along] : way.places) {
        const Party upper = party_at(problem, pass.upper, upper_along, pass.upper_along);
        const Party lower = party_at(problem, pass.lower, lower_along, pass.lower_along);
        if (upper.unknown_height && lower.unknown_height && upper.is_span && lower.is_span)
            terms.add({*upper.unknown_height, rise, infinity, firmness, *lower.unknown_height});
        if (upper.unknown_height && known(lower.height))
            terms.add({*upper.unknown_height,
                       upper.is_span ? lower.height + rise : std::min(lower.height + rise, upper.height),
                       infinity, firmness});
        if (lower.unknown_height && known(upper.height))
            terms.add({*lower.unknown_height, -infinity,
                       lower.is_span ? upper.height - rise : std::max(upper.height - rise, lower.height),
                       firmness});
    }
}

}  // namespace

const Curve* Problem::curve_of(size_t alignment) const {
    const auto found = std::partition_point(
        members.begin(), members.end(), [&](const Member& member) { return member.alignment < alignment; });
    return found != members.end() && found->alignment == alignment ? &found->curve : nullptr;
}

Cost cost_of(const Problem& problem, const Values& start) {
    const size_t count = problem.members.size();
    Cost cost(start.size(), count + 1);
    parallel_for(count, [&](size_t i) {
        const size_t id = problem.members[i].alignment;
        const Alignment& alignment = problem.layout.alignments[id];
        const Curve& curve = problem.members[i].curve;
        const bool is_held = problem.members[i].is_held;
        for (uint32_t k = curve.first; k < curve.first + curve.unknowns(); ++k)
            cost.targets.hessian.add(k, k, is_held ? stiffness::hold : stiffness::stay);
        if (is_held) return;
        const bool is_parent = std::any_of(
            alignment.visits.begin(), alignment.visits.end(),
            [&](const Visit& visit) { return problem.layout.nodes[visit.node].passages[0].alignment == id; });
        const double weight = is_parent ? 1 : stiffness::arm;
        const Terms own{cost, start, i};
        cost.limits[i].reserve(alignment.stations.size() + 2 * curve.knots.size());
        follow_ground(problem, alignment, curve, weight, own);
        shape_curve(alignment, curve, weight, own);
        pin_to_ground(problem, id, curve, weight, own);
    });

    const Terms shared{cost, start, count};
    for (const Problem::Member& member : problem.members) {
        close_loop(problem.layout.alignments[member.alignment], member.curve, shared);
        meet_parents(problem, problem.layout.alignments[member.alignment], member.curve, shared);
    }
    for (const Overpass* pass : problem.overpasses) clear_overpass(problem, *pass, shared);
    return cost;
}

}  // namespace pathground
