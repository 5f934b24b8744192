#include "pathground/design/solver.h"

#include "pathground/core/parallel.h"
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

Solver::Solver(std::vector<double> start, size_t batches)
    : start_(std::move(start)),
      slope_(start_.size()),
      band_(start_.size()),
      band_widths_(start_.size()),
      batches_(batches, Batch(*this)) {
    // The faintest of wishes, for any unknown that nothing else decides.
    for (auto& column : band_) column[0] = 1e-6;
}

void Solver::Batch::add(const Term& term) {
    const Entries entries(term);
    const bool is_bound = term.low != term.high;
    const double stiffness = is_bound ? 0 : term.stiffness;
    double at_start = 0;
    for (const auto& [unknown, weight] : entries) at_start += weight * solver_->start_[unknown];
    for (const auto* a = entries.begin(); a != entries.end(); ++a) {
        if (is_bound)
            bound_entries_.push_back(*a);
        else
            solver_->slope_[a->first] += stiffness * a->second * (at_start - term.low);
        for (const auto* b = entries.begin(); b <= a; ++b) {
            const uint32_t below = a->first - b->first;
            const double product = stiffness * a->second * b->second;
            if (below > 2) {
                far_entries_.push_back({b->first, a->first, product});
                continue;
            }
            solver_->band_[b->first][below] += product;
            uint8_t& width = solver_->band_widths_[b->first];
            if (below > width) width = static_cast<uint8_t>(below);
        }
    }
    if (is_bound)
        bounds_.push_back({bound_entries_.size(), term.low - at_start, term.high - at_start, term.stiffness});
}

void Solver::fill_curvature(Cost& cost) const {
    std::vector<Batch::FarEntry> entries;
    for (const Batch& batch : batches_)
        entries.insert(entries.end(), batch.far_entries_.begin(), batch.far_entries_.end());
    std::stable_sort(entries.begin(), entries.end(),
                     [](auto a, auto b) { return std::tie(a.col, a.row) < std::tie(b.col, b.row); });
    const auto size = static_cast<Eigen::Index>(start_.size());
    cost.slope = Eigen::VectorXd::Map(slope_.data(), size);
    cost.curvature.resize(size, size);
    cost.curvature.reserve(3 * size + static_cast<Eigen::Index>(entries.size()));
    auto far = entries.begin();
    for (uint32_t col = 0; col < start_.size(); ++col) {
        cost.curvature.startVec(col);
        for (uint32_t below = 0; below <= band_widths_[col]; ++below)
            cost.curvature.insertBack(col + below, col) = band_[col][below];
        while (far != entries.end() && far->col == col) {
            const uint32_t row = far->row;
            double& sum = cost.curvature.insertBack(row, col);
            for (; far != entries.end() && far->col == col && far->row == row; ++far) sum += far->value;
        }
    }
    cost.curvature.finalize();
}

void Solver::fill_bounds(Cost& cost) const {
    Eigen::Index count = 0, row = 0;
    for (const Batch& batch : batches_) count += static_cast<Eigen::Index>(batch.bounds_.size());
    cost.bounds.resize(count, static_cast<Eigen::Index>(start_.size()));
    cost.bounds.reserve(3 * count);
    for (Eigen::VectorXd* values : {&cost.low, &cost.high, &cost.stiffness}) values->resize(count);
    for (const Batch& batch : batches_) {
        size_t entry = 0;
        for (const Batch::Bound& bound : batch.bounds_) {
            cost.bounds.startVec(row);
            for (; entry < bound.end; ++entry)
                cost.bounds.insertBack(row, batch.bound_entries_[entry].first) =
                    batch.bound_entries_[entry].second;
            cost.low[row] = bound.low;
            cost.high[row] = bound.high;
            cost.stiffness[row++] = bound.stiffness;
        }
    }
    cost.bounds.finalize();
}

std::vector<double> Solver::solve(bool start_is_close) && {
    Cost cost;
    parallel_invoke([&] { fill_curvature(cost); }, [&] { fill_bounds(cost); });
    batches_.clear();

    // An edit's effect on the solution dies away exponentially. Rounding ends it, so that ground further off
    // is baked to the very same bits.
    constexpr double quantum = 0x1p-10;
    const Eigen::VectorXd move = least_cost(cost, start_is_close);
    Eigen::VectorXd::Map(start_.data(), move.size()) += (move / quantum).array().round().matrix() * quantum;
    return std::move(start_);
}

}  // namespace pathground
