#include "pathground/solve/chains.h"

#include <cmath>
#include <utility>

#include <Eigen/SparseCholesky>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"

namespace pathground {
namespace {

constexpr int no_joint = -1;
/// Stiff springs beside soft ones cancel to within rounding. This keeps every pivot clear of that.
constexpr double diagonal_boost = 1 + 1e-13;

/// Consecutive unknowns of one chain, none of which has a link.
struct Run {
    size_t first = 0, end = 0;
    /// The two joints after it and the two before it, as far as its chain goes.
    Eigen::Vector4i border;
};

/// One equation, once those before it are eliminated and it is divided by its pivot.
struct Row {
    Eigen::Vector4d weights;  // For the next two unknowns, and for the two joints before the run.
    double per_pivot;
};
/// What elimination has added to the equations of those four. Only the upper triangle counts.
using Front = Eigen::Matrix4d;

/// Gaussian elimination along a run. It returns what that adds to the equations of the border.
Front eliminate(const ChainMatrix& matrix, const Run& run, std::vector<Row>& rows) {
    Front front = Front::Zero();
    if (run.border[2] != no_joint) front(0, 2) = matrix.band[run.first - 2][2];
    if (run.border[3] != no_joint) {
        front(0, 3) = matrix.band[run.first - 1][1];
        if (run.first + 1 < run.end) front(1, 3) = matrix.band[run.first - 1][2];
    }
    for (size_t i = run.first; i < run.end; ++i) {
        const std::array<double, 3>& band = matrix.band[i];
        const Eigen::Vector4d row(front(0, 1) + band[1], band[2], front(0, 2), front(0, 3));
        const double per_pivot = 1 / (front(0, 0) + diagonal_boost * band[0]);
        rows[i] = {row * per_pivot, per_pivot};
        front.row(0) << front(1, 1), 0, front(1, 2), front(1, 3);
        front.row(1).setZero();
        front.noalias() -= row * rows[i].weights.transpose();
    }
    return front;
}

/// The same elimination on a right-hand side, in place.
Eigen::Vector4d carry_forward(const Run& run, const std::vector<Row>& rows, Values& x) {
    Eigen::Vector4d front = Eigen::Vector4d::Zero();
    for (size_t i = run.first; i < run.end; ++i) {
        const double value = front[0] + x[i];
        x[i] = value * rows[i].per_pivot;
        front = Eigen::Vector4d(front[1], 0, front[2], front[3]) - value * rows[i].weights;
    }
    return front;
}

void substitute(const Run& run, const std::vector<Row>& rows, const Eigen::VectorXd& at_joints, Values& x) {
    Eigen::Vector4d solved =
        run.border.unaryExpr([&](int joint) { return joint == no_joint ? 0.0 : at_joints[joint]; });
    for (size_t i = run.end; i-- > run.first;) {
        x[i] -= rows[i].weights.dot(solved);
        solved[1] = solved[0];
        solved[0] = x[i];
    }
}

[[noreturn]] void fail_broken_down() {
    fail(ErrorCode::no_convergence, "the equations for the roads' heights have no one answer");
}

}  // namespace

void ChainMatrix::merge_links(size_t first) {
    const auto ends = [](const Link& link) { return std::pair(link.first, link.second); };
    std::stable_sort(links.begin() + static_cast<ptrdiff_t>(first), links.end(),
                     [&](const Link& a, const Link& b) { return ends(a) < ends(b); });
    size_t kept = first;
    for (size_t i = first; i < links.size(); ++i)
        if (kept > first && ends(links[kept - 1]) == ends(links[i]))
            links[kept - 1].value += links[i].value;
        else
            links[kept++] = links[i];
    links.resize(kept);
}

Values ChainMatrix::times(const Values& x) const {
    Values product(x.size());
    const auto couple = [&](size_t a, size_t b, double value) {
        product[a] += value * x[b];
        product[b] += value * x[a];
    };
    for (size_t i = 0; i < x.size(); ++i) {
        product[i] += band[i][0] * x[i];
        for (size_t k = 1; k < 3 && i + k < x.size(); ++k) couple(i, i + k, band[i][k]);
    }
    for (const Link& link : links) couple(link.first, link.second, link.value);
    return product;
}

struct ChainSolver::Parts {
    std::vector<size_t> joints;  // The unknowns that are in no run.
    std::vector<int> joint_of;   // By unknown.
    std::vector<Run> runs;
    std::vector<Row> rows;
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors;
    Eigen::SparseMatrix<double> reduced;  // Of the joints.

    /// The joint that lies `steps` along the chain from an unknown, if any.
    int joint_near(const ChainMatrix& matrix, size_t index, int steps) const {
        for (; steps > 0; --steps)
            if (matrix.runs_on[index++] == 0) return no_joint;
        for (; steps < 0; ++steps)
            if (index == 0 || matrix.runs_on[--index] == 0) return no_joint;
        return joint_of[index];
    }

