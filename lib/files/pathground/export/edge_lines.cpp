#include "pathground/export/edge_lines.h"

#include <fmt/format.h>

#include "pathground/core/parallel.h"
#include "pathground/export/centerlines.h"
#include "pathground/export/frozen.h"

namespace pathground {
namespace {

Json properties_of(const RoadEdge& edge, const Frame& frame, double units) {
    const bool is_left = (edge.side == RoadEdge::Side::left) != frame.mirrored();
    Json properties{{"id", edge.id},
                    {"tier", edge.tier},
                    {"side", edge.side == RoadEdge::Side::around ? "around"
                             : is_left                           ? "left"
                                                                 : "right"}};
    if (edge.role != Role::ground) properties[edge.role == Role::bridge ? "bridge" : "tunnel"] = true;
    for (const double drop : edge.drops) properties["drop"].push_back(std::round(drop * units * 100) / 100);
    return properties;
}

}  // namespace

std::string edges_geojson(std::span<const RoadEdge> edges, const Frame& frame) {
    return geojson_of(parallel_map(edges.size(),
                                   [&](size_t i) {
                                       return line_feature(properties_of(edges[i], frame, 1), edges[i].points,
                                                           frame);
                                   }),
                      frame);
}

std::string edges_json(std::span<const RoadEdge> edges, const Frame& frame) {
    const auto lines = parallel_map(edges.size(), [&](size_t i) {
        Json entry = properties_of(edges[i], frame, user_units(frame.axes));
        for (const Vec3& point : edges[i].points) {
            const Vec3 p = plan_to_user(frame, point);
            entry["points"].push_back({p.x, p.y, p.z});
        }
        return to_text(entry);
    });
    return fmt::format("{}\"edges\":[\n{}\n]}}\n", plain_json_start, fmt::join(lines, ",\n"));
}

}  // namespace pathground
