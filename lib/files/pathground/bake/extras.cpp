#include "pathground/bake/extras.h"

#include "pathground/bake/report.h"
#include "pathground/core/fail.h"
#include "pathground/export/centerlines.h"
#include "pathground/export/frozen.h"
#include "pathground/export/glb.h"
#include "pathground/export/obj.h"
#include "pathground/export/paint.h"
#include "pathground/maps/staging.h"
#include "pathground/raster/output_info.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

std::vector<Path> mask_paths(const Path& path, const std::vector<std::string>& masks) {
    if (format_of(path) != Format::png) return {path};
    std::vector<Path> paths;
    for (const std::string& mask : masks)
        paths.push_back(Path(path).replace_extension(mask + path.extension().string()));
    return paths;
}

struct Picture {
    FileFacts file;
    std::unique_ptr<Writer> writer;
};

/// Unity lays a picture's first row at the terrain's greatest z, and a RAW's at the least. A map whose rows
/// run south is turned over as it is imported, so its pictures already fit.
bool has_pictures_turned_over(const Job& job) {
    return engine_of(job.input.maps()[0].info.how) == Engine::unity &&
           job.input.frame().texel_to_map.determinant() > 0;
}

Samples turned_over(const Samples& samples, const Window& window) {
    Samples result(window, samples.texel_size);
    for (int i = 0; i < window.height; ++i)
        std::memcpy(result.at(window.col, window.row + i),
                    samples.at(samples.window.col, samples.window.end_row() - 1 - i),
                    static_cast<size_t>(window.width) * samples.texel_size);
    return result;
}

Picture stage_picture(const Job& job, const Path& path, const char* kind, std::vector<std::string> bands,
                      Transaction& transaction) {
    const MapInfo& map = job.input.maps()[0].info;
    const Window& area = job.plan.area;
    const Format format = format_of(path).value();
    std::optional<Placement> placement = map.placement;
    if (const bool is_turned = has_pictures_turned_over(job); is_turned || job.input.is_folder()) {
        const Affine& grid = job.input.frame().texel_to_map;
        const Vec2 first{1.0 * area.col, is_turned ? area.end_row() - 1.0 : area.row};
        placement = {{grid(first), grid.x_axis, grid.y_axis * (is_turned ? -1 : 1)}, map.placement.crs};
    }
    if (format == Format::png && !map.file.placement)
        placement.reset();  // An engine has no use for the sidecar.
    FileFacts file = describe_picture(format, area, SampleType::uint8, std::move(bands), placement);
    file.picture_of = kind;
    return {file, stage_raster(transaction, path, file)};
}

Palette palette_for(const Job& job) {
    const Tiling blocks{job.ground.grid().window(), block_side, block_side};
    Box range;  // In x.
    if (job.plan.recipe.settings.palette.empty())
        for (const Box& part : parallel_map(blocks.count(), [&](size_t i) {
                 Box own;
                 for (const double height : job.ground.heights(blocks[i], Layer::base).values)
                     if (known(height)) own.add(Vec2{height, 0});
                 return own;
             }))
            range.add(part);
    return {job.plan.recipe.settings, range.empty() ? 0 : range.low.x, range.empty() ? 0 : range.high.x};
}

