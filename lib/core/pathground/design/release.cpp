#include "pathground/design/release.h"

#include <numeric>

#include "pathground/design/ties.h"

namespace pathground {
namespace {

/// Metres that two hosts may differ by at one place, which twisting can take up.
constexpr double release_tolerance = 0.3;
/// The furthest that a road lets go of one host for the sake of another, in metres.
constexpr double longest_ramp = 100;

/// What a tie asks of its station.
struct Claim {
    double along, height, grade;
    double gap;  // Between the two surfaces, in plan.
    bool is_firm;
};

Claim claim_of(const Problem& problem, const Stroke& stroke, const Tie& tie) {
    const Layout& layout = problem.layout;
    const Station& station = stroke.stations[tie.station];
    const bool is_finished = tie.to_platform() || problem.is_finished(tie.host);
    double gap = tie_gap(layout, tie, station.at);
    for (const Vec3& edge : station.edge) gap = std::min(gap, tie_gap(layout, tie, plan(edge)));
    return {station.along,
            is_finished ? host_height(layout, tie, station.at)
                        : layout.strokes[tie.host].stations[tie.host_station].height,
            std::max(station.tier().max_grade, 0.15), gap,
            tie.at_node || tie.to_platform() || (!tie.is_alongside && gap <= 0)};
}

}  // namespace

std::vector<Vec2> release_conflicts(const Problem& problem, Stroke& stroke) {
    const std::vector<Tie>& ties = stroke.ties;
    std::vector<Claim> claims;
    for (const Tie& tie : ties) claims.push_back(claim_of(problem, stroke, tie));
    std::vector<size_t> order(ties.size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        return std::pair(!claims[a].is_firm, claims[a].gap) < std::pair(!claims[b].is_firm, claims[b].gap);
    });

    std::vector<bool> holds(ties.size());
    const auto conflicts = [&](size_t id) {
        for (const size_t step : {size_t{1}, none})
            for (size_t other = id + step; other < ties.size(); other += step) {
                const double run = std::abs(claims[other].along - claims[id].along);
                if (run > longest_ramp) break;
                if (holds[other] && ties[other].host != ties[id].host &&
                    std::abs(claims[other].height - claims[id].height) >
                        claims[id].grade * run + release_tolerance)
                    return true;
            }
        return false;
    };
    for (const size_t id : order) holds[id] = claims[id].is_firm || !conflicts(id);

    std::vector<Tie> kept;
    std::vector<Vec2> released;
    for (size_t id = 0; id < ties.size(); ++id) {
        if (holds[id])
            kept.push_back(ties[id]);
        else
            released.push_back(stroke.stations[ties[id].station].at);
    }
    stroke.ties = std::move(kept);
    return released;
}

}  // namespace pathground
