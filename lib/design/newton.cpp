#include "pathground/design/newton.h"

#include "pathground/core/parallel.h"

// Newton's method ends exactly, once it has found which bounds bind. But each step stops at the first stiff
// bound that it meets, and in a city one is always in the way somewhere. So between steps of the whole, each
// neighbourhood in which bounds are still changing is solved by itself, with the rest held still.
namespace pathground {
namespace {

using Eigen::Index;
using Vector = Eigen::VectorXd;
using Indices = std::vector<Index>;

class Newton {
public:
    explicit Newton(Cost& cost)
        : cost_(cost), hessian_(cost.curvature), moved_(Vector::Zero(cost_.slope.size())) {
        factors_.analyzePattern(cost_.curvature);
    }

    const Vector& moved() const { return moved_; }

    void move(const Vector& step) { advance(step, curved(step), cost_.bounds * step, 1); }

    /// Steps toward the least cost, with the bounds' stiffness scaled by `firmness`. Returns the bounds that
    /// the whole step would have crossed: none, if it ended at the minimum.
    Indices step(double firmness) {
        const Vector direction = newton_direction(firmness);
        const Vector bent = curved(direction), changes = cost_.bounds * direction;
        Indices binding, crossed;
        for (Index i = 0; i < changes.size(); ++i) {
            const double before = firmness > 0 ? cost_.excess(i, 0) : 0, after = cost_.excess(i, changes[i]);
            if (before != 0 || after != 0) binding.push_back(i);
            if (before * after <= 0 && std::abs(before - after) > 1e-11) crossed.push_back(i);
        }
        const double slope = cost_.slope.dot(direction), curvature = bent.dot(direction);
        const auto rises_at = [&](double share) {
            double pull = 0;
            for (const Index i : binding)
                pull += cost_.stiffness[i] * changes[i] * cost_.excess(i, share * changes[i]);
            return slope + share * curvature + firmness * pull > 0;
        };
        // Just past the least cost, so that the bound which stopped the step now binds.
        double low = crossed.empty() || firmness == 0 || !rises_at(1) ? 1 : 0, high = 1;
        while (high - low > 0.05 * high && high > 1e-12)
            (rises_at((low + high) / 2) ? high : low) = (low + high) / 2;
        advance(direction, bent, changes, high);
        return direction.lpNorm<Eigen::Infinity>() < 1e-7 && firmness > 0 ? Indices{} : crossed;
    }

private:
    Vector curved(const Vector& step) const { return cost_.curvature.selfadjointView<Eigen::Lower>() * step; }

    void advance(const Vector& step, const Vector& bent, const Vector& changes, double share) {
        moved_ += share * step;
        cost_.slope += share * bent;
        cost_.low -= share * changes;
        cost_.high -= share * changes;
    }

    Vector newton_direction(double firmness) {
        hessian_.coeffs() = cost_.curvature.coeffs();
        Vector slope = cost_.slope;
        for (Index i = 0; i < cost_.bounds.rows() && firmness > 0; ++i) {
            const double over = cost_.excess(i, 0), stiffness = firmness * cost_.stiffness[i];
            if (over == 0) continue;
            for (Cost::Rows::InnerIterator a(cost_.bounds, i); a; ++a) {
                slope[a.col()] += stiffness * a.value() * over;
                for (Cost::Rows::InnerIterator b(cost_.bounds, i); b && b.col() <= a.col(); ++b)
                    hessian_.coeffRef(a.col(), b.col()) += stiffness * a.value() * b.value();
            }
        }
        factors_.factorize(hessian_);
        Vector direction = Vector::Zero(slope.size());
        if (factors_.info() == Eigen::Success) direction = -factors_.solve(slope);
        return direction.allFinite() ? direction : Vector::Zero(slope.size());
    }

