#include "pathground/profile/curve.h"

namespace pathground {
namespace {

/// The shortest alignment that is given its true length. Knots any closer would ruin the arithmetic.
constexpr double shortest = 0.5;

Sum combine(const Sum& a, double times_a, const Sum& b, double times_b) {
    Sum sum{a.first};
    for (size_t i = 0; i < 3; ++i) sum.weights[i] = a.weights[i] * times_a + b.weights[i] * times_b;
    return sum;
}

/// The grade at the start of an interval, and at its end.
std::array<Sum, 2> end_grades(const Curve& curve, size_t interval) {
    const uint32_t first = curve.first + static_cast<uint32_t>(interval);
    const double before = 1 / (curve.place_of(interval + 1) - curve.place_of(interval));
    const Sum at_start{first, {-before, before, 0}};
    if (curve.is_linear) return {at_start, at_start};
    const double after = 1 / (curve.place_of(interval + 2) - curve.place_of(interval + 1));
    return {at_start, Sum{first, {0, -after, after}}};
}

}  // namespace

size_t Curve::interval_at(double along) const {
    return static_cast<size_t>(std::upper_bound(knots.begin() + 1, knots.end() - 1, along) - knots.begin()) -
           1;
}

double Curve::place_of(size_t index) const {
    const double knot = knots[std::min(index, intervals())];
    return is_linear || index == 0 ? knot : (knots[index - 1] + knot) / 2;
}

Sum Curve::height(double along, size_t interval) const {
    const auto [from, to] = end_grades(*this, interval);
    const double start = knots[interval], span = knots[interval + 1] - start;
    const double inside = std::clamp(along - start, 0.0, span), beyond = std::max(0.0, along - start - span);
    // The control polygon's first side is the tangent at the interval's start, and the bend adds a parabola.
    const double parabola = inside * inside / (2 * span) + beyond;
    Sum sum = combine(from, along - place_of(interval) - parabola, to, parabola);
    sum.weights[0] += 1;
    return sum;
}

Sum Curve::grade(double along, size_t interval) const {
    const auto [from, to] = end_grades(*this, interval);
    const double t =
        std::clamp((along - knots[interval]) / (knots[interval + 1] - knots[interval]), 0.0, 1.0);
    return combine(from, 1 - t, to, t);
}

Sum Curve::bend(size_t interval) const {
    const auto [from, to] = end_grades(*this, interval);
    const double per_metre = 1 / (knots[interval + 1] - knots[interval]);
    return combine(from, -per_metre, to, per_metre);
}

double smoothing_radius(const Tier& tier) {
    // A smoothing spline with this radius averages over about four times as much: 50 m x s / (1 - s).
    return std::clamp(12.5 * tier.smoothing / std::max(1 - tier.smoothing, 1e-3), 0.25, 2500.0);
}

Curve make_curve(const Alignment& alignment, double station_spacing) {
    const std::vector<Station>& stations = alignment.stations;
    const double whole = std::max(stations.back().along, shortest);
    Curve curve{{0}, runs_straight(stations[0].tier())};
    if (curve.is_linear) {
        for (const Visit& visit : alignment.visits)
            if (const double along = stations[visit.station].along;
                along > curve.knots.back() + shortest && along < whole - shortest)
                curve.knots.push_back(along);
        curve.knots.push_back(whole);
        return curve;
    }
    // A short alignment still needs a few intervals, to meet a road at each end at its own grade.
    const auto spacing = [&](const Station& station) {
        return std::min(std::max(smoothing_radius(station.tier()) / 1.6, station_spacing),
                        std::max(whole / 3, shortest));
    };
    const auto run_to = [&](double along, double step) {
        const double start = curve.knots.back();
        const int steps = std::max(1, floor_int((along - start) / step + 0.501));
        for (int i = 1; i <= steps; ++i) curve.knots.push_back(mix(start, along, 1.0 * i / steps));
    };
    for (size_t i = 1; i < alignment.last(); ++i) {
        const double step = spacing(stations[i - 1]);
        const bool is_anchor =
            square_of(stations[i].at, 16 * step) != square_of(stations[i - 1].at, 16 * step) ||
            spacing(stations[i]) != step;
        if (is_anchor && stations[i].along > curve.knots.back() + 0.9 * step &&
            stations[i].along < whole - 0.9 * step)
            run_to(stations[i].along, step);
    }
    run_to(whole, spacing(stations.back()));
    return curve;
}

}  // namespace pathground
