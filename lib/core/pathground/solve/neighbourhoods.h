#pragma once

#include <span>

#include "pathground/solve/cost.h"

namespace pathground {

/// Unknowns that are solved together while all others stand still, and the terms that they are in.
struct Neighbourhood {
    std::vector<uint32_t> unknowns;  ///< Rising.
    std::vector<ChainMatrix::Link> links;
    std::vector<const Term*> limits;
};

/// The connected groups of the unknowns that are within `hops` terms of the `changing` limits.
std::vector<Neighbourhood> neighbourhoods(const Cost& cost, std::span<const Term* const> changing, int hops);

/// The cost of moving a neighbourhood on from `moved`, where the gradient of the whole was taken. Its
/// unknowns come first, in order.
Cost cost_within(const Cost& whole, const Values& moved, const Neighbourhood& near);

}  // namespace pathground
