#include "pathground/design/surface.h"

#include "pathground/core/parallel.h"
#include "pathground/design/contacts.h"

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

struct Level {
    size_t station;
    double height;
};

/// Sets a track's heights at the levels, which are in order, and fades each change out over the free
/// stations beside it.
void ease_onto(const std::vector<Level>& levels, Track track, double rate, std::vector<Station>& stations) {
    std::vector<double> changes;
    for (const Level& level : levels)
        changes.push_back(level.height - height_of(stations[level.station], track));
    for (size_t k = 0; k < levels.size(); ++k) {
        Station& from = stations[levels[k].station];
        height_of(from, track) = levels[k].height;
        for (const Direction way : {forward, backward}) {
            const size_t stop = is_at_end(k, way, levels.size()) ? none : levels[stepped(k, way)].station;
            const double room = stop != none ? std::abs(stations[stop].along - from.along) : infinity;
            const double reach = std::min(room, std::clamp(std::abs(changes[k]) / rate, 4 * from.half_width,
                                                           100.0 + 4 * from.half_width));
            for (const size_t i : Beyond{levels[k].station, way, stations.size()}) {
                const double run = std::abs(stations[i].along - from.along);
                if (i == stop || run >= reach) break;
                height_of(stations[i], track) += changes[k] * (1 - smoothstep(run / reach));
            }
        }
    }
}

/// The stations of a fold share one point, which can have only one height.
void level_folds(Alignment& alignment) {
    for (const Side side : {left, right}) {
        std::vector<Level> levels;
        for (const Fold& fold : alignment.folds) {
            const double height =
                (alignment.stations[fold.first].edge[side].z + alignment.stations[fold.last].edge[side].z) /
                2;
            for (size_t i = fold.first; i <= fold.last && fold.side == side; ++i)
                levels.push_back({i, height});
        }
        ease_onto(levels, side, infinity, alignment.stations);
    }
}

void raise(Alignment& alignment) {
    for (Station& station : alignment.stations)
        for (Vec3& edge : station.edge) {
            const double across = std::clamp(cross(station.tangent, plan(edge) - station.at),
                                             -station.half_width, station.half_width);
            edge.z = station.height + across * station.tilt;
        }
    for (const Fold& fold : alignment.folds) {
        const auto height = [&](size_t i) -> double& { return alignment.stations[i].edge[fold.side].z; };
        const double arriving = mix(height(fold.first), height(fold.first - 1), fold.before);
        height(fold.last) = mix(height(fold.last), height(fold.last + 1), fold.after);
        height(fold.first) = arriving;
    }
    level_folds(alignment);
}

void twist(const Layout& layout, Alignment& alignment) {
    const std::vector<Contact>& contacts = alignment.contacts;
    for (const Track track : {Track{left}, Track{right}, centre}) {
        std::vector<Level> levels;
        for (size_t i = 0; i < contacts.size();) {
            const size_t station = contacts[i].station;
            const Vec2 p = place_of(alignment.stations[station], track);
            const bool is_alone = i + 1 == contacts.size() || contacts[i + 1].station != station;
            double height = 0, weights = 0;
            for (; i < contacts.size() && contacts[i].station == station; ++i) {
                const double weight = is_alone ? 1 : contact_weight(layout, contacts[i], p);
                weights += weight;
                height += (parent_height(layout, contacts[i], p) - height) * (weight / weights);
            }
            levels.push_back({station, height});
        }
        ease_onto(levels, track, twist_rate, alignment.stations);
    }
}

/// Keeps a draped surface within what can be stored, and rounds away the arithmetic's last digits, which
/// depend on the whole length of the alignment.
void finish(Alignment& alignment, const Site& site) {
    constexpr double quantum = 0x1p-13;
    const Rounder rounder(site.storage);
    level_folds(alignment);
    for (Station& station : alignment.stations)
        for (const Track track : {Track{left}, Track{right}, centre}) {
            double& height = height_of(station, track);
            const double datum = known(station.ground) ? station.ground : 0;
            height = datum + std::round((height - datum) / quantum) * quantum;
            if (station.road->role != Role::tunnel) height = std::max(height, rounder.floor() + lift(site));
            if (station.road->role == Role::ground) height = std::min(height, rounder.ceiling() + lift(site));
        }
    for (const Fold& fold : alignment.folds)
        for (size_t i = fold.first; i <= fold.last; ++i)
            alignment.stations[i].edge[fold.side] = alignment.stations[fold.first].edge[fold.side];
}

}  // namespace

void raise_surfaces(Layout& layout, const Site& site, int stage) {
    std::vector<Alignment*> alignments;
    for (Alignment& alignment : layout.alignments)
        if (alignment.stage == stage && !alignment.left_out) alignments.push_back(&alignment);
    parallel_for(alignments.size(), [&](size_t i) { raise(*alignments[i]); });
    // A road can be the parent of another at one junction and its arm at the next, so one pass in order is
    // not enough.
    for (int pass = 0; pass < 3; ++pass)
        for (Alignment* alignment : alignments) {
            const auto may_move = [&](const Contact& contact) {
                return !contact.to_platform() && layout.alignments[contact.parent].stage == stage;
            };
            if (pass == 0 || std::any_of(alignment->contacts.begin(), alignment->contacts.end(), may_move))
                twist(layout, *alignment);
        }
    parallel_for(alignments.size(), [&](size_t i) {
        Alignment& alignment = *alignments[i];
        if (!alignment.authored) finish(alignment, site);
        if (alignment.closed) alignment.stations.back().edge = alignment.stations.front().edge;
    });
}

}  // namespace pathground
