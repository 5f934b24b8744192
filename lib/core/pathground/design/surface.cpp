#include "pathground/design/surface.h"

#include "pathground/core/parallel.h"
#include "pathground/design/ties.h"

namespace pathground {
namespace {

/// The steepest that an edge climbs, relative to its road, to get onto another surface.
constexpr double twist_rate = 0.02;

/// The left edge, the right edge, or the centre.
using Track = size_t;
constexpr Track centre = 2;

double& height_of(Station& station, Track track) {
    return track == centre ? station.height : station.edge[track].z;
}
Vec2 place_of(const Station& station, Track track) {
    return track == centre ? station.at : plan(station.edge[track]);
}

struct Target {
    size_t station;
    double height;
};

/// Sets a track's heights at the targets, which are in order, and fades each change out over the free
/// stations beside it.
void ease_onto(const std::vector<Target>& targets, Track track, double rate, std::vector<Station>& stations) {
    std::vector<double> changes;
    for (const Target& target : targets)
        changes.push_back(target.height - height_of(stations[target.station], track));
    for (size_t k = 0; k < targets.size(); ++k) {
        Station& from = stations[targets[k].station];
        height_of(from, track) = targets[k].height;
        for (const size_t step : {size_t{1}, none}) {
            const size_t stop = k + step < targets.size() ? targets[k + step].station : none;
            const double room = stop != none ? std::abs(stations[stop].along - from.along) : infinity;
            const double reach = std::min(room, std::clamp(std::abs(changes[k]) / rate, 4 * from.half_width,
                                                           100.0 + 4 * from.half_width));
            for (size_t i = targets[k].station + step; i != stop && i < stations.size(); i += step) {
                const double run = std::abs(stations[i].along - from.along);
                if (run >= reach) break;
                height_of(stations[i], track) += changes[k] * (1 - smoothstep(run / reach));
            }
        }
    }
}

/// The stations of a fold share one point, which can have only one height.
void level_folds(Stroke& stroke) {
    for (const Side side : {left, right}) {
        std::vector<Target> targets;
        for (const Fold& fold : stroke.folds) {
            const double height =
                (stroke.stations[fold.first].edge[side].z + stroke.stations[fold.last].edge[side].z) / 2;
            for (size_t i = fold.first; i <= fold.last && fold.side == side; ++i)
                targets.push_back({i, height});
        }
        ease_onto(targets, side, infinity, stroke.stations);
    }
}

void raise(Stroke& stroke) {
    for (Station& station : stroke.stations)
        for (Vec3& edge : station.edge) {
            const double across = std::clamp(cross(station.tangent, plan(edge) - station.at),
                                             -station.half_width, station.half_width);
            edge.z = station.height + across * station.tilt;
        }
    for (const Fold& fold : stroke.folds) {
        const auto height = [&](size_t i) -> double& { return stroke.stations[i].edge[fold.side].z; };
        const double arriving = mix(height(fold.first), height(fold.first - 1), fold.before);
        height(fold.last) = mix(height(fold.last), height(fold.last + 1), fold.after);
        height(fold.first) = arriving;
    }
    level_folds(stroke);
}

void twist(const Layout& layout, Stroke& stroke) {
    const std::vector<Tie>& ties = stroke.ties;
    for (const Track track : {Track{left}, Track{right}, centre}) {
        std::vector<Target> targets;
        for (size_t i = 0; i < ties.size();) {
            const size_t station = ties[i].station;
            const Vec2 p = place_of(stroke.stations[station], track);
            const bool is_alone = i + 1 == ties.size() || ties[i + 1].station != station;
            double height = 0, weights = 0;
            for (; i < ties.size() && ties[i].station == station; ++i) {
                const double weight = is_alone ? 1 : tie_weight(layout, ties[i], p);
                weights += weight;
                height += (host_height(layout, ties[i], p) - height) * (weight / weights);
            }
            targets.push_back({station, height});
        }
        ease_onto(targets, track, twist_rate, stroke.stations);
    }
}

/// Keeps a draped surface within what can be stored, and rounds away the arithmetic's last digits, which
/// depend on the whole length of the stroke.
void finish(Stroke& stroke, const Site& site) {
    constexpr double quantum = 0x1p-13;
    const Rounder rounder(site.storage);
    level_folds(stroke);
    for (Station& station : stroke.stations)
        for (const Track track : {Track{left}, Track{right}, centre}) {
            double& height = height_of(station, track);
            const double datum = known(station.ground) ? station.ground : 0;
            height = datum + std::round((height - datum) / quantum) * quantum;
            if (station.road->role != Role::tunnel) height = std::max(height, rounder.floor() + lift(site));
            if (station.road->role == Role::ground) height = std::min(height, rounder.ceiling() + lift(site));
        }
    for (const Fold& fold : stroke.folds)
        for (size_t i = fold.first; i <= fold.last; ++i)
            stroke.stations[i].edge[fold.side] = stroke.stations[fold.first].edge[fold.side];
}

}  // namespace

void raise_surfaces(Layout& layout, const Site& site, int stage) {
    std::vector<Stroke*> strokes;
    for (Stroke& stroke : layout.strokes)
        if (stroke.stage == stage && !stroke.left_out) strokes.push_back(&stroke);
    parallel_for(strokes.size(), [&](size_t i) { raise(*strokes[i]); });
    // A road can host another at one junction and be its arm at the next, so one pass in order is not enough.
    for (int pass = 0; pass < 3; ++pass)
        for (Stroke* stroke : strokes) {
            const auto may_move = [&](const Tie& tie) {
                return !tie.to_platform() && layout.strokes[tie.host].stage == stage;
            };
            if (pass == 0 || std::any_of(stroke->ties.begin(), stroke->ties.end(), may_move))
                twist(layout, *stroke);
        }
    parallel_for(strokes.size(), [&](size_t i) {
        Stroke& stroke = *strokes[i];
        if (!stroke.authored) finish(stroke, site);
        if (stroke.closed) stroke.stations.back().edge = stroke.stations.front().edge;
    });
}

}  // namespace pathground
