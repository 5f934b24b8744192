#include "pathground/design/vicinity.h"

#include <set>

#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// Five times a highway's smoothing radius.
constexpr double vicinity_side = 1000;

std::set<Square> squares_round(std::span<const Vec2> places) {
    std::set<Square> squares;
    for (const Vec2 place : places) {
        const auto [x, y] = square_of(place, vicinity_side);
        for (int i = 0; i < 9; ++i) squares.emplace(x + i % 3 - 1, y + i / 3 - 1);
    }
    return squares;
}

bool enters(const Alignment& alignment, const std::set<Square>& squares) {
    constexpr size_t stride = 16;  // At most 128 m.
    for (size_t i = 0; i < alignment.stations.size(); i += stride)
        if (squares.contains(square_of(alignment.stations[i].at, vicinity_side))) return true;
    return false;
}

}  // namespace

void narrow_to_vicinity(std::span<const Vec2> places, Problem& problem) {
    const std::vector<Alignment>& alignments = problem.layout.alignments;
    const std::set<Square> squares = squares_round(places);
    parallel_for(problem.members.size(), [&](size_t i) {
        problem.members[i].is_held = !enters(alignments[problem.members[i].alignment], squares);
    });
    std::set<size_t> near, partners;
    for (const Problem::Member& member : problem.members)
        if (!member.is_held) near.insert(member.alignment);

    const auto keep_pair = [&](size_t a, size_t b) {
        const bool matters = near.contains(a) || near.contains(b);
        if (matters) partners.insert({a, b});
        return matters;
    };
    for (const Problem::Member& member : problem.members)
        for (const Contact& contact : alignments[member.alignment].contacts)
            if (!contact.to_platform()) keep_pair(member.alignment, contact.parent);
    std::erase_if(problem.overpasses,
                  [&](const Overpass* pass) { return !keep_pair(pass->upper, pass->lower); });
    std::erase_if(problem.members, [&](const Problem::Member& member) {
        return member.is_held && !partners.contains(member.alignment);
    });
}

}  // namespace pathground
