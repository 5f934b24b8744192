#include "pathground/conform/lower.h"

#include "pathground/conform/contacts.h"
#include "pathground/core/storage.h"

namespace pathground {
namespace {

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

}  // namespace

void spill_over(const Contact& contact, const Heights& heights, double floor, double surface, double deepest,
                Sinks& sinks) {
    const auto room = [&](size_t i) {
        const double height = heights.values[contact.corner[i]];
        return height - std::max(floor, std::min(height, surface) - deepest);
    };
    for (size_t pass = 0; pass < contact.count; ++pass) {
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

void lower(std::span<const Facet> facets, const Grid& grid, double bed, double floor, Marks& marks,
           Heights& heights) {
    Heights lowered = heights;
    double deepest = 0;
    const auto demand = [&](const Contact& contact) {
        const double shortfall = contact.ground(heights) - (contact.at.z - bed);
        if (!known(shortfall) || is_locked(contact, marks)) return;
        for (size_t i = 0; i < contact.count; ++i) marks.values[contact.corner[i]] |= mark::tight;
        if (shortfall <= height_noise) return;
        Sinks sinks = share_out(contact, marks, shortfall);
        spill_over(contact, heights, floor, contact.at.z - bed, deepest, sinks);
        for (size_t i = 0; i < contact.count; ++i) {
            double& height = lowered.values[contact.corner[i]];
            height = std::min(height, heights.values[contact.corner[i]] - sinks[i]);
        }
    };
    const double diagonal = length(grid.cell);
    for (const Facet& facet : facets) {
        if (facet.footprint->role == Role::protect) continue;
        // What the surface's own slope can call for across a cell, and a little more.
        const Vec3 normal = cross(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]);
        deepest = 0.15 * diagonal +
                  std::fmin((std::abs(normal.x) + std::abs(normal.y)) / std::abs(normal.z), diagonal);
        for (size_t side = 0; side < 3; ++side) each_contact(facet, side, heights.window, demand);
    }
    heights = std::move(lowered);
}

}  // namespace pathground
