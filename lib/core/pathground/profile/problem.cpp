#include "pathground/profile/problem.h"

#include "pathground/core/groups.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// A road twists into a junction over this many of its half widths.
constexpr double twist_run = 8;

/// Metres along a road within which two of its meetings with an earlier rank bear on one another.
constexpr double guest_reach = 100;

/// The stations at which a road comes onto a surface that it cannot move, and leaves it. It needs knots
/// there.
std::vector<size_t> breaks_of(const Givens& givens, const Member& member) {
    std::vector<size_t> breaks;
    for (const Overlap* overlap : member.overlaps)
        if (overlap->relation == Relation::weld && !givens.finished[overlap->other].empty())
            breaks.insert(breaks.end(), {own_range(*overlap).first, own_range(*overlap).last});
    for (const Landing* landing : member.landings)
        breaks.insert(breaks.end(), {landing->stations.first, landing->stations.last});
    // So do pins that are too close together for the usual knots.
    const Alignment& alignment = givens.layout.alignments[member.alignment];
    for (size_t i = 1; i < alignment.pins.size(); ++i) {
        const size_t from = alignment.pins[i - 1].station, to = alignment.pins[i].station;
        if (alignment.stations[to].along - alignment.stations[from].along <
            1.5 * smoothing_radius(alignment.stations[to].tier()))
            breaks.insert(breaks.end(), {from, to});
    }
    std::sort(breaks.begin(), breaks.end());
    return breaks;
}

std::vector<Curve> twists_of(const Alignment& alignment, std::vector<StationRange> welded) {
    if (runs_straight(alignment.stations[0].tier())) return {};
    for (StationRange& range : welded)
        range = widened(alignment, range, twist_run * alignment.stations[range.first].half_width);
    std::vector<Curve> twists;
    for (const StationRange range : merged(std::move(welded)))
        twists.push_back(twist_curve(alignment, range));
    return twists;
}

enum class Seat : uint8_t { absent, member, guest };

/// Calls `visit(passage)` for each other road of its rank that an alignment meets near a range.
template <class Visit>
void each_peer_near(const Layout& layout, size_t id, StationRange range, const Visit& visit) {
    const Alignment& alignment = layout.alignments[id];
    for (const auto& [node, station] : visits_in(alignment, widened(alignment, range, guest_reach / 2)))
        for (const Passage& passage : layout.nodes[node].passages)
            if (passage.alignment != id && layout.alignments[passage.alignment].order() == alignment.order())
                visit(passage);
}

/// One meeting asks nothing of a road. It takes two that are close together along the guests.
std::vector<Seat> seats_in(const Givens& givens, std::pair<int, int> order) {
    const Layout& layout = givens.layout;
    std::vector<Seat> seats(layout.alignments.size());
    for (size_t id = 0; id < seats.size(); ++id)
        if (layout.alignments[id].order() == order && !givens.survey.sections[id].empty())
            seats[id] = Seat::member;
    const auto invite = [&](size_t id) {
        if (!givens.survey.sections[id].empty()) seats[id] = Seat::guest;
    };

    std::vector<std::tuple<size_t, double, size_t>> meetings;  // Where along which road, and whose it is.
    for (const Overlap& overlap : layout.overlaps) {
        const Alignment& junior = layout.alignments[overlap.own];
        if (seats[overlap.other] != Seat::member || junior.rank == order.first || junior.turn > 0 ||
            overlap.relation == Relation::tie)
            continue;
        const StationRange range = own_range(overlap);
        const Station& start = junior.stations[range.first];
        if (start.tier().speed == 0) continue;

        meetings.emplace_back(overlap.own, start.along, overlap.own);
        each_peer_near(layout, overlap.own, range, [&](const Passage& peer) {
            meetings.emplace_back(
                peer.alignment, layout.alignments[peer.alignment].stations[peer.station].along, overlap.own);
        });
    }
    std::sort(meetings.begin(), meetings.end());
    for (size_t i = 1; i < meetings.size(); ++i) {
        const auto& [road, along, owner] = meetings[i];
        const auto& [road_before, along_before, owner_before] = meetings[i - 1];
        if (road == road_before && along - along_before < guest_reach)
            for (const size_t id : {road, owner, owner_before}) invite(id);
    }
    return seats;
}

