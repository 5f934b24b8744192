#include "pathground/conform/lower.h"

#include "pathground/conform/contacts.h"
#include "pathground/core/storage.h"

namespace pathground {
namespace {

using Sinks = std::array<double, 3>;

/// Corners hidden under the surface sink first: by at most twice the shortfall, and no further than cures
/// it. The corners that show beside the road take the rest.
Sinks share_out(const Contact& contact, const Marks& marks, double shortfall) {
    const auto is_hidden = [&](size_t i) { return (marks.values[contact.corner[i]] & mark::hidden) != 0; };
    double hidden_weight = 0;
    for (size_t i = 0; i < contact.count; ++i) hidden_weight += is_hidden(i) ? contact.weight[i] : 0;
    const bool enough = hidden_weight >= 0.5;
    const double hidden = enough ? shortfall / hidden_weight : 2 * shortfall;
    const double showing = enough ? 0 : shortfall * (1 - 2 * hidden_weight) / (1 - hidden_weight);
    Sinks sinks{};
    for (size_t i = 0; i < contact.count; ++i) sinks[i] = is_hidden(i) ? hidden : showing;
    return sinks;
}

/// What a corner cannot sink because it has reached the floor passes to the others.
void spill_over(const Contact& contact, const Heights& heights, double floor, Sinks& sinks) {
    for (size_t pass = 0; pass < contact.count; ++pass) {
        const auto room = [&](size_t i) { return heights.values[contact.corner[i]] - floor; };
        double lost = 0, free_weight = 0;
        for (size_t i = 0; i < contact.count; ++i) {
            lost += contact.weight[i] * std::max(0.0, sinks[i] - room(i));
            sinks[i] = std::min(sinks[i], room(i));
            if (sinks[i] < room(i)) free_weight += contact.weight[i];
        }
        if (lost <= 0 || free_weight <= 0) return;
        for (size_t i = 0; i < contact.count; ++i)
            if (sinks[i] < room(i)) sinks[i] += lost / free_weight;
    }
}

}  // namespace

void lower(std::span<const Facet> facets, double bed, double floor, Marks& marks, Heights& heights) {
    Heights lowered = heights;
    const auto demand = [&](const Contact& contact) {
        const double shortfall = contact.ground(heights) - (contact.at.z - bed);
        if (!known(shortfall) || is_locked(contact, marks)) return;
        for (size_t i = 0; i < contact.count; ++i) marks.values[contact.corner[i]] |= mark::tight;
        if (shortfall <= height_noise) return;
        Sinks sinks = share_out(contact, marks, shortfall);
        spill_over(contact, heights, floor, sinks);
        for (size_t i = 0; i < contact.count; ++i) {
            double& height = lowered.values[contact.corner[i]];
            height = std::min(height, heights.values[contact.corner[i]] - sinks[i]);
        }
    };
    for (const Facet& facet : facets)
        for (size_t side = 0; side < 3; ++side)
            if (facet.footprint->role != Role::protect) each_contact(facet, side, heights.window, demand);
    heights = std::move(lowered);
}

}  // namespace pathground
