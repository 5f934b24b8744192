#include "pathground/alignment/folds.h"

namespace pathground {
namespace {

struct Loop {
    size_t first, last;
    Vec2 crossing;
    double before, after;
};

/// Looks outward from the stations `first` to `last` for an edge before them that crosses an edge after.
std::optional<Loop> find_loop(const std::vector<Station>& stations, Side side, size_t first, size_t last) {
    constexpr size_t most_steps = 400;
    const double reach = 8 * stations[first].half_width;
    const auto edge = [&](size_t i) { return stations[i].edge[side]; };
    const auto test = [&](size_t a, size_t b) -> std::optional<Loop> {
        const auto hit = crossing(edge(a - 1), edge(a), edge(b), edge(b + 1));
        return hit ? std::optional(Loop{a, b, mix(edge(a - 1), edge(a), (*hit)[0]), 1 - (*hit)[0], (*hit)[1]})
                   : std::nullopt;
    };
    size_t low = first + 1, high = last - 1;
    for (size_t step = 0; step < most_steps; ++step) {
        const bool back = low > 1 && stations[first].along - stations[low - 1].along < reach;
        const bool on = high + 2 < stations.size() && stations[high + 1].along - stations[last].along < reach;
        if (!back && !on) break;
        low -= back ? 1 : 0;
        for (size_t b = last; back && b <= high; ++b)
            if (const auto loop = test(low, b)) return loop;
        high += on ? 1 : 0;
        for (size_t a = first; on && a >= low; --a)
            if (const auto loop = test(a, high)) return loop;
    }
    return std::nullopt;
}

void fold_side(Alignment& alignment, Side side) {
    std::vector<Station>& stations = alignment.stations;
    const auto runs_backward = [&](size_t i) {
        return dot(stations[i + 1].edge[side] - stations[i].edge[side],
                   stations[i].tangent + stations[i + 1].tangent) < -1e-9;
    };
    for (size_t first = 0; first < alignment.last(); ++first) {
        if (!runs_backward(first)) continue;
        size_t last = first + 1;
        while (last < alignment.last() && runs_backward(last)) ++last;
        std::optional<Loop> loop = find_loop(stations, side, first, last);
        if (loop) {
            // A loop may swallow earlier ones.
            while (!alignment.folds.empty() && alignment.folds.back().side == side &&
                   alignment.folds.back().last >= loop->first) {
                loop->first = std::min(loop->first, alignment.folds.back().first);
                alignment.folds.pop_back();
            }
            alignment.folds.push_back({side, loop->first, loop->last, loop->before, loop->after});
            for (size_t i = loop->first; i <= loop->last; ++i) stations[i].edge[side] = loop->crossing;
            last = loop->last;
        } else {
            // The edges never part, as in a turn straight back. The outer half then swings round the centre.
            for (size_t i = first + 1; i < last; ++i) stations[i].edge[side] = stations[i].at;
        }
        first = last - 1;
    }
}

}  // namespace

void fold_inner_edges(Alignment& alignment) {
    fold_side(alignment, left);
    fold_side(alignment, right);
}

}  // namespace pathground