/// For each alignment, the stretches on which it is welded to a surface that has a say in its tilt.
std::vector<std::vector<StationRange>> welded_stretches(const Layout& layout,
                                                        const std::vector<Seat>& seats) {
    std::vector<std::vector<StationRange>> welded(layout.alignments.size());
    for (const Overlap& overlap : layout.overlaps) {
        if (overlap.relation != Relation::weld) continue;
        if (seats[overlap.own] != Seat::absent) welded[overlap.own].push_back(own_range(overlap));
        if (seats[overlap.other] != Seat::absent &&
            layout.alignments[overlap.other].order() == layout.alignments[overlap.own].order())
            welded[overlap.other].push_back(other_range(overlap));
    }
    for (const Landing& landing : layout.landings) welded[landing.alignment].push_back(landing.stations);
    return welded;
}

void number_unknowns(const Givens& givens, Problem& problem) {
    for (Member& member : problem.members) {
        const Alignment& alignment = givens.layout.alignments[member.alignment];
        member.height.first = static_cast<uint32_t>(problem.start.size());
        for (size_t k = 0; k < member.height.unknowns(); ++k)
            problem.start.push_back(value_at(givens.survey.sections[member.alignment].guide,
                                             place_along(alignment, member.height.place_of(k))));
        for (Curve& twist : member.twists) {
            twist.first = static_cast<uint32_t>(problem.start.size());
            problem.start.resize(twist.first + twist.unknowns());
        }
    }
}

}  // namespace

const Member* Problem::member_for(size_t alignment) const {
    const auto found = std::partition_point(
        members.begin(), members.end(), [&](const Member& member) { return member.alignment < alignment; });
    return found != members.end() && found->alignment == alignment ? &*found : nullptr;
}

Sum twist_at(const Member& member, double along, double across) {
    const auto twist = std::partition_point(member.twists.begin(), member.twists.end(),
                                            [&](const Curve& curve) { return curve.knots.back() < along; });
    if (twist == member.twists.end() || along < twist->knots.front()) return {};
    return twist->height(along).times(across / twist_base);
}

std::vector<Problem> problems_of(const Givens& givens, std::pair<int, int> order) {
    const Layout& layout = givens.layout;
    const size_t count = layout.alignments.size();
    const auto is_left_out = [&](size_t id) { return givens.survey.sections[id].empty(); };
    const std::vector<Seat> seats = seats_in(givens, order);
    const auto is_member = [&](size_t id) { return seats[id] != Seat::absent; };
    std::vector<Member> members(count);
    Groups groups(count);
    for (const Overlap& overlap : layout.overlaps) {
        if (is_left_out(overlap.own) || is_left_out(overlap.other)) continue;
        const bool has_senior = is_member(overlap.other) || !givens.finished[overlap.other].empty();
        if (!is_overpass(overlap) &&
            (!has_senior || (overlap.relation == Relation::tie && seats[overlap.own] == Seat::guest)))
            continue;
        if (is_member(overlap.own) && is_member(overlap.other)) groups.join(overlap.own, overlap.other);
        if (is_member(overlap.own))
            members[overlap.own].overlaps.push_back(&overlap);
        else if (is_member(overlap.other) && is_overpass(overlap))
            members[overlap.other].overlaps.push_back(&overlap);
    }
    for (const Landing& landing : layout.landings)
        if (known(givens.survey.levels[landing.platform]))
            members[landing.alignment].landings.push_back(&landing);

    std::vector<std::vector<StationRange>> welded = welded_stretches(layout, seats);
    parallel_for(count, [&](size_t id) {
        if (!is_member(id)) return;
        members[id].alignment = id;
        members[id].is_guest = seats[id] == Seat::guest;
        members[id].height = height_curve(layout.alignments[id], breaks_of(givens, members[id]),
                                          station_spacing(givens.site.grid));
        members[id].twists = twists_of(layout.alignments[id], std::move(welded[id]));
    });
    std::vector<Problem> problems;
    std::vector<size_t> problem_of(count);
    for (size_t id = 0; id < count; ++id) {
        if (!is_member(id)) continue;
        problem_of[id] = groups.of(id) == id ? problems.size() : problem_of[groups.of(id)];
        if (groups.of(id) == id) problems.emplace_back();
        problems[problem_of[id]].members.push_back(std::move(members[id]));
    }
    parallel_for(problems.size(), [&](size_t i) { number_unknowns(givens, problems[i]); });
    return problems;
}

}  // namespace pathground
