#include "pathground/export/centerlines.h"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include "pathground/core/json.h"
#include "pathground/core/parallel.h"
#include "pathground/gis/crs.h"

namespace pathground {
namespace {

Json one_or_each(std::vector<double> values, double sign) {
    for (double& value : values) value = std::round(sign * value * 1000) / 1000 + 0.0;
    return std::equal(values.begin() + 1, values.end(), values.begin()) ? Json(values[0]) : Json(values);
}

std::string feature_of(const Centerline& line, const Frame& frame) {
    Json properties{{"id", line.id},
                    {"tier", line.tier},
                    {"width", one_or_each(line.widths, 1)},
                    {"bank", one_or_each(line.banks, frame.mirrored() ? -1 : 1)}};
    if (line.role != Role::ground) properties[line.role == Role::bridge ? "bridge" : "tunnel"] = true;
    return line_feature(properties, line.points, frame);
}

}  // namespace

std::string line_feature(const Json& properties, std::span<const Vec3> line, const Frame& frame) {
    std::string points;
    for (const Vec3& point : line) {
        const Vec3 p = frame.to_map(point);
        fmt::format_to(std::back_inserter(points), FMT_COMPILE("{}[{},{},{}]"), points.empty() ? "" : ",",
                       p.x, p.y, p.z);
    }
    return fmt::format(
        R"({{"type":"Feature","properties":{},"geometry":{{"type":"LineString","coordinates":[{}]}}}})",
        to_text(properties), points);
}

std::string geojson_of(std::span<const std::string> features, const Frame& frame) {
    std::string crs;
    if (!frame.crs.empty())
        crs = fmt::format(R"("crs":{},)",
                          to_text({{"type", "name"}, {"properties", {{"name", crs_name(frame.crs)}}}}));

    return fmt::format("{}{}\"features\":[\n{}\n]}}\n", centerlines_start, crs, fmt::join(features, ",\n"));
}

std::string centerlines_geojson(std::span<const Centerline> lines, const Frame& frame) {
    return geojson_of(parallel_map(lines.size(), [&](size_t i) { return feature_of(lines[i], frame); }),
                      frame);
}

}  // namespace pathground
