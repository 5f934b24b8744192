#include "pathground/solve/chains.h"

#include <cmath>
#include <utility>

#include <Eigen/SparseCholesky>

#include "pathground/core/parallel.h"

namespace pathground {
namespace {

constexpr int no_joint = -1;

/// Consecutive unknowns of one chain, none of which has a link.
struct Run {
    size_t first = 0, end = 0;
    /// The two joints after it and the two before it, as far as its chain goes.
    Eigen::Vector4i border;
};

/// One equation: its weights for the next two unknowns and for the two joints before the run, then its
/// right-hand side.
using Row = Eigen::Matrix<double, 1, 5>;
/// The same for all four of those. Only the upper triangle counts.
using Front = Eigen::Matrix<double, 4, 5>;

/// Gaussian elimination along a run. It returns what that adds to the equations of the border.
Front eliminate(const ChainMatrix& matrix, const Values& rhs, const Run& run, std::vector<Row>& rows) {
    Front front = Front::Zero();
    if (run.border[2] != no_joint) front(0, 2) = matrix.band[run.first - 2][2];
    if (run.border[3] != no_joint) {
        front(0, 3) = matrix.band[run.first - 1][1];
        if (run.first + 1 < run.end) front(1, 3) = matrix.band[run.first - 1][2];
    }
    for (size_t i = run.first; i < run.end; ++i) {
        const std::array<double, 3>& band = matrix.band[i];
        const Row row(front(0, 1) + band[1], band[2], front(0, 2), front(0, 3), front(0, 4) + rhs[i]);
        rows[i] = row * (1 / (front(0, 0) + band[0]));
        front.row(0) << front(1, 1), 0, front(1, 2), front(1, 3), front(1, 4);
        front.row(1).setZero();
        front.noalias() -= row.head<4>().transpose() * rows[i];
    }
    return front;
}

void substitute(const Run& run, const std::vector<Row>& rows, const Eigen::VectorXd& at_joints, Values& x) {
    Eigen::Vector4d known =
        run.border.unaryExpr([&](int joint) { return joint == no_joint ? 0.0 : at_joints[joint]; });
    for (size_t i = run.end; i-- > run.first;) {
        x[i] = rows[i][4] - rows[i].head<4>().dot(known);
        known[1] = known[0];
        known[0] = x[i];
    }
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
    bool is_ordered = false;

    /// The joint that lies `steps` along the chain from an unknown, if any.
    int joint_near(const ChainMatrix& matrix, size_t unknown, int steps) const {
        for (; steps > 0; --steps)
            if (matrix.runs_on[unknown++] == 0) return no_joint;
        for (; steps < 0; ++steps)
            if (unknown == 0 || matrix.runs_on[--unknown] == 0) return no_joint;
        return joint_of[unknown];
    }

    /// Solves the joints' own equations, with what the runs have added to them.
    Eigen::VectorXd solve_joints(const ChainMatrix& matrix, const Values& rhs,
                                 const std::vector<Front>& fronts) {
        const auto size = static_cast<Eigen::Index>(joints.size());
        Eigen::VectorXd reduced_rhs = Eigen::VectorXd::Zero(size);
        std::vector<Eigen::Triplet<double>> entries;
        const auto add = [&](int a, int b, double value) {
            if (a != no_joint && b != no_joint) entries.emplace_back(std::max(a, b), std::min(a, b), value);
        };
        for (const size_t i : joints) {
            reduced_rhs[joint_of[i]] = rhs[i];
            for (int k = 0; k < 3; ++k)
                add(joint_of[i], joint_near(matrix, i, k), matrix.band[i][static_cast<size_t>(k)]);
        }
        for (const auto& [first, second, value] : matrix.links) add(joint_of[first], joint_of[second], value);
        for (size_t id = 0; id < runs.size(); ++id)
            for (int a = 0; a < 4; ++a) {
                const Eigen::Vector4i& border = runs[id].border;
                if (border[a] != no_joint) reduced_rhs[border[a]] += fronts[id](a, 4);
                for (int b = a; b < 4; ++b) add(border[a], border[b], fronts[id](a, b));
            }

        Eigen::SparseMatrix<double> reduced(size, size);
        reduced.setFromTriplets(entries.begin(), entries.end());
        if (!std::exchange(is_ordered, true)) factors.analyzePattern(reduced);
        factors.factorize(reduced);
        if (factors.info() != Eigen::Success) return Eigen::VectorXd::Constant(size, NAN);
        return factors.solve(reduced_rhs);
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
    const auto near = [&](size_t unknown, int steps) { return parts_->joint_near(pattern, unknown, steps); };
    for (Run& run : parts_->runs)
        run.border << near(run.end - 1, 1), near(run.end - 1, 2), near(run.first, -2), near(run.first, -1);
    parts_->rows.resize(size);
}

ChainSolver::~ChainSolver() = default;

std::optional<Values> ChainSolver::solve(const ChainMatrix& matrix, const Values& rhs) {
    Parts& parts = *parts_;
    const std::vector<Front> fronts = parallel_map(
        parts.runs.size(), [&](size_t i) { return eliminate(matrix, rhs, parts.runs[i], parts.rows); });
    const Eigen::VectorXd at_joints =
        parts.joints.empty() ? Eigen::VectorXd() : parts.solve_joints(matrix, rhs, fronts);

    Values x(rhs.size());
    for (const size_t i : parts.joints) x[i] = at_joints[parts.joint_of[i]];
    parallel_for(parts.runs.size(), [&](size_t i) { substitute(parts.runs[i], parts.rows, at_joints, x); });
    if (!std::all_of(x.begin(), x.end(), [](double value) { return std::isfinite(value); }))
        return std::nullopt;
    return x;
}

}  // namespace pathground
