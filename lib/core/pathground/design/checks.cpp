#include "pathground/design/checks.h"

#include "pathground/alignment/locate.h"
#include "pathground/alignment/platforms.h"
#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/design/overpasses.h"

namespace pathground {
namespace {

void require_near_ground(const Part& part, double height, double ground) {
    if (std::abs(height - ground) > limits::height_over_ground)
        fail(ErrorCode::road_off_ground, "{}: its height of {:.1f} m is {:.0f} m {} the ground",
             describe(part), height, std::abs(height - ground), height > ground ? "above" : "below");
}

/// The heights of ground that authored surfaces call for, where they are on the map.
class Needs {
public:
    explicit Needs(const Site& site)
        : site_(site), rounder_(site.storage), low_(rounder_.floor()), high_(rounder_.ceiling()) {}

    void add(const Part& part, Role role, Vec3 a, Vec3 b) {
        const auto inside = clip(plan(a), plan(b), site_.grid.box());
        if (!inside || role == Role::tunnel) return;
        for (const double t : *inside) {
            const double ground = mix(a.z, b.z, t) - site_.bed;
            const bool too_low = ground < rounder_.floor() - height_noise;
            if (!too_low && (role != Role::ground || ground <= rounder_.ceiling() + height_noise)) continue;
            if (culprit_.empty()) culprit_ = describe(part);
            low_ = std::min(low_, ground);
            high_ = std::max(high_, ground);
        }
    }

