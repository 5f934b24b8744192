#pragma once

#include "pathground/solve/cost.h"

namespace pathground {

using Unknowns = std::vector<uint32_t>;

/// Unknowns that are solved together while all others stand still, and the terms that they are in.
struct Neighbourhood {
    Unknowns unknowns;  ///< Rising.
    std::vector<ChainMatrix::Link> links;
    std::vector<const Term*> limits;
};

/// A set of unknowns that grows in waves, along chains and across links.
class Flood {
public:
    /// The matrix must outlive it.
    explicit Flood(const ChainMatrix& matrix);

    /// Takes in all that is within `hops` terms of the seeds.
    void grow(const Unknowns& seeds, int hops);
    size_t size() const { return size_; }
    /// Whether an unknown shares a term with one that is not in the set.
    bool is_on_rim(uint32_t index) const;
    /// Its connected parts.
    std::vector<Neighbourhood> neighbourhoods(const Cost& cost) const;

private:
    template <class Visit>
    void each_neighbour(uint32_t from, const Visit& visit) const;

    const std::vector<uint8_t>& runs_on_;
    Unknowns starts_, linked_;
    std::vector<bool> is_in_;
    size_t size_ = 0;
};

/// The cost of moving a neighbourhood alone. Its unknowns come first, in order.
Cost cost_within(const Cost& whole, const Neighbourhood& near);

}  // namespace pathground
