#include "pathground/design/conflicts.h"

#include <numeric>

#include "pathground/design/contacts.h"

namespace pathground {
namespace {

/// Metres that two parents may differ by at one place, which twisting can take up.
constexpr double twist_tolerance = 0.3;
/// The furthest that a road lets go of one parent for the sake of another, in metres.
constexpr double longest_ramp = 100;

/// What a contact asks of its station.
struct Claim {
    double along, height, grade;
    double gap;  // Between the two surfaces, in plan.
    bool is_firm;
};

Claim claim_of(const Problem& problem, const Alignment& alignment, const Contact& contact) {
    const Layout& layout = problem.layout;
    const Station& station = alignment.stations[contact.station];
    const bool is_finished = contact.to_platform() || problem.is_finished(contact.parent);
    double gap = contact_gap(layout, contact, station.at);
    for (const Vec3& edge : station.edge) gap = std::min(gap, contact_gap(layout, contact, plan(edge)));
    return {station.along,
            is_finished ? parent_height(layout, contact, station.at)
                        : layout.alignments[contact.parent].stations[contact.parent_station].height,
            std::max(station.tier().max_grade, 0.15), gap,
            contact.at_node || contact.to_platform() || (!contact.is_alongside && gap <= 0)};
}

}  // namespace

std::vector<Vec2> drop_conflicting_contacts(const Problem& problem, Alignment& alignment) {
    const std::vector<Contact>& contacts = alignment.contacts;
    std::vector<Claim> claims;
    for (const Contact& contact : contacts) claims.push_back(claim_of(problem, alignment, contact));
    std::vector<size_t> order(contacts.size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        return std::pair(!claims[a].is_firm, claims[a].gap) < std::pair(!claims[b].is_firm, claims[b].gap);
    });

    std::vector<bool> holds(contacts.size());
    const auto conflicts = [&](size_t id) {
        for (const Direction way : {forward, backward})
            for (const size_t other : Beyond{id, way, contacts.size()}) {
                const double run = std::abs(claims[other].along - claims[id].along);
                if (run > longest_ramp) break;
                if (holds[other] && contacts[other].parent != contacts[id].parent &&
                    std::abs(claims[other].height - claims[id].height) >
                        claims[id].grade * run + twist_tolerance)
                    return true;
            }
        return false;
    };
    for (const size_t id : order) holds[id] = claims[id].is_firm || !conflicts(id);

    std::vector<Contact> kept;
    std::vector<Vec2> dropped;
    for (size_t id = 0; id < contacts.size(); ++id) {
        if (holds[id])
            kept.push_back(contacts[id]);
        else
            dropped.push_back(alignment.stations[contacts[id].station].at);
    }
    alignment.contacts = std::move(kept);
    return dropped;
}

}  // namespace pathground