    Cost& cost_;
    Cost::Matrix hessian_;
    Vector moved_;
    Eigen::SimplicialLDLT<Cost::Matrix, Eigen::Lower> factors_;
};

/// Unknowns that are solved together while all others stand still, and the bounds that they are in.
struct Neighbourhood {
    Indices unknowns, bounds;
};

/// The connected groups of the unknowns within `hops` of the `unsettled` bounds. `links` is symmetric.
std::vector<Neighbourhood> neighbourhoods(const Cost& cost, const Cost::Matrix& links,
                                          const Indices& unsettled, int hops) {
    constexpr int outside = -2, ungrouped = -1;
    Eigen::VectorXi group = Eigen::VectorXi::Constant(links.cols(), outside);
    const auto spread = [&](const Indices& from, int unmarked, int mark) {
        Indices reached;
        for (const Index unknown : from)
            for (Cost::Matrix::InnerIterator link(links, unknown); link; ++link) {
                if (group[link.row()] != unmarked) continue;
                group[link.row()] = mark;
                reached.push_back(link.row());
            }
        return reached;
    };
    Indices front;
    for (const Index bound : unsettled)
        if (const Cost::Rows::InnerIterator first(cost.bounds, bound); first) front.push_back(first.col());
    for (int hop = 0; hop < hops; ++hop) front = spread(front, outside, ungrouped);

    std::vector<Neighbourhood> found;
    for (Index unknown = 0; unknown < group.size(); ++unknown) {
        if (group[unknown] == ungrouped) {
            for (front = {unknown}; !front.empty();)
                front = spread(front, ungrouped, static_cast<int>(found.size()));
            found.emplace_back();
        }
        if (group[unknown] >= 0) found[static_cast<size_t>(group[unknown])].unknowns.push_back(unknown);
    }
    for (Index bound = 0; bound < cost.bounds.rows(); ++bound) {
        int own = outside;
        for (Cost::Rows::InnerIterator entry(cost.bounds, bound); entry; ++entry)
            own = std::max(own, group[entry.col()]);
        if (own >= 0) found[static_cast<size_t>(own)].bounds.push_back(bound);
    }
    return found;
}

/// The rows or columns `outer` of a matrix, with only their entries at `inner`, renumbered.
template <class Sparse>
void take_part(const Sparse& whole, const Indices& outer, const Indices& inner, Sparse& part) {
    for (size_t i = 0; i < outer.size(); ++i) {
        part.startVec(static_cast<Index>(i));
        for (typename Sparse::InnerIterator entry(whole, outer[i]); entry; ++entry)
            if (const auto found = std::lower_bound(inner.begin(), inner.end(), entry.index());
                found != inner.end() && *found == entry.index())
                part.insertBackByOuterInner(static_cast<Index>(i), found - inner.begin()) = entry.value();
    }
    part.finalize();
}

Vector solve_alone(const Cost& whole, const Neighbourhood& near, bool from_afar) {
    const auto size = static_cast<Index>(near.unknowns.size());
    Cost cost{Cost::Matrix(size, size),
              whole.slope(near.unknowns),
              Cost::Rows(static_cast<Index>(near.bounds.size()), size),
              whole.low(near.bounds),
              whole.high(near.bounds),
              whole.stiffness(near.bounds)};
    take_part(whole.curvature, near.unknowns, near.unknowns, cost.curvature);
    take_part(whole.bounds, near.bounds, near.unknowns, cost.bounds);
    Newton newton(cost);
    const auto settle = [&](double firmness, int most_steps) {
        while (most_steps-- > 0 && !newton.step(firmness).empty()) continue;
    };
    // Soft bounds find roughly where they bind in a few steps, where stiff ones would find it one at a time.
    for (const double firmness : {1e-4, 1e-3, 1e-2, 1e-1})
        if (from_afar) settle(firmness, 4);
    settle(1, 25);
    return newton.moved();
}

}  // namespace

Eigen::VectorXd least_cost(Cost& cost, bool is_close) {
    constexpr int most_rounds = 40;
    Newton newton(cost);
    Indices unsettled = newton.step(is_close ? 1 : 0);
    if (unsettled.empty()) return newton.moved();
    const Cost::Matrix links = cost.curvature.selfadjointView<Eigen::Lower>();
    for (int round = 0; round < most_rounds && !unsettled.empty(); ++round) {
        const auto parts = neighbourhoods(cost, links, unsettled, 10 + 3 * round);
        Vector step = Vector::Zero(links.cols());
        parallel_for(parts.size(), [&](size_t i) {
            step(parts[i].unknowns) = solve_alone(cost, parts[i], round == 0 && !is_close);
        });
        newton.move(step);
        unsettled = newton.step(1);
    }
    return newton.moved();
}

}  // namespace pathground