void write_pictures(const Job& job, Transaction& transaction) {
    const Window& whole = job.plan.area;
    const std::vector<std::string> materials = materials_of(job.plan.recipe.settings, job.network);
    const Extras& extras = job.request.extras;
    const std::vector<std::string> names = mask_names(materials);
    const std::vector<Path> masks =
        extras.masks.empty() ? std::vector<Path>{} : mask_paths(extras.masks, names);
    std::vector<Picture> pictures;
    for (size_t i = 0; i < masks.size(); ++i)
        pictures.push_back(stage_picture(job, masks[i], "masks",
                                         masks.size() == 1 ? names : std::vector{names[i]}, transaction));
    std::optional<Palette> palette;
    std::vector<Color> colors;
    if (!extras.colormap.empty()) {
        pictures.push_back(
            stage_picture(job, extras.colormap, "colours", {"red", "green", "blue"}, transaction));
        palette = palette_for(job);
        for (const std::string& material : materials)
            colors.push_back(material_color(job.plan.recipe.settings, material));
    }

    const Tiling blocks{whole, block_side, block_side};
    const bool is_turned = has_pictures_turned_over(job);
    ordered_pipeline(pictures.empty() ? 0 : blocks.count(), [&](size_t block) {
        Window window = blocks[block];
        if (is_turned) window.row = whole.row + whole.end_row() - window.end_row();
        const bool is_reached = job.scene.fingerprint(window) != 0;
        const auto [base, ground] =
            is_reached ? job.baker.conform_window(window, job.scene) : ConformedWindow{};
        const auto cover = coverage(job.scene, window, materials, !masks.empty());
        std::vector<Bytes> encoded;
        const auto add = [&](Samples samples) {
            encoded.push_back(
                encode_block(pictures[encoded.size()].file,
                             is_turned ? turned_over(samples, blocks[block]) : std::move(samples)));
        };
        const auto bands =
            masks.empty() ? std::vector<Tile<uint8_t>>{} : paint_masks(window, cover, base, ground.exact);
        for (size_t i = 0; i < masks.size(); ++i)
            add(interleaved(masks.size() == 1 ? std::span(bands) : std::span(bands).subspan(i, 1)));
        if (palette)
            add(paint_colors(window, is_reached ? ground.exact : job.ground.heights(window, Layer::base),
                             *palette, cover, colors));
        return [&, block, parts = std::move(encoded)] {
            parallel_for(pictures.size(), [&](size_t i) { pictures[i].writer->write(block, parts[i]); });
            if (job.request.progress) job.request.progress("painting", block + 1, blocks.count());
        };
    });
    for (const Picture& picture : pictures) picture.writer->finish();
}

}  // namespace

void require_extensions(const Extras& extras) {
    require_extension(extras.report, "--report", {".json"});
    require_extension(extras.mesh, "--mesh", {".obj", ".glb"});
    require_extension(extras.centerlines, "--centerlines", {".geojson", ".json"});
    require_extension(extras.masks, "--masks", {".png", ".tif", ".tiff"});
    require_extension(extras.colormap, "--colormap", {".png", ".tif", ".tiff"});
}

std::vector<Path> extra_paths(const Extras& extras, const Settings& settings, const Network& network) {
    std::vector<Path> paths;
    if (!extras.masks.empty()) paths = mask_paths(extras.masks, mask_names(materials_of(settings, network)));
    for (const Path& path : {extras.report, extras.mesh, extras.centerlines, extras.colormap})
        if (!path.empty()) paths.push_back(path);
    return paths;
}

void write_extras(const Job& job, const BakeResult& result, double steepest, Transaction& transaction) {
    const Extras& extras = job.request.extras;
    const Frame& frame = job.input.frame();
    const std::vector<Footprint>& footprints = job.design.footprints;
    if (extension_of(extras.mesh) == ".obj") write_obj(transaction.stage(extras.mesh), footprints, frame);
    if (extension_of(extras.mesh) == ".glb")
        write_glb(transaction.stage(extras.mesh), footprints,
                  {frame, engine_of(job.input.maps()[0].info.how), steepest}, job.plan.recipe.settings);
    if (extension_of(extras.centerlines) == ".geojson")
        transaction.write(extras.centerlines, bytes_of(centerlines_geojson(job.design.centerlines, frame)));
    if (extension_of(extras.centerlines) == ".json")
        transaction.write(extras.centerlines, bytes_of(frozen_json(job.design, frame)));
    write_pictures(job, transaction);
    if (!extras.report.empty()) transaction.write(extras.report, bytes_of(report_text(result)));
}

}  // namespace pathground
