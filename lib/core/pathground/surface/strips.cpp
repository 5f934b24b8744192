#include "pathground/surface/strips.h"

#include <utility>

#include "pathground/alignment/locate.h"
#include "pathground/alignment/platforms.h"

namespace pathground {
namespace {

/// A stretch of one road between two places that count stations.
struct Stretch {
    const Road* road;
    double from, to;
    std::array<bool, 2> welded{};  // Whether the same kind of surface carries on from each end.
};

std::vector<Stretch> stretches_of(const Alignment& alignment, const std::vector<Trim>& trims) {
    std::vector<Stretch> stretches;
    // The surface just behind: its role, and whether it is the last stretch.
    std::optional<Role> behind;
    bool is_open = false;
    const auto move_onto = [&](Role role) {
        if (is_open) stretches.back().welded[1] = behind == role;
        is_open = false;
        return std::exchange(behind, role) == role;
    };
    if (alignment.closed) behind = alignment.stations.back().road->role;
    auto trim = trims.begin();
    for (double place = 0; place < static_cast<double>(alignment.last());) {
        const auto i = static_cast<size_t>(place);
        const Road* road = alignment.stations[i].road;
        double end = std::min(std::floor(place) + 1, trim != trims.end() ? trim->from : infinity);
        if (end <= place) {
            move_onto(trim->role);
            end = (trim++)->to;
        } else if (alignment.stations[i].swallowed && alignment.stations[i + 1].swallowed) {
            move_onto(Role::ground);
        } else if (is_open && stretches.back().road == road) {
            stretches.back().to = end;
        } else {
            const bool welded = move_onto(road->role);
            stretches.push_back({road, place, end, {welded}});
            is_open = true;
        }
        place = end;
    }
    if (alignment.closed) move_onto(alignment.stations.front().road->role);
    return stretches;
}

Footprint build_strip(const Alignment& alignment, const Stretch& stretch) {
    Footprint strip = styled_as(*stretch.road, stretch.road->role, 0);
    const auto sections = static_cast<size_t>(stretch.to - stretch.from) + 3;
    strip.vertices.reserve(2 * sections);
    strip.triangles.reserve(2 * sections);
    std::array<uint32_t, 2> last{0, 1};
    for (double place = stretch.from;; place = std::min(std::floor(place) + 1, stretch.to)) {
        const size_t station = std::min(static_cast<size_t>(place), alignment.last() - 1);
        const Place between{station, place - static_cast<double>(station)};
        strip.along.push_back(static_cast<float>(value_at(alignment, between, &Station::along)));
        strip.width = std::max(strip.width, 2 * alignment.stations[station].half_width);
        std::array<uint32_t, 2> next{};
        const auto section = section_at(alignment, place);
        for (const Side side : {left, right}) {
            next[side] = static_cast<uint32_t>(strip.vertices.size());
            strip.vertices.push_back(section[side]);
            // The sections of a fold share one vertex, so that no outline is left between them.
            if (plan(strip.vertices[last[side]]) == plan(section[side])) next[side] = last[side];
        }
        strip.add_triangle(last[right], next[right], next[left]);
        strip.add_triangle(last[right], next[left], last[left]);
        last = next;
        if (place == stretch.to) break;
    }
    if (stretch.welded[0]) strip.seams.push_back({0, 1});
    if (stretch.welded[1]) strip.seams.push_back(last);
    return strip;
}

}  // namespace

std::vector<Footprint> build_strips(const Alignment& alignment, const std::vector<Trim>& trims) {
    std::vector<Footprint> strips;
    for (const Stretch& stretch : stretches_of(alignment, trims))
        strips.push_back(build_strip(alignment, stretch));
    return strips;
}

std::vector<Centerline> build_centerlines(const Alignment& alignment) {
    const std::vector<Station>& stations = alignment.stations;
    std::vector<Centerline> lines;
    for (size_t first = 0, last = 0; first < alignment.last(); first = last) {
        const Station& start = stations[first];
        while (last < alignment.last() && stations[last].road == start.road &&
               stations[last].reversed == start.reversed)
            ++last;
        Centerline line{start.road->id, start.road->tier_name, start.road->role};
        for (size_t k = 0; k <= last - first; ++k) {
            const Station& station = stations[start.reversed ? last - k : first + k];
            if (k > 0 && plan(line.points.back()) == station.at) continue;
            // Twisting onto a junction changes the tilt, but so does a fold, which is not a bank.
            const Vec3 across = station.edge[left] - station.edge[right];
            const bool is_square = std::abs(length(plan(across)) / (2 * station.half_width) - 1) < 0.01 &&
                                   std::abs(dot(plan(across), station.tangent)) < 0.01;
            const double tilt =
                is_square && !alignment.authored ? across.z / (2 * station.half_width) : station.tilt;
            line.points.push_back(at_height(station.at, station.height));
            line.widths.push_back(2 * station.half_width);
            line.banks.push_back(degrees(std::atan(start.reversed ? -tilt : tilt)));
        }
        if (line.points.size() > 1) lines.push_back(std::move(line));
    }
    return lines;
}

}  // namespace pathground
