#include "support/networks.h"

#include "pathground/roads/interpret.h"
#include "pathground/roads/place.h"
#include "pathground/roads/read_json.h"

namespace pathground::test {

Network network_from(std::string_view json) {
    Network network;
    FeatureFile file = features_in(parse_road_text(json), {});
    place_features(file, {}, {});
    interpret(file, {}, default_settings(), {}, network);
    return network;
}

Vec3 Baked::on_road(const std::string& id, Vec2 place) const {
    Vec3 best{infinity, infinity, unknown};
    for (const Centerline& centerline : design.centerlines)
        for (size_t i = 1; i < centerline.points.size() && centerline.id == id; ++i) {
            const Vec3 a = centerline.points[i - 1], b = centerline.points[i],
                       p = mix(a, b, nearest_share(plan(a), plan(b), place));
            if (distance(plan(p), place) < distance(plan(best), place)) best = p;
        }
    return best;
}

std::vector<Vec3> Baked::line(const std::string& id) const {
    for (const Centerline& centerline : design.centerlines)
        if (centerline.id == id) return centerline.points;
    throw std::runtime_error("there is no road " + id);
}

size_t Baked::warnings(const std::string& code) const {
    return static_cast<size_t>(std::count_if(design.warnings.begin(), design.warnings.end(),
                                             [&](const Warning& w) { return w.code == code; }));
}

Baked bake_in_memory(const Network& network, const Grid& grid, const Surface& surface,
                     const Storage& storage) {
    Baked baked{grid, make_ground(grid, surface, storage)};
    baked.design = design(network, site_on(grid, baked.base, storage), true);
    for (const Footprint& footprint : baked.design.footprints)
        for (const Vec3& p : footprint.vertices)
            if (!std::isfinite(p.x + p.y + p.z)) throw std::runtime_error("a vertex is not finite");
    baked.ground = conformed(baked.design.footprints, grid, baked.base, 0.05, storage);
    if (clearance(baked.design.footprints, grid, baked.ground) < 0.05 - 1e-6)
        throw std::runtime_error("the promise is broken");
    return baked;
}

double steepest_grade(const std::vector<Vec3>& line) {
    double steepest = 0;
    for (size_t i = 1; i < line.size(); ++i)
        if (const Vec3 step = line[i] - line[i - 1]; length(plan(step)) > 0.5)
            steepest = std::max(steepest, std::abs(step.z) / length(plan(step)));
    return steepest;
}

}  // namespace pathground::test
