#include "pathground/design/checks.h"

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/roads/digest.h"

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

/// An authored road's edge, as it was given.
Vec3 edge_of(const Alignment& alignment, const LongSection& section, size_t i, Side side) {
    const Station& station = alignment.stations[i];
    return at_height(station.edge[side],
                     section.guide[i] + (side == left ? 1 : -1) * station.half_width * station.bank);
}

void check_roads(const Layout& layout, const Survey& survey, Needs& needs) {
    // The furthest from the ground is the one to name, as it is the point in the file.
    std::tuple<double, const Road*, double, double> furthest{};
    for (size_t id = 0; id < layout.alignments.size(); ++id) {
        const Alignment& alignment = layout.alignments[id];
        const LongSection& section = survey.sections[id];
        for (const auto& [i, height] : section.empty() ? std::vector<HeightPin>{} : alignment.pins) {
            const Station& station = alignment.stations[i];
            if (is_at_grade(alignment, i)) require_near_ground(*station.road, height, section.ground[i]);
            needs.add(*station.road, station.role, at_height(station.at, height),
                      at_height(station.at, height));
        }
        for (size_t i = 0; i <= alignment.last() && alignment.authored && !section.empty(); ++i) {
            const size_t behind = i == 0 ? 0 : i - 1;
            const Station &station = alignment.stations[i], &before = alignment.stations[behind];
            const double apart = std::abs(section.guide[i] - section.ground[i]);
            if (station.role == Role::ground && before.role == Role::ground && apart > std::get<0>(furthest))
                furthest = {apart, station.road, section.guide[i], section.ground[i]};
            const auto edge = [&](size_t k, Side side) { return edge_of(alignment, section, k, side); };
            for (const Side side : {left, right})
                needs.add(*before.road, before.role, edge(behind, side), edge(i, side));
            needs.add(*before.road, before.role, edge(i, left), edge(i, right));
        }
    }
    if (const auto& [apart, road, height, ground] = furthest; road != nullptr)
        require_near_ground(*road, height, ground);
}

}  // namespace

void require_sound_heights(const Layout& layout, const Survey& survey, std::span<const Mesh* const> meshes,
                           const Site& site) {
    Needs needs(site);
    check_roads(layout, survey, needs);
    std::vector<Footprint> platforms;
    std::vector<std::pair<Part, const Footprint*>> surfaces;
    platforms.reserve(layout.platforms.size());
    for (size_t id = 0; id < layout.platforms.size(); ++id)
        if (const Platform& platform = layout.platforms[id]; known(platform.height + survey.levels[id]))
            surfaces.emplace_back(*platform.part,
                                  &platforms.emplace_back(footprint_of(platform, platform.height)));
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

}  // namespace pathground
