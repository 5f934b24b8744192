#include "pathground/corridor/corridor.h"

#include "pathground/core/parallel.h"

namespace pathground {
namespace {

/// Metres by which leaving out a station may move a draped surface: in plan, in height, and by twisting it.
constexpr double plan_tolerance = 0.001, height_tolerance = 0.008, twist_tolerance = 0.005;
constexpr double longest_segment = 40;

using Sections = std::vector<Section>;

/// For each station, the fall from its centre to each edge, per metre. It gives way to the bank, and to a
/// junction, whose roads must lie on one surface.
std::vector<double> crowns_of(const Alignment& alignment, const Profile& profile,
                              std::span<const StationRange> shared) {
    constexpr double easing = 15;  // Metres.
    const std::vector<Station>& stations = alignment.stations;
    std::vector<double> crowns(stations.size());
    if (alignment.is_river || stations[0].road->has_sections ||
        std::none_of(stations.begin(), stations.end(),
                     [](const Station& station) { return station.tier().crown > 0; }))
        return crowns;
    std::vector<double> clear(stations.size(), easing);
    for (const StationRange range : shared) std::fill_n(&clear[range.first], range.last - range.first + 1, 0);
    for (size_t i = 0; i < stations.size(); ++i) crowns[i] = stations[i].tier().crown;
    sweep_both_ways(stations.size(), [&](size_t from, size_t to) {
        // Nor does it change at a stroke from one road to the next.
        constexpr double fastest = 0.004;
        const double run = std::abs(stations[to].along - stations[from].along);
        clear[to] = std::min(clear[to], clear[from] + run);
        crowns[to] = std::min(crowns[to], crowns[from] + fastest * run);
    });
    for (size_t i = 0; i < stations.size(); ++i)
        crowns[i] = std::max(0.0, crowns[i] - std::abs(profile.tilt[i])) * smoothstep(clear[i] / easing);
    return crowns;
}

Section section_at(const Alignment& alignment, const Profile& profile, size_t i, double crown) {
    const Station& station = alignment.stations[i];
    Section section{.station = i, .height = profile.height[i], .is_crowned = crown > 0};
    for (const Side side : {left, right}) {
        const double across = cross(station.tangent, station.edge[side] - station.at);
        section.edge[side] = section.height +
                             std::clamp(across, -station.half_width, station.half_width) * profile.tilt[i] -
                             crown * station.half_width;
    }
    return section;
}

/// The stations of a fold share one point, which can have only one height. The solve brings a draped road
/// near that, and the edge eases the rest of the way from each side.
void close_fold(const Alignment& alignment, const Fold& fold, Sections& sections) {
    const auto height = [&](size_t i) -> double& { return sections[i].edge[fold.side]; };
    const double arriving = mix(height(fold.first), height(fold.first - 1), fold.before);
    const double leaving = mix(height(fold.last), height(fold.last + 1), fold.after);
    const double middle = (arriving + leaving) / 2;
    for (const auto& [end, way, change] : {std::tuple(fold.first, backward, middle - arriving),
                                           std::tuple(fold.last, forward, middle - leaving)}) {
        const Station& corner = alignment.stations[end];
        for (const size_t i : Beyond{end, way, sections.size()}) {
            const double share =
                std::abs(alignment.stations[i].along - corner.along) / (4 * corner.half_width);
            if (share >= 1) break;
            height(i) += change * (1 - smoothstep(share));
        }
    }
    for (size_t i = fold.first; i <= fold.last; ++i) height(i) = middle;
}

/// Keeps a draped surface within what can be stored, and rounds away the arithmetic's last digits, which
/// depend on the whole length of the alignment.
double storable(double height, double guide, Role role, const Site& site, const Rounder& rounder) {
    constexpr double quantum = 0x1p-13;
    height = guide + std::round((height - guide) / quantum) * quantum;
    if (role != Role::tunnel) height = std::max(height, rounder.floor() + lift(site));
    return role == Role::ground ? std::min(height, rounder.ceiling() + lift(site)) : height;
}

/// The gentlest straight bank that meets the ground at one of the probes: positive for a fill, and 0 if the
/// ground is met sooner.
double bank_slope_at(const Alignment& alignment, const LongSection& ground, const Section& section,
                     Side side) {
    const Earthworks& works = alignment.stations[section.station].tier().earthworks;
    const size_t before = section.station / probe_stride,
                 after = std::min(before + 1, ground.beside.size() - 1);
    const double share = static_cast<double>(section.station % probe_stride) / probe_stride;
    std::array<double, 2> slopes = probe_runs(works);
    for (size_t k = 0; k < 2; ++k) {
        const double beside =
            mix<double>(ground.beside[before][side][k], ground.beside[after][side][k], share);
        // The bank's rounded top takes an eighth of the falloff.
        slopes[k] = (section.edge[side] - beside) / std::max(slopes[k] - works.falloff / 8, 0.1);
    }
    const double gentler =
        !known(slopes[1]) || std::abs(slopes[0]) < std::abs(slopes[1]) ? slopes[0] : slopes[1];
    const bool is_needed = gentler > works.fill_slope || gentler < -works.cut_slope;
    return is_needed && !(slopes[0] * slopes[1] < 0) ? std::round(gentler * 256) / 256 : 0;
}

/// A bank fans out, so it also covers the ground beside its neighbours. Their slopes ease toward its own,
/// and off the map, where there is nothing to probe, they stay as they were.
void spread_slopes(const Alignment& alignment, const LongSection& ground, Sections& sections) {
    constexpr double easing = 0.02;  // Per metre.
    const auto carry = [&](size_t from, size_t to) {
        const size_t before = to - to % probe_stride,
                     after = std::min(before + probe_stride, alignment.last());
        const bool is_probed = known(ground.ground[before] + ground.ground[after]);
        const double run = is_probed ? distance(alignment.stations[to].at, alignment.stations[from].at) : 0;
        const auto loss = static_cast<float>(std::round(256 * easing * run) / 256);
        for (float BankSlopes::*slope : {&BankSlopes::cut, &BankSlopes::fill})
            sections[to].slopes.*slope =
                std::max(sections[to].slopes.*slope, sections[from].slopes.*slope - loss);
    };
    sweep_both_ways(sections.size(), carry);
}

Sections every_section(const Alignment& alignment, const LongSection& ground, const Profile& profile,
                       std::span<const StationRange> shared, const Site& site) {
    const std::vector<double> crowns = crowns_of(alignment, profile, shared);
    Sections sections;
    sections.reserve(alignment.stations.size());
    for (size_t i = 0; i <= alignment.last(); ++i)
        sections.push_back(section_at(alignment, profile, i, crowns[i]));
    for (const Fold& fold : alignment.folds) close_fold(alignment, fold, sections);
    const Rounder rounder(site.storage);
    for (Section& section : sections) {
        const Role role = alignment.stations[section.station].role;
        const double datum = std::round(ground.guide[section.station] * 0x1p30) * 0x1p-30;
        for (double* height : {&section.height, &section.edge[left], &section.edge[right]})
            if (alignment.rank != fixed_rank) *height = storable(*height, datum, role, site, rounder);
        // Each edge's blend reaches across the road too, so both need the slopes of both sides.
        const auto [low, high] = std::minmax({0.0, bank_slope_at(alignment, ground, section, left),
                                              bank_slope_at(alignment, ground, section, right)});
        section.slopes = {static_cast<float>(std::abs(low)), static_cast<float>(high)};
    }
    for (const Fold& fold : alignment.folds)
        for (size_t i = fold.first; i <= fold.last; ++i)
            sections[i].edge[fold.side] = sections[fold.first].edge[fold.side];
    spread_slopes(alignment, ground, sections);
    if (alignment.closed) {
        sections.back().edge = sections.front().edge;
        sections.back().is_crowned = sections.front().is_crowned;
        if (sections.back().is_crowned) sections.back().height = sections.front().height;
    }
    return sections;
}

std::vector<bool> required_stations(const Alignment& alignment, std::span<const StationRange> shared) {
    const std::vector<Station>& stations = alignment.stations;
    std::vector<bool> required(stations.size());
    for (size_t i = 1; i < stations.size(); ++i)
        required[i] =
            (alignment.authored && stations[i].is_vertex) ||
            stations[i].settings != stations[i - 1].settings || stations[i].role != stations[i - 1].role ||
            stations[i].reversed != stations[i - 1].reversed ||
            square_of(stations[i].at, corridor_square) != square_of(stations[i - 1].at, corridor_square);
    for (const Visit& visit : alignment.visits) required[visit.station] = true;
    for (const HeightPin& pin : alignment.pins) required[pin.station] = true;
    for (const StationRange range : shared) required[range.first] = required[range.last] = true;
    return required;
}

/// Whether one segment can stand for all those from `first` to `last`.
bool can_skip(const Alignment& alignment, const Sections& sections, size_t first, size_t last) {
    const Station &from = alignment.stations[first], &to = alignment.stations[last];
    const Section &start = sections[first], &end = sections[last];
    // What was authored stays exact.
    const double scale = alignment.authored ? 1e-7 : 1, run = to.along - from.along;
    const double twist =
        std::abs(start.edge[left] - start.edge[right] - end.edge[left] + end.edge[right]) / 4;
    if (run <= 0 || run > longest_segment || twist > scale * twist_tolerance) return false;
    for (size_t i = first + 1; i < last; ++i) {
        const double share = (alignment.stations[i].along - from.along) / run;
        for (const Side side : {left, right})
            if (distance_to_segment(from.edge[side], to.edge[side], alignment.stations[i].edge[side]) >
                    scale * plan_tolerance ||
                std::abs(sections[i].edge[side] - mix(start.edge[side], end.edge[side], share)) >
                    scale * height_tolerance)
                return false;
        if (sections[i].is_crowned &&
            std::abs(sections[i].height - mix(start.height, end.height, share)) > scale * height_tolerance)
            return false;
        const BankSlopes slopes = mix_slopes(start.slopes, end.slopes, share);
        if (std::max(sections[i].slopes.cut - slopes.cut, sections[i].slopes.fill - slopes.fill) > 0.1)
            return false;
    }
    return true;
}

}  // namespace

std::vector<Corridor> build_corridors(const Layout& layout, const Survey& survey,
                                      const std::vector<Profile>& profiles, const Site& site) {
    std::vector<std::vector<StationRange>> landings(layout.alignments.size());
    for (const Landing& landing : layout.landings) landings[landing.alignment].push_back(landing.stations);
    return parallel_map(layout.alignments.size(), [&](size_t id) {
        const Alignment& alignment = layout.alignments[id];
        Corridor corridor;
        if (profiles[id].empty() || !alignment.is_built) return corridor;
        const Sections sections =
            every_section(alignment, survey.sections[id], profiles[id], layout.shared[id], site);
        landings[id].insert(landings[id].end(), layout.shared[id].begin(), layout.shared[id].end());
        const std::vector<bool> required = required_stations(alignment, landings[id]);
        corridor.sections.push_back(sections[0]);
        for (size_t i = 1; i <= alignment.last(); ++i)
            if (required[i] || i == alignment.last() ||
                !can_skip(alignment, sections, corridor.sections.back().station, i + 1))
                corridor.sections.push_back(sections[i]);
        corridor.sections.shrink_to_fit();
        corridor.laid = profiles[id].laid;
        return corridor;
    });
}

std::vector<Centerline> centerlines_of(const Alignment& alignment, const Profile& profile,
                                       const Corridor& corridor) {
    const std::vector<Section>& sections = corridor.sections;
    const auto station_of = [&](size_t i) -> const Station& {
        return alignment.stations[sections[i].station];
    };
    std::vector<Centerline> lines;
    size_t of_road = 0;  // Where the lines of the last road begin.
    for (size_t first = 0, last = 0; first + 1 < sections.size(); first = last) {
        const Station& start = station_of(first);
        if (first > 0 && station_of(first - 1).road != start.road) of_road = lines.size();
        const auto kind = [](const Station& station) {
            return std::tuple(station.road, station.role, station.reversed);
        };
        while (last + 1 < sections.size() && kind(station_of(last)) == kind(start)) ++last;
        Centerline line{start.road->id,
                        start.road->tier_name,
                        start.role,
                        {},
                        {},
                        {},
                        start.layer,
                        !alignment.authored || alignment.is_frozen};
        if (start.road->tiers.empty()) line.settings = {start.tier()};
        for (size_t k = 0; k <= last - first; ++k) {
            const size_t i = start.reversed ? last - k : first + k;
            if (k > 0 && plan(line.points.back()) == station_of(i).at) continue;
            const double tilt = profile.tilt[sections[i].station];
            line.points.push_back(at_height(station_of(i).at, sections[i].height));
            line.widths.push_back(2 * station_of(i).half_width);
            if (!start.road->tiers.empty()) line.settings.push_back(station_of(std::min(i, last - 1)).tier());
            if (start.road->has_sections)
                for (const Side side : {start.reversed ? right : left, start.reversed ? left : right})
                    line.sections.push_back(at_height(station_of(i).edge[side], sections[i].edge[side]));
            line.banks.push_back(degrees(std::atan(start.reversed ? -tilt : tilt)));
        }
        if (line.points.size() > 1)
            lines.insert(start.reversed ? lines.begin() + static_cast<ptrdiff_t>(of_road) : lines.end(),
                         std::move(line));
    }
    return lines;
}

}  // namespace pathground
