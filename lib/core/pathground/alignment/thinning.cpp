#include "pathground/alignment/thinning.h"

namespace pathground {
namespace {

constexpr double thinning_tolerance = 0.005;

/// Joining starts afresh in each square of a fixed lattice, so that an edit changes no leg far from itself.
constexpr double square_side = 32;

bool is_plain_and_short(const Leg& leg, double longest) {
    return !leg.road->has_sections && leg.from.width == leg.to.width && !known(leg.from.bank) &&
           distance(leg.from.at, leg.to.at) < 0.4 * longest;
}

/// Whether one leg can stand for all of these, given that it can for all but the last.
bool can_join(std::span<const Leg> legs, double longest) {
    const Leg &first = legs.front(), &last = legs.back();
    if (!is_plain_and_short(first, longest) || !is_plain_and_short(last, longest) || known(last.from.pin) ||
        last.road != first.road || last.role != first.role || last.reversed != first.reversed ||
        last.from.width != first.from.width ||
        square_of(last.from.at, square_side) != square_of(first.from.at, square_side) ||
        distance(first.from.at, last.to.at) > longest)
        return false;
    return std::all_of(legs.begin() + 1, legs.end(), [&](const Leg& leg) {
        return distance_to_segment(first.from.at, last.to.at, leg.from.at) <= thinning_tolerance;
    });
}

}  // namespace

Route thinned(Route route, double longest) {
    constexpr size_t most_joined = 32;
    if (route.authored) return route;
    std::vector<Leg>& legs = route.legs;
    auto stop = route.stops.begin();
    size_t kept = 0;
    for (size_t first = 0, end = 1; first < legs.size(); first = end++) {
        for (; stop != route.stops.end() && stop->vertex == first; ++stop) stop->vertex = kept;
        const size_t limit =
            std::min(stop != route.stops.end() ? stop->vertex : legs.size(), first + most_joined);
        while (end < limit && can_join(std::span(legs).subspan(first, end + 1 - first), longest)) ++end;
        legs[first].to = legs[end - 1].to;
        legs[kept++] = legs[first];
    }
    for (; stop != route.stops.end(); ++stop) stop->vertex = kept;
    legs.resize(kept);
    return route;
}

}  // namespace pathground
