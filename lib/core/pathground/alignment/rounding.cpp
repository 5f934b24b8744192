#include "pathground/alignment/rounding.h"

// Each corner shifts the drawn line onto its arc. The shifts add up, so an arc may run on past a short leg.
// A smooth shift the other way then brings the line back onto each pin: an end, or a junction.
namespace pathground {
namespace {

/// Metres to either side of a corner. A longer arc would carry an edit far, and look no better.
constexpr double longest_tangent = 200, shortest_tangent = 0.05;
/// A pin draws the line back over this many of its arcs' tangents.
constexpr double pin_tangents = 4;
/// An arc of under this many half widths in radius reaches past its neighbours, to open out to the second.
constexpr double tightest_radius = 1.8, opened_radius = 3;
/// The chords of an arc turn by at most this much, and stray from it by at most this many metres.
constexpr double chord_turn = 5 * pi / 180, chord_sag = 0.01;

struct Corner {
    double along = 0;
    Vec2 in, out;
    double angle = 0;    // To the left.
    double tangent = 0;  // Metres from the corner to each end of its arc.
    size_t leg = 0;      // The one that leaves it.
};

struct Pin {
    double along = 0;
    double reach = 0;  // How far to each side the line is drawn back. 0: no arc passes here.
};

double max_offset_of(const Leg& leg) {
    const Road& road = *leg.road;
    if (road.spline || !road.handles.empty()) return 0;
    const std::optional<double> given =
        road.tiers.empty() ? road.tier.max_offset : tier_at(road, leg.from.place).max_offset;
    return given.value_or(leg.from.width / 2);
}

/// The tangent of the widest arc that stays within `offset` of both legs, and within twice that of the
/// corner.
double widest_tangent(double angle, double offset) {
    const double cosine = std::cos(angle / 2);
    return std::min(longest_tangent, std::tan(angle / 2) * offset / (1 - cosine) * std::min(1.0, 2 * cosine));
}

std::vector<Corner> corners_of(const Route& route, const std::vector<double>& along) {
    constexpr double straight = 0.1 * pi / 180;
    const auto direction = [&](size_t i) { return unit(route.legs[i].to.at - route.legs[i].from.at); };
    std::vector<Corner> corners;
    for (size_t i = 1; i < route.legs.size(); ++i) {
        const Corner corner{along[i], direction(i - 1), direction(i), turn(direction(i - 1), direction(i)), 0,
                            i};
        if (std::abs(corner.angle) > straight && along[i - 1] < along[i] && along[i] < along[i + 1])
            corners.push_back(corner);
    }
    return corners;
}

/// The whole turn of the corners within `reach` of one.
double turn_around(const std::vector<Corner>& corners, size_t id, double reach) {
    double angle = corners[id].angle;
    for (const Direction way : {forward, backward})
        for (const size_t i : Beyond{id, way, corners.size()}) {
            if (std::abs(corners[i].along - corners[id].along) > reach) break;
            angle += corners[i].angle;
        }
    return std::abs(angle);
}

double tangent_of(const Route& route, const std::vector<Corner>& corners, size_t id,
                  const std::vector<Pin>& pins) {
    const Corner& corner = corners[id];
    const double angle = std::abs(corner.angle);
    // A leg is shared between its two corners by how far each turns.
    double room = infinity;
    for (const Direction way : {forward, backward})
        if (!is_at_end(id, way, corners.size())) {
            const Corner& next = corners[stepped(id, way)];
            room =
                std::min(room, std::abs(next.along - corner.along) * angle / (angle + std::abs(next.angle)));
        }
    const auto pin =
        std::partition_point(pins.begin(), pins.end(), [&](Pin p) { return p.along < corner.along; });
    const bool is_pinned = pin->along == corner.along;
    room =
        std::min({room, corner.along - (pin - 1)->along, (is_pinned ? pin + 1 : pin)->along - corner.along});

    const Leg& leg = route.legs[corner.leg];
    const double radius = opened_radius * leg.from.width / 2;
    if (room < tightest_radius * leg.from.width / 2 * std::tan(angle / 2))
        room = radius * std::max(std::tan(std::min(angle, 2.0) / 2), turn_around(corners, id, radius) / 2);
    if (route.closed) room = std::min({room, corner.along, pins.back().along - corner.along});
    const double offset = std::min(max_offset_of(leg), max_offset_of(route.legs[corner.leg - 1]));
    const double tangent = std::min(room, widest_tangent(angle, is_pinned ? offset / 2 : offset));
    const bool is_already_a_chord = angle <= chord_turn && angle * tangent / 4 <= chord_sag;
    return is_already_a_chord ? 0 : tangent;
}

/// The step from the drawn line onto a corner's arc.
Vec2 shift_of(const Corner& corner, double along) {
    const double past = along - corner.along, radius = corner.tangent / std::tan(corner.angle / 2);
    const double swept = corner.angle * (past + corner.tangent) / (2 * corner.tangent);
    const Vec2 on_arc = corner.in * (radius * std::sin(swept) - corner.tangent) +
                        left_of(corner.in) * (radius * (1 - std::cos(swept)));
    return on_arc - (past < 0 ? corner.in : corner.out) * past;
}

/// A place on the drawn line, and how far it moves.
struct Sample {
    double along = 0;
    double step = 0;  // To the next one of its arc. 0 for a drawn vertex.
    Vec2 shift;
};
using Samples = std::vector<Sample>;

std::span<Sample> between(Samples& samples, double from, double to) {
    const auto past = [&](double along) {
        return std::partition_point(samples.begin(), samples.end(),
                                    [=](const Sample& s) { return s.along < along; });
    };
    return {past(from), past(to)};
}

/// How far before and after itself a pin draws the line back: right up to the next pin, if that is near.
std::array<double, 2> support_of(const std::vector<Pin>& pins, size_t id) {
    const auto toward = [&](Direction way) {
        if (is_at_end(id, way, pins.size())) return 0.0;
        const Pin& next = pins[stepped(id, way)];
        const double gap = std::abs(next.along - pins[id].along);
        return gap < pins[id].reach + next.reach ? gap : pins[id].reach;
    };
    return {toward(backward), toward(forward)};
}

/// The drawn vertices, and enough places between them to trace every curve.
Samples samples_for(const std::vector<double>& along, const std::vector<Corner>& corners,
                    const std::vector<Pin>& pins) {
    Samples all;
    const auto add = [&](double from, double to, int steps) {
        for (int i = 0; i <= steps && from < to; ++i)
            if (const double place = mix(from, to, 1.0 * i / steps); place > 0 && place < along.back())
                all.push_back({place, (to - from) / steps});
    };
    for (const Corner& corner : corners) {
        const double half_turn = std::abs(corner.angle) / 2;
        const int steps = ceil_int(
            std::max(half_turn / chord_turn, std::sqrt(half_turn * corner.tangent / (8 * chord_sag))));
        add(corner.along - corner.tangent, corner.along + corner.tangent, 2 * steps);
    }
    for (size_t id = 0; id < pins.size(); ++id) {
        if (pins[id].reach == 0) continue;
        const auto [before, after] = support_of(pins, id);
        add(pins[id].along - before, pins[id].along, std::clamp(ceil_int(before / 2), 1, 16));
        add(pins[id].along, pins[id].along + after, std::clamp(ceil_int(after / 2), 1, 16));
    }
    for (const double vertex : along) all.push_back({vertex});
    std::sort(all.begin(), all.end(), [](const Sample& a, const Sample& b) {
        return std::pair(a.along, a.step) < std::pair(b.along, b.step);
    });

    Samples kept;
    auto next_vertex = along.begin();
    for (const Sample& sample : all) {
        if (sample.step == 0) ++next_vertex;
        if (sample.step == 0 ||
            std::min(sample.along - kept.back().along, *next_vertex - sample.along) > 0.45 * sample.step)
            kept.push_back(sample);
    }
    return kept;
}

/// Takes away a cubic Hermite curve through the pins' shifts.
void draw_back(const std::vector<Pin>& pins, Samples& samples) {
    std::vector<Vec2> shifts;
    for (const Pin& pin : pins) shifts.push_back(between(samples, pin.along, infinity)[0].shift);
    for (size_t id = 0; id < pins.size(); ++id) {
        if (pins[id].reach == 0) continue;
        const double along = pins[id].along;
        const auto [before, after] = support_of(pins, id);
        const auto slope_toward = [&](Direction way, double run) {
            if (run == 0) return Vec2{};
            const size_t next = stepped(id, way);
            const bool is_reached = run == std::abs(pins[next].along - along);
            return ((is_reached ? shifts[next] : Vec2{}) - shifts[id]) * (static_cast<double>(way) / run);
        };
        const double share_after = before == 0 ? 1 : after == 0 ? 0 : before / (before + after);
        const Vec2 slope = mix(slope_toward(backward, before), slope_toward(forward, after), share_after);
        for (Sample& sample : between(samples, along - before, along + std::max(after, 1e-9))) {
            const double past = sample.along - along;
            const double t = past == 0 ? 0 : std::abs(past) / (past < 0 ? before : after);
            sample.shift =
                sample.shift - shifts[id] * (1 - smoothstep(t)) - slope * (past * (1 - t) * (1 - t));
        }
    }
    for (const Pin& pin : pins)
        for (Sample& sample : between(samples, pin.along, pin.along + 1e-9)) sample.shift = {};
}

/// Whether a shift takes a place on a leg further than `max_offset` from the drawn line.
bool strays(const Route& route, size_t leg, Vec2 drawn, Vec2 shift) {
    const double offset = max_offset_of(route.legs[leg]) + 1e-3;
    if (length(shift) <= offset) return false;
    const auto distance_to = [&](size_t i, Vec2 p) {
        return distance_to_segment(route.legs[i].from.at, route.legs[i].to.at, p);
    };
    for (const Direction way : {forward, backward})
        for (const size_t i : Beyond{leg, way, route.legs.size()}) {
            if (distance_to(i, drawn) > 2 * length(shift)) break;
            if (distance_to(i, drawn + shift) <= offset) return false;
        }
    return distance_to(leg, drawn + shift) > offset;
}

/// Metres along the route of the samples that stray, in order.
std::vector<double> stray_places(const Route& route, const std::vector<double>& along,
                                 const Samples& samples) {
    std::vector<double> places;
    size_t leg = 0;
    for (const Sample& sample : samples) {
        while (leg + 1 < route.legs.size() && along[leg + 1] <= sample.along) ++leg;
        const double run = along[leg + 1] - along[leg];
        const Vec2 drawn = mix(route.legs[leg].from.at, route.legs[leg].to.at,
                               run > 0 ? (sample.along - along[leg]) / run : 0);
        if (strays(route, leg, drawn, sample.shift)) places.push_back(sample.along);
    }
    return places;
}

/// How far the line moves, for arcs of the corners' sizes.
Samples shifted(const std::vector<double>& along, const std::vector<Corner>& corners, std::vector<Pin> pins) {
    for (const Corner& corner : corners) {
        const double reach = corner.tangent - 1e-6;
        auto pin = std::partition_point(pins.begin(), pins.end(),
                                        [&](Pin p) { return p.along < corner.along - reach; });
        for (; pin != pins.end() && pin->along < corner.along + reach; ++pin)
            pin->reach = std::max(pin->reach, std::min(pin_tangents * corner.tangent, longest_tangent));
    }
    Samples samples = samples_for(along, corners, pins);
    for (const Corner& corner : corners)
        for (Sample& sample : between(samples, corner.along - corner.tangent, corner.along + corner.tangent))
            sample.shift = sample.shift + shift_of(corner, sample.along);
    draw_back(pins, samples);
    return samples;
}

Route traced(const Route& drawn, const std::vector<double>& along, const Samples& samples) {
    Route route{drawn, {}, drawn.stops};
    std::vector<size_t> new_vertex{0};
    size_t leg = 0;
    Vec2 last = drawn.legs[0].from.at;
    for (size_t i = 1; i < samples.size(); ++i) {
        const Leg& old = drawn.legs[leg];
        const bool ends_leg = samples[i].step == 0;
        // `along` carries rounding from the whole line before it, which must not leak an edit this far.
        const auto snapped = [](double value) { return std::round(value * 0x1p16) * 0x1p-16; };
        const double share =
            ends_leg ? 1 : snapped((samples[i].along - along[leg]) / (along[leg + 1] - along[leg]));
        Leg piece = old;
        if (route.legs.size() > new_vertex.back()) piece.from = route.legs.back().to;
        piece.to = mix_points(old.from, old.to, share);
        piece.from.at = last;
        last = piece.to.at = piece.to.at + Vec2{snapped(samples[i].shift.x), snapped(samples[i].shift.y)};
        route.legs.push_back(piece);
        if (ends_leg) new_vertex.push_back(route.legs.size());
        leg += ends_leg ? 1 : 0;
    }
    for (Stop& stop : route.stops) stop.vertex = new_vertex[stop.vertex];
    return route;
}

}  // namespace

Route rounded(Route route) {
    if (route.authored || !route.is_built || route.legs[0].road->has_sections) return route;
    std::vector<double> along{0};
    for (const Leg& leg : route.legs) along.push_back(along.back() + distance(leg.from.at, leg.to.at));
    std::vector<Pin> pins{{0}};
    for (const Stop& stop : route.stops)
        if (along[stop.vertex] > pins.back().along) pins.push_back({along[stop.vertex]});
    if (along.back() > pins.back().along) pins.push_back({along.back()});

    std::vector<Corner> corners = corners_of(route, along);
    for (size_t id = 0; id < corners.size(); ++id) corners[id].tangent = tangent_of(route, corners, id, pins);
    // Arcs that overlap can stray further together than each does alone, and are then made smaller.
    for (;;) {
        std::erase_if(corners, [](const Corner& corner) { return corner.tangent < shortest_tangent; });
        if (corners.empty()) return route;
        const Samples samples = shifted(along, corners, pins);
        const std::vector<double> places = stray_places(route, along, samples);
        if (places.empty()) return traced(route, along, samples);
        bool has_shrunk = false;
        // The arcs that pass there, or else those that a pin draws back from afar.
        for (double tangents = 1; !has_shrunk; tangents *= 2)
            for (Corner& corner : corners) {
                const auto place =
                    std::lower_bound(places.begin(), places.end(), corner.along - tangents * corner.tangent);
                if (place == places.end() || *place > corner.along + tangents * corner.tangent) continue;
                corner.tangent *= 0.85;
                has_shrunk = true;
            }
    }
}

}  // namespace pathground
