#include "pathground/roads/digest.h"

#include <fmt/format.h>

#include "pathground/core/hash.h"
#include "pathground/core/polygon.h"
#include "pathground/core/text.h"

namespace pathground {
namespace {

/// Collects numbers so that equal values hash alike: every unknown is one NaN, and -0 is 0.
struct Numbers {
    std::vector<double> values;

    void add(std::initializer_list<double> more) {
        for (const double value : more) values.push_back(known(value) ? value + 0.0 : unknown);
    }
    uint64_t hash(const Part& part) {
        const Tier& t = part.tier;
        add({t.width, t.smoothing, t.max_grade, t.max_depth, t.max_bank, t.headroom});
        // Restore files hold these hashes, so a setting that is at its default must add nothing.
        static const Settings defaults = default_settings();
        const auto usual = defaults.tiers.find(part.tier_name);
        if (t.speed != (usual != defaults.tiers.end() ? usual->second : Tier{}).speed || known(t.max_offset))
            add({t.speed, t.max_offset});
        return hash_of(values,
                       hash_of(std::array{t.earthworks}, hash_of(t.material, hash_of(part.tier_name))));
    }
};

}  // namespace

std::string describe(const Part& part, std::string_view kind) {
    return fmt::format("{}{}{} {}", part.source, part.source.empty() ? "" : ": ", kind, in_quotes(part.id));
}

uint64_t content_hash(const Road& road) {
    Numbers numbers;
    numbers.add({road.spline ? 1.0 : 0.0, static_cast<double>(road.role), 1.0 * road.layer, 1.0 * road.rank});
    if (road.traffic != Traffic::both_ways) numbers.add({static_cast<double>(road.traffic)});
    for (const RoadPoint& p : road.points)
        numbers.add({p.at.x, p.at.y, p.height, p.width, p.bank, p.wing.x, p.wing.y, p.wing.z});
    return numbers.hash(road);
}

std::vector<PartDigest> parts_reaching(std::span<const PartDigest> parts, const Box& area) {
    std::vector<PartDigest> near;
    std::copy_if(parts.begin(), parts.end(), std::back_inserter(near),
                 [&](const PartDigest& part) { return part.reach.overlaps(area); });
    return near;
}

Footprint styled_as(const Part& part, Role role, double width) {
    return {part.id, part.tier_name, part.tier.material, role, part.tier.earthworks, width};
}

std::vector<PartDigest> digest(const Network& network, Vec2 cell) {
    std::vector<PartDigest> parts;
    const auto add = [&](const Part& part, uint64_t hash, Vec2 at, const Box& box) {
        parts.push_back({part.id, hash, at, box.grown(reach(styled_as(part, Role::ground, infinity), cell))});
    };
    const auto add_road = [&](const Road& road) {
        if (road.points.empty()) return;
        Box box;
        for (const RoadPoint& p : road.points)
            box.add(box_of({p.at}).grown(p.width > 0 ? p.width : road.tier.width));
        const double swing = road.spline ? length(box.high - box.low) / 4 : 0;
        const Vec2 middle =
            mix(road.points[(road.points.size() - 1) / 2].at, road.points[road.points.size() / 2].at, 0.5);
        add(road, content_hash(road), middle, box.grown(swing));
    };
    for (const Road& road : network.roads) add_road(road);
    for (const Road& railway : network.railways) add_road(railway);
    for (const Junction& junction : network.junctions) {
        Numbers numbers{junction.ring};
        numbers.add({junction.center.x, junction.center.y, junction.height, junction.radius});
        add(junction, numbers.hash(junction), junction.center,
            box_of({junction.center}).grown(junction.radius));
    }
    for (const Area& area : network.areas) {
        if (area.rings.empty() || area.rings[0].empty()) continue;
        Numbers numbers;
        numbers.add({area.is_protected ? 1.0 : 0.0, area.height});
        for (const Ring& ring : area.rings)
            for (const Vec2 p : ring) numbers.add({p.x, p.y});
        add(area, numbers.hash(area), area.rings[0][0], bounds(area.rings[0]));
    }
    for (const Mesh& mesh : network.meshes) {
        const Footprint& surface = mesh.surface;
        if (surface.vertices.empty()) continue;
        parts.push_back({surface.name, content_hash(surface), plan(surface.vertices[0]),
                         bounds(surface).grown(reach(surface, cell))});
    }
    std::sort(parts.begin(), parts.end(),
              [](const auto& a, const auto& b) { return std::tie(a.hash, a.id) < std::tie(b.hash, b.id); });
    return parts;
}

}  // namespace pathground
