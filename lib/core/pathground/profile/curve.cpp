#include "pathground/profile/curve.h"

#include <set>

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

/// Adds evenly spaced knots up to `along`.
void run_to(double along, int steps, Curve& curve) {
    const double start = curve.knots.back();
    for (int i = 1; i < steps; ++i) curve.knots.push_back(mix(start, along, 1.0 * i / steps));
    curve.knots.push_back(along);
}

/// Whether a station is the first in a square of the lattice that knots this far apart are anchored to.
bool is_anchor(const std::vector<Station>& stations, size_t i, double step) {
    return square_of(stations[i].at, 16 * step) != square_of(stations[i - 1].at, 16 * step);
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

double crest_radius(const Tier& tier) {
    // At the design speed it changes a car's weight by 5%. But a road that is to hug the land must be able
    // to.
    constexpr double acceleration = 0.5, smoothing_radii = 200;
    const double speed = tier.speed / 3.6;
    return std::min(speed * speed / acceleration, smoothing_radii * smoothing_radius(tier));
}

Curve height_curve(const Alignment& alignment, std::span<const size_t> breaks, double station_spacing) {
    const std::vector<Station>& stations = alignment.stations;
    const double whole = std::max(stations.back().along, shortest);
    Curve curve{{0}, runs_straight(stations[0].tier())};
    if (curve.is_linear) {
        std::set<size_t> corners;
        for (const Visit& visit : alignment.visits) corners.insert(visit.station);
        for (const HeightPin& pin : alignment.pins) corners.insert(pin.station);
        for (const size_t corner : corners)
            if (const double along = stations[corner].along;
                along > curve.knots.back() + shortest && along < whole - shortest)
                curve.knots.push_back(along);
        curve.knots.push_back(whole);
        return curve;
    }
    // A short alignment still needs a few intervals, to meet a road at each end at its own grade.
    const auto spacing = [&](const Station& station) {
        // Over a 25th of its radius, a crest changes the grade by 4%.
        const double over_crest = std::min(crest_radius(station.tier()) / 25, 6.0);
        return std::min(std::max({smoothing_radius(station.tier()) / 1.6, over_crest, station_spacing}),
                        std::max(whole / 3, shortest));
    };
    bool is_after_break = false;
    const auto run = [&](double along, double step, bool is_break) {
        const double gap = along - curve.knots.back();
        // It takes three intervals to get from one given height and grade to another.
        const int least =
            is_break && is_after_break ? std::min(3, floor_int(gap / (1.5 * station_spacing))) : 1;
        run_to(along, std::max(least, floor_int(gap / step + 0.501)), curve);
        is_after_break = is_break;
    };
    auto next_break = breaks.begin();
    for (size_t i = 1; i < alignment.last(); ++i) {
        while (next_break != breaks.end() && *next_break < i) ++next_break;
        const bool is_break = next_break != breaks.end() && *next_break == i;
        const double step = spacing(stations[i - 1]), along = stations[i].along;
        const double room = is_break ? std::min(0.9 * step, 1.4 * station_spacing) : 0.9 * step;
        const double limit = is_break || next_break == breaks.end() ? whole : stations[*next_break].along;
        if ((is_break || is_anchor(stations, i, step) || spacing(stations[i]) != step) &&
            along > curve.knots.back() + room && along < limit - room)
            run(along, step, is_break);
    }
    run(whole, spacing(stations.back()), next_break != breaks.end() && breaks.back() == alignment.last());
    return curve;
}

Curve twist_curve(const Alignment& alignment, StationRange range) {
    const std::vector<Station>& stations = alignment.stations;
    Curve curve{{stations[range.first].along}};
    const double end = std::max(stations[range.last].along, curve.knots[0] + shortest);
    const auto spacing = [&](size_t i) { return std::clamp(3 * stations[i].half_width, 3.0, 12.0); };
    const auto run = [&](double along, double step) {
        run_to(along, floor_int((along - curve.knots.back()) / step + 0.501), curve);
    };
    for (size_t i = range.first + 1; i < range.last; ++i)
        if (is_anchor(stations, i, 8) && stations[i].along > curve.knots.back() + 4 * spacing(i) &&
            stations[i].along < end - 4 * spacing(i))
            run(stations[i].along, spacing(i));
    run(end, spacing(range.last));
    return curve;
}

}  // namespace pathground
