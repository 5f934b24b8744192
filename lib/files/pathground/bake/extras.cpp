#include "pathground/bake/extras.h"

#include "pathground/bake/pictures.h"
#include "pathground/bake/report.h"
#include "pathground/export/centerlines.h"
#include "pathground/export/edge_lines.h"
#include "pathground/export/frozen.h"
#include "pathground/export/glb.h"
#include "pathground/export/obj.h"
#include "pathground/export/paint.h"
#include "pathground/structure/structures.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

BakedGround baked_ground_of(const Job& job) {
    return {job.ground.grid(), job.plan.recipe.settings.bed, [&job](const Window& window) {
                return job.baker.conform_window(window, job.scene).ground.stored;
            }};
}

}  // namespace

void require_extensions(const Extras& extras) {
    require_extension(extras.report, "--report", {".json"});
    require_extension(extras.mesh, "--mesh", {".obj", ".glb"});
    require_extension(extras.centerlines, "--centerlines", {".geojson", ".json"});
    require_extension(extras.masks, "--masks", {".png", ".tif", ".tiff"});
    require_extension(extras.colormap, "--colormap", {".png", ".tif", ".tiff"});
    require_extension(extras.holes, "--holes", {".png", ".tif", ".tiff"});
    require_extension(extras.distance, "--distance", {".png", ".tif", ".tiff"});
    require_extension(extras.edges, "--edges", {".geojson", ".json"});
}

std::vector<Path> extra_paths(const Extras& extras, const Settings& settings, const Network& network) {
    std::vector<Path> paths;
    if (!extras.masks.empty()) paths = mask_paths(extras.masks, mask_names(materials_of(settings, network)));
    for (const Path& path : {extras.report, extras.mesh, extras.centerlines, extras.colormap, extras.holes,
                             extras.edges, extras.distance})
        if (!path.empty()) paths.push_back(path);
    return paths;
}

void write_extras(const Job& job, const BakeResult& result, double steepest, Transaction& transaction) {
    const Extras& extras = job.request.extras;
    const Frame& frame = job.input.frame();
    const std::vector<Footprint>& footprints = job.design.footprints;
    if (extension_of(extras.mesh) == ".obj") write_obj(transaction.stage(extras.mesh), footprints, frame);
    const BakedGround ground = baked_ground_of(job);
    if (extension_of(extras.mesh) == ".glb") {
        const Structures structures = build_structures(footprints, ground);
        write_glb(transaction.stage(extras.mesh), {footprints, structures.faces},
                  {frame, engine_of(job.input.maps()[0].info.how), steepest}, job.plan.recipe.settings);
        if (!extras.holes.empty()) write_holes(job, structures.holes, transaction);
    } else if (!extras.holes.empty()) {
        write_holes(job, hole_texels(footprints, ground), transaction);
    }
    if (!extras.edges.empty()) {
        const auto text_for = extension_of(extras.edges) == ".json" ? edges_json : edges_geojson;
        transaction.write(extras.edges, bytes_of(text_for(find_edges(footprints, ground), frame)));
    }
    if (!extras.distance.empty()) write_distances(job, transaction);
    if (extension_of(extras.centerlines) == ".geojson")
        transaction.write(extras.centerlines, bytes_of(centerlines_geojson(job.design.centerlines, frame)));
    if (extension_of(extras.centerlines) == ".json")
        transaction.write(extras.centerlines, bytes_of(frozen_json(job.design, frame)));
    write_masks_and_colors(job, transaction);
    if (!extras.report.empty()) transaction.write(extras.report, bytes_of(report_text(result)));
}

}  // namespace pathground
