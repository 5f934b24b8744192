#include "pathground/profile/objective.h"

namespace pathground {
namespace {

constexpr double headroom_margin = 0.08;
/// Metres that a road may be pressed below the ground, where a bridge of its own rank cannot rise enough.
constexpr double deepest_underpass = 2.5;
/// The height of a surface at a point: so much is known, and the rest is being solved.
struct Level {
    double given = 0;
    Sum height, twist;
    bool is_solved = false;
};

struct Shared {
    const Givens& givens;
    const Problem& problem;
    const Terms& terms;

    const Alignment& alignment(size_t id) const { return givens.layout.alignments[id]; }
    const Station& station(size_t id, const Place& place) const {
        return alignment(id).stations[place.station];
    }

    /// A road of a later rank is taken to follow its guide, as far as the roads that it passes let it.
    Level level(size_t id, const Place& place) const {
        if (!givens.finished[id].empty()) return {surface_height(alignment(id), givens.finished[id], place)};
        const double bank = place.across * value_at(alignment(id), place, &Station::bank);
        if (const Member* member = problem.member_for(id)) {
            const double along = value_at(alignment(id), place, &Station::along);
            return {bank, member->height.height(along + place.overshoot),
                    twist_at(*member, along, place.across), true};
        }
        const Leeway& leeway = givens.leeways[id];
        return {bank + value_at(givens.survey.sections[id].guide, place) + leeway.above(place.station) -
                leeway.below(place.station)};
    }

    void weld(const Level& own, const Level& senior) const {
        make_equal(own, senior, senior.is_solved ? stiffness::weld : stiffness::rest);
    }

