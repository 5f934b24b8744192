#include "pathground/roads/digest.h"

#include <fmt/format.h>

#include "pathground/core/hash.h"
#include "pathground/core/polygon.h"
#include "pathground/core/text.h"
#include "pathground/roads/tier.h"

namespace pathground {
namespace {

/// Collects numbers so that equal values hash alike: every unknown is one NaN, and -0 is 0.
struct Numbers {
    std::vector<double> values;

    void add(std::initializer_list<double> more) {
        for (const double value : more) values.push_back(known(value) ? value + 0.0 : unknown);
    }
    void add_settings_of(const Tier& t, const Tier& usual) {
        add({t.width, t.smoothing, t.max_grade, t.max_depth, t.max_bank, t.headroom});
        // Restore files hold these hashes, so a later setting that is at its default must add nothing.
        const auto later = [](const Tier& tier) {
            return std::tie(tier.speed, tier.max_offset, tier.auto_spans, tier.sea_level, tier.river,
                            tier.depth, tier.crown, tier.lod);
        };
        if (later(t) != later(usual))
            add({t.speed, t.max_offset.value_or(unknown), t.auto_spans ? 1.0 : 0.0,
                 t.sea_level.value_or(unknown), t.river ? t.depth : unknown, t.crown, 1.0 * t.lod});
        for (const bool is_left : {true, false}) {
            const double side = is_left ? 1 : -1;
            if (is_left ? t.wall.left : t.wall.right) add({side});
            for (const Strip& strip : verge_of(t, is_left))
                add({side, strip.width, strip.rise, static_cast<double>(hash_of(strip.material))});
        }
    }

    uint64_t hash(const Part& part) {
        const Tier& t = part.tier;
        add_settings_of(t, usual_tier(part.tier_name));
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
    numbers.add({road.spline ? 1.0 : 0.0, static_cast<double>(road.role), 1.0 * layer_of(road, road.role),
                 usual_tier("highway").priority - road.tier.priority});
    if (road.traffic != Traffic::both_ways) numbers.add({static_cast<double>(road.traffic)});
    for (const RoadPoint& p : road.points)
        numbers.add({p.at.x, p.at.y, p.height, p.width, p.bank, p.wing.x, p.wing.y, p.wing.z});
    if (road.is_frozen) numbers.add({infinity});
    const auto has_height = [](const RoadPoint& p) { return known(p.height); };
    if (std::any_of(road.points.begin(), road.points.end(), has_height))
        for (size_t i = 0; i < road.points.size(); ++i)
            if (road.points[i].is_free) numbers.add({static_cast<double>(i)});
    for (const Handles& handles : road.handles)
        for (const auto& handle : {handles.in, handles.out}) {
            const Vec3 step = handle.value_or(Vec3{unknown});
            numbers.add({step.x, step.y, step.z});
        }
    for (const Role role : road.roles) numbers.add({static_cast<double>(role), 1.0 * layer_of(road, role)});
    for (const Tier& tier : road.tiers) {
        const Earthworks& works = tier.earthworks;
        numbers.add({works.shoulder, works.falloff, works.max_falloff, works.cut_slope, works.fill_slope});
        numbers.add_settings_of(tier, usual_tier(road.tier_name));
    }
    return numbers.hash(road);
}

std::vector<PartDigest> parts_reaching(std::span<const PartDigest> parts, const Box& area) {
    std::vector<PartDigest> near;
    std::copy_if(parts.begin(), parts.end(), std::back_inserter(near),
                 [&](const PartDigest& part) { return part.reach.overlaps(area); });
    return near;
}

double widest_earthworks(const Road& road) {
    const auto width_of = [](const Tier& tier) {
        return verge_width(tier) + tier.earthworks.shoulder +
               std::max(tier.earthworks.falloff, tier.earthworks.max_falloff);
    };
    double widest = width_of(road.tier);
    for (const Tier& tier : road.tiers) widest = std::max(widest, width_of(tier));
    return widest;
}

double reach_of(const Part& part, double width, Vec2 cell) {
    return verge_width(part.tier) + reach(styled_as(part, Role::ground, width), cell);
}

Footprint styled_as(const Part& part, Role role, double width) {
    Footprint footprint{part.id, part.tier_name, part.tier.material, role, part.tier.earthworks, width};
    footprint.lod = part.tier.lod;
    footprint.headroom = part.tier.headroom;
    return footprint;
}

std::vector<PartDigest> digest(const Network& network, Vec2 cell) {
    std::vector<PartDigest> parts;
    const auto add = [&](const Part& part, uint64_t hash, Vec2 at, const Box& box) {
        parts.push_back({part.id, hash, at, box.grown(reach_of(part, infinity, cell))});
    };
    const auto add_road = [&](const Road& road) {
        if (road.points.empty()) return;
        Box box;
        for (const RoadPoint& p : road.points)
            box.add(box_of({p.at}).grown(p.width > 0 ? p.width : road.tier.width));
        double swing = road.spline ? length(box.high - box.low) / 4 : 0;
        for (const auto& [in, out] : road.handles)
            swing = std::max({swing, length(in.value_or(Vec3{})), length(out.value_or(Vec3{}))});
        swing += road.tier.max_offset.value_or(0) + (road.tiers.empty() ? 0 : widest_earthworks(road));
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