    /// Calls `add(row, column, value)` for each entry of the joints' own equations, and each that the runs
    /// add.
    template <class Add>
    void each_entry(const ChainMatrix& matrix, const std::vector<Front>& fronts, const Add& add) const {
        const auto offer = [&](int a, int b, double value) {
            if (a != no_joint && b != no_joint) add(std::max(a, b), std::min(a, b), value);
        };
        for (const size_t i : joints)
            for (int k = 0; k < 3; ++k)
                offer(joint_of[i], joint_near(matrix, i, k),
                      matrix.band[i][static_cast<size_t>(k)] * (k == 0 ? diagonal_boost : 1));
        for (const auto& [first, second, value] : matrix.links)
            offer(joint_of[first], joint_of[second], value);
        for (size_t id = 0; id < runs.size(); ++id)
            for (int a = 0; a < 4; ++a)
                for (int b = a; b < 4; ++b) offer(runs[id].border[a], runs[id].border[b], fronts[id](a, b));
    }

    void order_joints(const ChainMatrix& pattern) {
        std::vector<Eigen::Triplet<double>> entries;
        each_entry(pattern, std::vector<Front>(runs.size(), Front::Zero()),
                   [&](int row, int col, double) { entries.emplace_back(row, col, 0); });
        reduced.resize(static_cast<Eigen::Index>(joints.size()), static_cast<Eigen::Index>(joints.size()));
        reduced.setFromTriplets(entries.begin(), entries.end());
        entries = {};
        factors.analyzePattern(reduced);
    }
};

ChainSolver::ChainSolver(const ChainMatrix& pattern) : parts_(std::make_unique<Parts>()) {
    const size_t size = pattern.band.size();
    std::vector<int>& joint_of = parts_->joint_of;
    joint_of.assign(size, no_joint);
    // The band reaches over one unknown, so it takes two joints in a row to part two runs.
    for (const ChainMatrix::Link& link : pattern.links)
        for (const size_t i : {link.first, link.second}) joint_of[i] = joint_of[i + pattern.runs_on[i]] = 0;
    for (size_t i = 0; i < size; ++i) {
        if (joint_of[i] != no_joint) {
            joint_of[i] = static_cast<int>(parts_->joints.size());
            parts_->joints.push_back(i);
        } else if (i > 0 && pattern.runs_on[i - 1] != 0 && joint_of[i - 1] == no_joint) {
            ++parts_->runs.back().end;
        } else {
            parts_->runs.push_back({i, i + 1, Eigen::Vector4i::Zero()});
        }
    }
    const auto near = [&](size_t index, int steps) { return parts_->joint_near(pattern, index, steps); };
    for (Run& run : parts_->runs)
        run.border << near(run.end - 1, 1), near(run.end - 1, 2), near(run.first, -2), near(run.first, -1);
    parts_->rows.resize(size);
    if (!parts_->joints.empty()) parts_->order_joints(pattern);
}

ChainSolver::~ChainSolver() = default;

void ChainSolver::factor(const ChainMatrix& matrix) {
    Parts& parts = *parts_;
    const std::vector<Front> fronts = parallel_map(
        parts.runs.size(), [&](size_t i) { return eliminate(matrix, parts.runs[i], parts.rows); });
    if (parts.joints.empty()) return;
    parts.reduced.coeffs().setZero();
    parts.each_entry(matrix, fronts,
                     [&](int row, int col, double value) { parts.reduced.coeffRef(row, col) += value; });
    parts.factors.factorize(parts.reduced);
    if (parts.factors.info() != Eigen::Success) fail_broken_down();
}

Values ChainSolver::solve(Values rhs) const {
    Values x = std::move(rhs);
    const Parts& parts = *parts_;
    Eigen::VectorXd at_joints(parts.joints.size());
    for (const size_t i : parts.joints) at_joints[parts.joint_of[i]] = x[i];
    for (const Run& run : parts.runs) {
        const Eigen::Vector4d front = carry_forward(run, parts.rows, x);
        for (int k = 0; k < 4; ++k)
            if (run.border[k] != no_joint) at_joints[run.border[k]] += front[k];
    }
    if (!parts.joints.empty()) at_joints = parts.factors.solve(at_joints).eval();
    for (const size_t i : parts.joints) x[i] = at_joints[parts.joint_of[i]];
    for (const Run& run : parts.runs) substitute(run, parts.rows, at_joints, x);
    if (!std::all_of(x.begin(), x.end(), [](double value) { return std::isfinite(value); }))
        fail_broken_down();
    return x;
}

}  // namespace pathground
