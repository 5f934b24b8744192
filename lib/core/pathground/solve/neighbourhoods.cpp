#include "pathground/solve/neighbourhoods.h"

#include <numeric>
#include <utility>

#include "pathground/core/parallel.h"

namespace pathground {
namespace {

constexpr int outside = -1;

/// All the marked unknowns of one term are in one group, as the term connects them.
int group_of(const Term& term, const std::vector<int>& groups) {
    const auto highest = [&](const Sum& sum) {
        return std::max({groups[sum.first], groups[sum.first + 1], groups[sum.first + 2]});
    };
    return term.has_minus() ? std::max(highest(term.plus), highest(term.minus)) : highest(term.plus);
}

}  // namespace

Flood::Flood(const ChainMatrix& matrix)
    : runs_on_(matrix.runs_on), starts_(matrix.band.size() + 1), is_in_(matrix.band.size()) {
    for (const ChainMatrix::Link& link : matrix.links)
        for (const uint32_t end : {link.first, link.second}) ++starts_[end];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    linked_.resize(starts_.back());
    for (const ChainMatrix::Link& link : matrix.links) {
        linked_[--starts_[link.first]] = link.second;
        linked_[--starts_[link.second]] = link.first;
    }
}

template <class Visit>
void Flood::each_neighbour(uint32_t from, const Visit& visit) const {
    for (uint32_t i = from; i < from + 2 && runs_on_[i] != 0; ++i) visit(i + 1);
    for (uint32_t i = from; i + 2 > from && i > 0 && runs_on_[i - 1] != 0; --i) visit(i - 1);
    for (uint32_t i = starts_[from]; i < starts_[from + 1]; ++i) visit(linked_[i]);
}

void Flood::grow(const Unknowns& seeds, int hops) {
    std::vector<bool> is_reached(is_in_.size());
    Unknowns front;
    const auto reach = [&](uint32_t index) {
        if (!is_reached[index]) front.push_back(index);
        size_ += is_in_[index] ? 0 : 1;
        is_reached[index] = is_in_[index] = true;
    };
    for (const uint32_t seed : seeds) reach(seed);
    for (int hop = 0; hop < hops && !front.empty(); ++hop)
        for (const uint32_t from : std::exchange(front, {})) each_neighbour(from, reach);
}

bool Flood::is_on_rim(uint32_t index) const {
    bool is_open = false;
    each_neighbour(index, [&](uint32_t next) { is_open = is_open || !is_in_[next]; });
    return is_open;
}

std::vector<Neighbourhood> Flood::neighbourhoods(const Cost& cost) const {
    std::vector<int> groups(is_in_.size(), outside);
    std::vector<Neighbourhood> found;
    const auto group = [&](int id) -> Neighbourhood& { return found[static_cast<size_t>(id)]; };
    for (uint32_t index = 0; index < groups.size(); ++index) {
        if (!is_in_[index]) continue;
        if (groups[index] == outside) {
            groups[index] = static_cast<int>(found.size());
            found.emplace_back();
            for (Unknowns front{index}; !front.empty();)
                for (const uint32_t from : std::exchange(front, {}))
                    each_neighbour(from, [&](uint32_t next) {
                        if (is_in_[next] && std::exchange(groups[next], groups[index]) == outside)
                            front.push_back(next);
                    });
        }
        group(groups[index]).unknowns.push_back(index);
    }

    for (const ChainMatrix::Link& link : cost.targets.hessian.links)
        if (groups[link.first] != outside && groups[link.second] != outside)
            group(groups[link.first]).links.push_back(link);
    const auto sort_out = [&](size_t batch) {
        std::vector<std::pair<int, const Term*>> inside;
        for (const Term& limit : cost.limits[batch])
            if (const int id = group_of(limit, groups); id != outside) inside.emplace_back(id, &limit);
        return inside;
    };
    for (const auto& inside : parallel_map(cost.limits.size(), sort_out))
        for (const auto& [id, limit] : inside) group(id).limits.push_back(limit);
    return found;
}

Cost cost_within(const Cost& whole, const Neighbourhood& near) {
    const Unknowns& own = near.unknowns;
    const auto size = static_cast<uint32_t>(own.size());
    const auto rank = [&](uint32_t variable) {
        return static_cast<uint32_t>(std::lower_bound(own.begin(), own.end(), variable) - own.begin());
    };
    // A sum that loses some of its three unknowns closes up, and may then reach these spare ones.
    constexpr uint32_t spare = 2;
    Cost cost(size + spare, 1);
    ChainMatrix& hessian = cost.targets.hessian;
    for (uint32_t i = size; i < size + spare; ++i) hessian.add(i, i, 1);
    for (uint32_t i = 0; i < size; ++i) {
        cost.targets.gradient[i] = whole.targets.gradient[own[i]];
        for (uint32_t k = i; k < size && own[k] - own[i] < 3; ++k)
            hessian.add(i, k, whole.targets.hessian.band[own[i]][own[k] - own[i]]);
    }
    for (const auto& [first, second, value] : near.links) hessian.add(rank(first), rank(second), value);

    const auto renumbered = [&](const Sum& sum) {
        Sum part{std::min(rank(sum.first), size - 1)};
        for (uint32_t k = part.first; k < size && own[k] - sum.first < 3; ++k)
            part.weights[k - part.first] = sum.weights[own[k] - sum.first];
        return part;
    };
    cost.limits[0].reserve(near.limits.size());
    for (const Term* limit : near.limits)
        cost.add(0,
                 {renumbered(limit->plus), limit->low, limit->high, limit->stiffness,
                  limit->has_minus() ? renumbered(limit->minus) : Sum{}},
                 0);
    return cost;
}

}  // namespace pathground
