#include "pathground/design/solver.h"

#include "pathground/design/newton.h"

namespace pathground {
namespace {

/// A term's unknowns with their weights, each once and in rising order.
struct Entries {
    std::array<std::pair<uint32_t, double>, 6> items;
    size_t count = 0;

    explicit Entries(const Term& term) {
        for (uint32_t i = 0; i < 3; ++i) add(term.plus.first + i, term.plus.weights[i]);
        for (uint32_t i = 0; i < 3; ++i) add(term.minus.first + i, -term.minus.weights[i]);
    }
    const auto* begin() const { return items.data(); }
    const auto* end() const { return items.data() + count; }

private:
    void add(uint32_t unknown, double weight) {
        if (weight == 0) return;
        size_t place = count;
        while (place > 0 && items[place - 1].first >= unknown) --place;
        if (place < count && items[place].first == unknown) {
            items[place].second += weight;
            return;
        }
        for (size_t i = count++; i > place; --i) items[i] = items[i - 1];
        items[place] = {unknown, weight};
    }
};

}  // namespace

Solver::Solver(std::vector<double> start)
    : start_(std::move(start)), slope_(start_.size()), band_(start_.size()), band_widths_(start_.size()) {
    // The faintest of wishes, for any unknown that nothing else decides.
    for (auto& column : band_) column[0] = 1e-6;
}

void Solver::add(const Term& term) {
    const Entries entries(term);
    const double at_start = term.plus.of(start_) - term.minus.of(start_);
    const bool is_bound = term.low != term.high;
    const double stiffness = is_bound ? 0 : term.stiffness;
    for (const auto* a = entries.begin(); a != entries.end(); ++a) {
        if (is_bound)
            bound_entries_.push_back(*a);
        else
            slope_[a->first] += stiffness * a->second * (at_start - term.low);
        for (const auto* b = entries.begin(); b <= a; ++b) {
            const uint32_t below = a->first - b->first;
            const double product = stiffness * a->second * b->second;
            if (below > 2) {
                far_entries_.push_back({b->first, a->first, product});
                continue;
            }
            band_[b->first][below] += product;
            band_widths_[b->first] = std::max(band_widths_[b->first], static_cast<uint8_t>(below));
        }
    }
    if (is_bound)
        bounds_.push_back({bound_entries_.size(), term.low - at_start, term.high - at_start, term.stiffness});
}

std::vector<double> Solver::solve(bool start_is_close) && {
    const auto size = static_cast<Eigen::Index>(start_.size()),
               count = static_cast<Eigen::Index>(bounds_.size());
    Cost cost{Cost::Matrix(size, size), Eigen::VectorXd::Map(slope_.data(), size),
              Cost::Rows(count, size),  Eigen::VectorXd(count),
              Eigen::VectorXd(count),   Eigen::VectorXd(count)};
    std::stable_sort(far_entries_.begin(), far_entries_.end(),
                     [](auto a, auto b) { return std::tie(a.col, a.row) < std::tie(b.col, b.row); });
    cost.curvature.reserve(3 * size + static_cast<Eigen::Index>(far_entries_.size()));
    auto far = far_entries_.begin();
    for (uint32_t col = 0; col < start_.size(); ++col) {
        cost.curvature.startVec(col);
        for (uint32_t below = 0; below <= band_widths_[col]; ++below)
            cost.curvature.insertBack(col + below, col) = band_[col][below];
        while (far != far_entries_.end() && far->col == col) {
            const uint32_t row = far->row;
            double& sum = cost.curvature.insertBack(row, col);
            for (; far != far_entries_.end() && far->col == col && far->row == row; ++far) sum += far->value;
        }
    }
    cost.curvature.finalize();

    cost.bounds.reserve(static_cast<Eigen::Index>(bound_entries_.size()));
    size_t entry = 0;
    for (Eigen::Index i = 0; i < count; ++i) {
        const Bound& bound = bounds_[static_cast<size_t>(i)];
        cost.bounds.startVec(i);
        for (; entry < bound.end; ++entry)
            cost.bounds.insertBack(i, bound_entries_[entry].first) = bound_entries_[entry].second;
        cost.low[i] = bound.low;
        cost.high[i] = bound.high;
        cost.stiffness[i] = bound.stiffness;
    }
    cost.bounds.finalize();

    // An edit's effect on the solution dies away exponentially. Rounding ends it, so that ground further off
    // is baked to the very same bits.
    constexpr double quantum = 0x1p-10;
    std::vector<double> solution = std::move(start_);
    *this = Solver({});
    Eigen::VectorXd::Map(solution.data(), size) +=
        (least_cost(std::move(cost), start_is_close) / quantum).array().round().matrix() * quantum;
    return solution;
}

}  // namespace pathground