    void require_storable() const {
        if (!culprit_.empty())
            fail(ErrorCode::road_out_of_range,
                 "{}: the map stores heights from {:.2f} to {:.2f} m, but the roads need the range "
                 "{:.2f}:{:.2f}; export the map with that height range, or move the road",
                 culprit_, rounder_.floor(), rounder_.ceiling(), std::floor(low_ * 100) / 100,
                 std::ceil(high_ * 100) / 100);
    }

private:
    const Site& site_;
    Rounder rounder_;
    double low_, high_;
    std::string culprit_;
};

void check_surface(const Part& part, const Footprint& surface, std::span<const double> ground, Needs& needs) {
    for (size_t i = 0; i < surface.vertices.size() && surface.role == Role::ground; ++i)
        require_near_ground(part, surface.vertices[i].z, ground[i]);
    for (const Triangle& triangle : surface.triangles)
        for (size_t k = 0; k < 3; ++k)
            needs.add(part, surface.role, surface.vertices[triangle[k]],
                      surface.vertices[triangle[(k + 1) % 3]]);
}

/// Warns once for each unbroken stretch over which `excess(i)` is positive, at its worst station.
template <class Excess, class Describe>
void warn_of_stretches(const Alignment& alignment, const char* code, Excess&& excess, Describe&& message,
                       std::vector<Warning>& warnings) {
    constexpr double lull = 50;  // Metres within the limit that do not end a stretch.
    double last_along = -infinity;
    for (size_t i = 0; i < alignment.last(); ++i) {
        const Station& station = alignment.stations[i];
        const double over = excess(i);
        if (!known(over) || over <= 0) continue;
        if (station.along - last_along > lull) warnings.push_back({code});
        if (over > warnings.back().excess)
            warnings.back() = {code, station.road->id, station.at, message(i), over};
        last_along = station.along;
    }
}

std::vector<Warning> check_alignment(const Alignment& alignment, const Site& site) {
    std::vector<Warning> warnings;
    const std::vector<Station>& stations = alignment.stations;
    const auto grade = [&](size_t i) {
        size_t ahead = i + 1;  // Far enough for the rounding of heights not to count.
        while (ahead < alignment.last() && stations[ahead].along - stations[i].along < 1) ++ahead;
        const double run = stations[ahead].along - stations[i].along;
        const bool counts = run >= 1 && site.grid.box().contains(stations[i].at) && !stations[i].swallowed;
        return counts ? std::abs(stations[ahead].height - stations[i].height) / run : unknown;
    };
    warn_of_stretches(
        alignment, "grade", [&](size_t i) { return grade(i) - stations[i].tier().max_grade * 1.02 - 0.001; },
        [&](size_t i) {
            return fmt::format("its grade reaches {:.1f}%, over its max_grade of {:.3g}%", 100 * grade(i),
                               100 * stations[i].tier().max_grade);
        },
        warnings);
    const auto depth = [&](size_t i) {
        // Where a road lies on another's surface, the earthworks are the other's.
        const auto contact = std::partition_point(alignment.contacts.begin(), alignment.contacts.end(),
                                                  [&](const Contact& t) { return t.station < i; });
        const bool is_own = contact == alignment.contacts.end() || contact->station != i;
        return is_own && is_at_grade(alignment, i) ? stations[i].height - stations[i].ground : unknown;
    };
    warn_of_stretches(
        alignment, "depth",
        [&](size_t i) { return std::abs(depth(i)) - stations[i].tier().max_depth * 1.05 - 0.1; },
        [&](size_t i) {
            return fmt::format("it lies {:.1f} m {} the ground, over its max_depth of {:g} m",
                               std::abs(depth(i)), depth(i) > 0 ? "above" : "below",
                               stations[i].tier().max_depth);
        },
        warnings);
    return warnings;
}

void check_overpass(const Layout& layout, const Overpass& pass, const Site& site,
                    std::vector<Warning>& warnings) {
    const Alignment &upper = layout.alignments[pass.upper], &lower = layout.alignments[pass.lower];
    const Clearway way = clearway(layout, pass);
    const auto height = [](const Alignment& alignment, double along) {
        return value_at(alignment, place_along(alignment, along), &Station::height);
    };
    double least = infinity, most = -infinity;
    for (const auto& [upper_along, lower_along] : way.places) {
        const double apart = height(upper, upper_along) - height(lower, lower_along);
        least = std::min(least, apart);
        most = std::max(most, apart);
    }
    const double missing = way.rise - std::max(least, -most);  // Authored heights may belie the layers.
    const Station& over = station_before(upper, pass.upper_along);
    const Station& under = station_before(lower, pass.lower_along);
    const double headroom = way.span->tier().headroom;
    if (missing > 0.02 && site.grid.box().contains(over.at))
        warnings.push_back({"headroom", way.span->road->id, way.span->at,
                            fmt::format("it clears {} by {:.1f} m, under its headroom of {:g} m",
                                        in_quotes((way.span == &over ? under : over).road->id),
                                        std::max(0.0, headroom - missing), headroom),
                            missing});
}

}  // namespace

void require_sound_heights(const Layout& layout, std::span<const Mesh* const> meshes, const Site& site) {
    Needs needs(site);
    // The one to name, as it is the point in the file.
    std::pair<double, const Station*> furthest{0, nullptr};
    for (const Alignment& alignment : layout.alignments)
        for (size_t i = 0; i <= alignment.last() && alignment.authored && !alignment.left_out; ++i) {
            const Station &station = alignment.stations[i], &before = alignment.stations[i == 0 ? 0 : i - 1];
            const double apart = std::abs(station.height - station.ground);
            if (station.road->role == Role::ground && before.road->role == Role::ground &&
                apart > furthest.first)
                furthest = {apart, &station};
            for (const Side side : {left, right})
                needs.add(*before.road, before.road->role, before.edge[side], station.edge[side]);
            needs.add(*before.road, before.road->role, station.edge[left], station.edge[right]);
        }

    if (const Station* station = furthest.second)
        require_near_ground(*station->road, station->height, station->ground);

    std::vector<Footprint> platforms;
    std::vector<std::pair<Part, const Footprint*>> surfaces;
    platforms.reserve(layout.platforms.size());
    for (const Platform& platform : layout.platforms)
        if (platform.authored && !platform.left_out)
            surfaces.emplace_back(*platform.part, &platforms.emplace_back(footprint_of(platform)));
    for (const Mesh* mesh : meshes)
        surfaces.emplace_back(Part{mesh->surface.name, mesh->source}, &mesh->surface);
    std::vector<Vec2> places;
    for (const auto& entry : surfaces)
        for (const Vec3& vertex : entry.second->vertices) places.push_back(plan(vertex));
    const std::vector<double> ground = places.empty() ? std::vector<double>{} : site.sample(places);
    size_t first = 0;
    for (const auto& [part, surface] : surfaces) {
        check_surface(part, *surface, std::span(ground).subspan(first), needs);
        first += surface->vertices.size();
    }
    needs.require_storable();
}

void check_limits(const Layout& layout, const Site& site, std::vector<Warning>& warnings) {
    const auto check = [&](size_t id) {
        const Alignment& alignment = layout.alignments[id];
        return alignment.authored || alignment.left_out ? std::vector<Warning>{}
                                                        : check_alignment(alignment, site);
    };
    const std::vector<Warning> found = parallel_concat(layout.alignments.size(), check);
    warnings.insert(warnings.end(), found.begin(), found.end());
    for (const Overpass& pass : layout.overpasses) check_overpass(layout, pass, site, warnings);
}

}  // namespace pathground