    void make_equal(const Level& a, const Level& b, double firmness) const {
        const std::array sums{a.height, a.twist, b.height.times(-1), b.twist.times(-1)};
        double apart = a.given - b.given;
        for (const Sum& sum : sums) apart += sum.of(terms.start);
        terms.cost.targets.add(sums, firmness, apart);
    }
};

/// A station follows this many seniors at most. Those are joined to the rest, so fifty arms at a node cost no
/// more than three.
constexpr uint8_t most_followed = 3;

/// Two curves with different knots cannot agree all along without both going flat. So they are welded at the
/// ends of their overlap, and every two knots between.
std::vector<size_t> stations_to_weld(const Shared& shared, const Member& member, const Overlap& weld) {
    const std::vector<Station>& stations = shared.alignment(weld.own).stations;
    const StationRange range = own_range(weld);
    const Member* senior = shared.problem.member_for(weld.other);
    std::vector<size_t> chosen{range.first};
    for (size_t i = range.first + 1; i < range.last; ++i) {
        const double along = stations[i].along, own_spacing = member.height.spacing_at(along);
        const double beside =
            shared.alignment(weld.other).stations[weld.touches[i - range.first].other].along;
        const double gap = senior == nullptr ? own_spacing / 3
                                             : 1.5 * std::min(own_spacing, senior->height.spacing_at(beside));
        if (along - stations[chosen.back()].along >= gap && stations[range.last].along - along >= gap / 2)
            chosen.push_back(i);
    }
    chosen.push_back(range.last);
    return chosen;
}

void add_weld(const Shared& shared, const Member& member, const Overlap& weld,
              const std::vector<uint8_t>& followed) {
    const double margin = station_spacing(shared.givens.site.grid) + 0.1;
    for (const size_t i : stations_to_weld(shared, member, weld)) {
        if (followed[i] == most_followed) continue;
        for (const auto& [own, other] : contacts_at(shared.givens.layout.alignments, weld, i, margin))
            shared.weld(shared.level(weld.own, own), shared.level(weld.other, other));
    }
}

void add_tie(const Shared& shared, const Member& member, const Overlap& tie,
             const std::vector<uint8_t>& followed) {
    const Alignment &own = shared.alignment(tie.own), &other = shared.alignment(tie.other);
    double last_along = -infinity;
    for (const Touch touch : tie.touches) {
        const Station& station = own.stations[touch.own];
        const double run = member.height.spacing_at(station.along) / 2;
        if (station.along - last_along < run || followed[touch.own] == most_followed) continue;
        // The middle of the gap, on each road.
        const Place beside = locate(other, touch.other, station.at);
        const double half_width = value_at(other, beside, &Station::half_width);
        const double gap = std::abs(beside.across) - half_width - station.half_width;
        const Vec2 toward = left_of(other.stations[beside.station].tangent) * (beside.across > 0 ? -1 : 1);
        const Place ours =
            place_of(own, touch.own, cross(station.tangent, toward) * (station.half_width + gap / 2));
        const Place theirs{beside.station, beside.t, 0, std::copysign(half_width + gap / 2, beside.across)};
        if (beside.overshoot != 0 || is_terraced(shared.givens.layout, shared.givens.survey, tie, touch))
            continue;
        last_along = station.along;
        shared.make_equal(shared.level(tie.own, ours), shared.level(tie.other, theirs), stiffness::tie * run);
    }
}

void clear_at(const Shared& shared, size_t upper, const Place& on_upper, size_t lower,
              const Place& on_lower) {
    const Level over = shared.level(upper, on_upper), under = shared.level(lower, on_lower);
    const Station &above = shared.station(upper, on_upper), &below = shared.station(lower, on_lower);
    const double rise =
        headroom_between(above, below) + deck_thickness + headroom_margin - over.given + under.given;
    const auto guide = [&](size_t id, const Place& place) {
        return value_at(shared.givens.survey.sections[id].guide, place);
    };
    const auto is_yet_to_come = [&](size_t id, const Level& level) {
        return !level.is_solved && shared.givens.finished[id].empty();
    };
    const Terms& terms = shared.terms;
    for (const Level* level : {&over, &under})
        if (!level->twist.empty()) terms.target(level->twist, 0, stiffness::level);

    // A span climbs or dives to clear a road on the ground, which only keeps out of its way.
    if (over.is_solved && under.is_solved) {
        terms.limit(over.height, rise, infinity, stiffness::headroom, under.height);
        if (above.role == Role::bridge && shared.problem.member_for(upper)->is_guest) {
            const double deck = guide(upper, on_upper) + shared.givens.leeways[upper].above(on_upper.station);
            terms.limit(under.height, -infinity, std::max(deck - rise, guide(lower, on_lower) + 0.1),
                        stiffness::underpass);
        }
        const bool is_guest = shared.problem.member_for(lower)->is_guest;
        const bool holds_lower = below.role == Role::ground || (is_guest && below.role == Role::bridge);
        if (!holds_lower && above.role != Role::ground) return;
        const Sum away = holds_lower ? under.height.times(-1) : over.height;
        const double ground = holds_lower ? -guide(lower, on_lower) : guide(upper, on_upper);
        terms.limit(away, -infinity, ground, stiffness::underpass);
        terms.limit(away, -infinity, ground + deepest_underpass, stiffness::weld);
    } else if (over.is_solved) {
        const bool can_wait = is_yet_to_come(lower, under) && below.role == Role::tunnel;
        terms.limit(over.height, can_wait ? std::min(rise, guide(upper, on_upper)) : rise, infinity,
                    can_wait ? stiffness::underpass : stiffness::headroom);
    } else {
        const bool can_wait = is_yet_to_come(upper, over) && above.role == Role::bridge;
        terms.limit(under.height, -infinity, can_wait ? std::max(-rise, guide(lower, on_lower)) : -rise,
                    can_wait ? stiffness::underpass : stiffness::headroom);
    }
}

void add_overpass(const Shared& shared, const Overlap& overpass) {
    const StationRange range = own_range(overpass);
    const double margin = station_spacing(shared.givens.site.grid) + 0.1;
    for (size_t i = range.first; i <= range.last; i += i + 1 == range.last ? 1 : 2)
        for (const auto& [own, other] : contacts_at(shared.givens.layout.alignments, overpass, i, margin))
            if (overpass.relation == Relation::over)
                clear_at(shared, overpass.own, own, overpass.other, other);
            else
                clear_at(shared, overpass.other, other, overpass.own, own);
}

void add_landing(const Shared& shared, const Landing& landing) {
    const Platform& platform = shared.givens.layout.platforms[landing.platform];
    const Alignment& alignment = shared.alignment(landing.alignment);
    for (size_t i = landing.stations.first; i <= landing.stations.last; ++i)
        for (const Vec2 p : alignment.stations[i].edge) {
            const Place place =
                place_of(alignment, i, cross(alignment.stations[i].tangent, p - alignment.stations[i].at));
            shared.weld(shared.level(landing.alignment, place),
                        {platform_height(platform, shared.givens.survey.levels[landing.platform], p)});
        }
}

void meet_at_nodes(const Shared& shared, const Member& member) {
    const Alignment& alignment = shared.alignment(member.alignment);
    for (const Visit& visit : alignment.visits) {
        const auto [id, station] = shared.givens.layout.nodes[visit.node].passages[0];
        if ((id == member.alignment && station == visit.station) || shared.givens.survey.sections[id].empty())
            continue;
        if (shared.givens.finished[id].empty() && shared.problem.member_for(id) == nullptr) continue;
        const Place theirs = locate(shared.alignment(id), station, alignment.stations[visit.station].at);
        const Level senior = shared.level(id, theirs);
        shared.make_equal(shared.level(member.alignment, place_of(alignment, visit.station)), senior,
                          10 * (senior.is_solved ? stiffness::weld : stiffness::rest));
    }
}

/// The inner edge comes to a fold's point, and leaves it, at one height.
void meet_in_folds(const Shared& shared, const Member& member) {
    const Alignment& alignment = shared.alignment(member.alignment);
    for (const Fold& fold : alignment.folds) {
        const double across = alignment.stations[fold.first].half_width * (fold.side == left ? 1 : -1);
        shared.make_equal(shared.level(member.alignment, {fold.first - 1, 1 - fold.before, 0, across}),
                          shared.level(member.alignment, {fold.last, fold.after, 0, across}),
                          stiffness::fold);
    }
}

/// A loop ends as it starts.
void close_loop(const Shared& shared, const Member& member) {
    const Alignment& alignment = shared.alignment(member.alignment);
    if (!alignment.closed) return;
    for (const double across : {-3.0, 3.0})
        shared.make_equal(shared.level(member.alignment, place_of(alignment, 0, across)),
                          shared.level(member.alignment, place_of(alignment, alignment.last(), across)),
                          stiffness::weld);
    const Curve& curve = member.height;
    if (!curve.is_linear || !alignment.visits.empty())
        shared.terms.limit(curve.grade(0, 0), 0, 0, stiffness::bend,
                           curve.grade(infinity, curve.intervals() - 1));
}

}  // namespace

void add_shared_terms(const Givens& givens, const Problem& problem, const Member& member,
                      const Terms& terms) {
    const Shared shared{givens, problem, terms};
    meet_at_nodes(shared, member);
    close_loop(shared, member);
    for (const Landing* landing : member.landings) add_landing(shared, *landing);
    for (const Overlap* overlap : member.overlaps)
        if (is_overpass(*overlap)) add_overpass(shared, *overlap);
    if (member.height.is_linear) return;  // It has no freedom left between its nodes.

    meet_in_folds(shared, member);
    std::vector<uint8_t> followed(shared.alignment(member.alignment).stations.size());
    for (const auto& [relation, add] :
         {std::pair(Relation::weld, &add_weld), std::pair(Relation::tie, &add_tie)})
        for (const Overlap* overlap : member.overlaps) {
            if (overlap->relation != relation) continue;
            add(shared, member, *overlap, followed);
            for (size_t i = own_range(*overlap).first; i <= own_range(*overlap).last; ++i)
                followed[i] += followed[i] < most_followed ? 1 : 0;
        }
}

}  // namespace pathground
