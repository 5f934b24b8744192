#include "pathground/profile/survey.h"

#include "pathground/core/parallel.h"
#include "pathground/profile/focus.h"
#include "pathground/profile/guide.h"
#include "pathground/profile/rivers.h"

namespace pathground {
namespace {

size_t probe_count(const Alignment& alignment) {
    return (alignment.last() + probe_stride - 1) / probe_stride + 1;
}

/// Each station, and then the probes beside them.
void write_places(const Alignment& alignment, Vec2* place) {
    for (const Station& station : alignment.stations) *place++ = station.at;
    for (size_t k = 0; k < probe_count(alignment); ++k) {
        const Station& station = alignment.stations[std::min(k * probe_stride, alignment.last())];
        for (const double side : {1.0, -1.0})
            for (const double run : probe_runs(station.tier().earthworks))
                *place++ = station.at + left_of(station.tangent) * (side * (station.reach() + run));
    }
}

/// A lattice of places on the platform, and its corners in case it is too thin for that.
std::vector<Vec2> sounding_places(const Platform& platform) {
    constexpr int steps = 24;
    const Box box = bounds(platform);
    std::vector<Vec2> places;
    for (int row = 0; row < steps; ++row)
        for (int col = 0; col < steps; ++col) {
            const Vec2 p{mix(box.low.x, box.high.x, (col + 0.5) / steps),
                         mix(box.low.y, box.high.y, (row + 0.5) / steps)};
            if (encloses(platform.rings, p)) places.push_back(p);
        }
    return places.empty() ? platform.rings[0] : places;
}

/// The ground plus bed for each alignment, and then each platform. Nothing for what is out of focus.
std::vector<std::vector<double>> read_ground(const Layout& layout, const Site& site,
                                             const std::vector<bool>& wanted) {
    const size_t count = layout.alignments.size();
    std::vector<size_t> starts{0};
    for (size_t id = 0; id < count; ++id) {
        const Alignment& alignment = layout.alignments[id];
        starts.push_back(starts.back() +
                         (wanted[id] ? alignment.stations.size() + 4 * probe_count(alignment) : 0));
    }
    std::vector<Vec2> places(starts.back());
    parallel_for(count, [&](size_t id) {
        if (wanted[id]) write_places(layout.alignments[id], &places[starts[id]]);
    });
    for (size_t id = 0; id < layout.platforms.size(); ++id) {
        if (wanted[count + id] && !known(layout.platforms[id].height))
            for (const Vec2 p : sounding_places(layout.platforms[id])) places.push_back(p);
        starts.push_back(places.size());
    }
    const std::vector<double> base = site.sample(places);
    return parallel_map(wanted.size(), [&](size_t id) {
        std::vector<double> heights(base.data() + starts[id], base.data() + starts[id + 1]);
        for (double& height : heights) height += lift(site);
        return heights;
    });
}

double mean_of_known(const std::vector<double>& heights) {
    double mean = 0, count = 0;
    for (const double height : heights)
        if (known(height)) mean += (height - mean) / ++count;
    return count > 0 ? mean : unknown;
}

/// For each platform, the height of the authored road that comes nearest its centre, if one lies on it.
std::vector<double> authored_levels(const Layout& layout, const std::vector<LongSection>& sections) {
    std::vector<double> levels(layout.platforms.size(), unknown), nearest(levels.size(), infinity);
    for (const auto& [id, platform, range] : layout.landings)
        for (size_t i = range.first;
             i <= range.last && layout.alignments[id].authored && !sections[id].empty(); ++i) {
            const Vec2 at = layout.alignments[id].stations[i].at;
            const double apart = distance(at, layout.platforms[platform].center);
            if (apart >= nearest[platform] || distance_to_platform(layout.platforms[platform], at) > 0.5)
                continue;
            nearest[platform] = apart;
            levels[platform] = sections[id].guide[i];
        }
    return levels;
}

}  // namespace

Survey survey_ground(const Layout& layout, const Site& site, std::vector<Warning>& warnings) {
    const size_t count = layout.alignments.size();
    const std::vector<bool> wanted = in_focus(layout, site);
    std::vector<std::vector<double>> grounds = read_ground(layout, site, wanted);
    Survey survey{std::vector<LongSection>(count)};
    for (size_t id = count; id < grounds.size(); ++id) survey.levels.push_back(mean_of_known(grounds[id]));
    grounds.resize(count);
    parallel_for(count, [&](size_t id) {
        std::vector<double>& heights = grounds[id];
        const size_t stations = std::min(heights.size(), layout.alignments[id].stations.size());
        const auto at = [&](size_t i) { return static_cast<float>(heights[i]); };
        for (size_t i = stations; i < heights.size(); i += 4)
            survey.sections[id].beside.push_back({{{at(i), at(i + 1)}, {at(i + 2), at(i + 3)}}});
        heights.resize(stations);
        heights.shrink_to_fit();
    });

    const auto warn = [&](const Part& part, Vec2 at) {
        warnings.push_back(
            {"no_ground", part.id, at,
             "there is no ground under it, and it is left out; fill the map's voids, or give it heights"});
    };
    std::vector<std::vector<double>> guides = find_guides(layout, grounds);
    for (size_t id = 0; id < count; ++id) {
        survey.sections[id].ground = std::move(grounds[id]);
        survey.sections[id].guide = std::move(guides[id]);
        const Alignment& alignment = layout.alignments[id];
        const Station& middle = alignment.stations[alignment.last() / 2];
        if (wanted[id] && survey.sections[id].empty() && alignment.is_built &&
            site.grid.box().contains(middle.at))
            warn(*middle.road, middle.at);
    }
    survey.sections = with_water_levels(layout, site, std::move(survey.sections));

    const std::vector<double> of_roads = authored_levels(layout, survey.sections);
    for (size_t id = 0; id < layout.platforms.size(); ++id) {
        const Platform& platform = layout.platforms[id];
        if (!wanted[count + id]) continue;
        survey.levels[id] = std::max(survey.levels[id], dry_height(platform.part->tier));
        for (const double level : {of_roads[id], platform.height})
            if (known(level)) survey.levels[id] = level;
        if (!known(survey.levels[id])) warn(*platform.part, platform.center);
    }
    return survey;
}

}  // namespace pathground
