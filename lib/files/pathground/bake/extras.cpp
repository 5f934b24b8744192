#include "pathground/bake/extras.h"

#include "pathground/bake/report.h"
#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/export/centerlines.h"
#include "pathground/export/glb.h"
#include "pathground/export/obj.h"
#include "pathground/export/paint.h"
#include "pathground/raster/output_info.h"
#include "pathground/maps/staging.h"

namespace pathground {
namespace {

Format picture_format(const Path& path, const char* flag) {
    const auto format = format_of(path);
    if (format != Format::png && format != Format::geotiff)
        fail("{}: {} writes a .png or a .tif; name one of those", path.string(), flag);
    return *format;
}

std::vector<Path> mask_paths(const Path& path, const std::vector<std::string>& masks) {
    if (picture_format(path, "--masks") != Format::png) return {path};
    std::vector<Path> paths;
    for (const std::string& mask : masks)
        paths.push_back(Path(path).replace_extension(mask + path.extension().string()));
    return paths;
}

struct Picture {
    FileFacts file;
    std::unique_ptr<Writer> writer;
};

Picture stage_picture(const Job& job, const Window& window, const Path& path, std::vector<std::string> bands,
                      Transaction& transaction) {
    const MapInfo& map = job.world.terrains[0].info;
    const Format format = format_of(path).value();
    std::optional<Placement> placement = map.placement;
    if (job.world.is_folder) {
        placement = {job.world.frame.texel_to_map, map.placement.crs};
        placement->texel_to_map.origin = job.world.frame.texel_to_map({1.0 * window.col, 1.0 * window.row});
    }
    if (format == Format::png && !map.file.placement)
        placement.reset();  // An engine has no use for the sidecar.
    const FileFacts file = describe_picture(format, window, SampleType::uint8, std::move(bands), placement);
    return {file, stage_raster(transaction, path, file)};
}

Palette palette_for(const Job& job) {
    const World& world = job.world;
    const Tiling blocks{world.frame.grid.window(), block_side, block_side};
    Box range;  // In x.
    if (job.request.settings.palette.empty())
        for (const Box& part : parallel_map(blocks.count(), [&](size_t i) {
                 Box own;
                 for (const double height : world.heights(blocks[i], Layer::base).values)
                     if (known(height)) own.add(Vec2{height, 0});
                 return own;
             }))
            range.add(part);
    return {job.request.settings, range.empty() ? 0 : range.low.x, range.empty() ? 0 : range.high.x};
}

void write_pictures(const Job& job, const Window& whole, const std::vector<std::string>& materials,
                    Transaction& transaction) {
    const Extras& extras = job.request.extras;
    const std::vector<std::string> names = mask_names(materials);
    const std::vector<Path> masks =
        extras.masks.empty() ? std::vector<Path>{} : mask_paths(extras.masks, names);
    std::vector<Picture> pictures;
    for (size_t i = 0; i < masks.size(); ++i)
        pictures.push_back(stage_picture(job, whole, masks[i],
                                         masks.size() == 1 ? names : std::vector{names[i]}, transaction));
    std::optional<Palette> palette;
    std::vector<Color> colors;
    if (!extras.colormap.empty()) {
        pictures.push_back(stage_picture(job, whole, extras.colormap, {"red", "green", "blue"}, transaction));
        palette = palette_for(job);
        for (const std::string& material : materials)
            colors.push_back(material_color(job.request.settings, material));
    }

    const Tiling blocks{whole, block_side, block_side};
    ordered_pipeline(pictures.empty() ? 0 : blocks.count(), [&](size_t block) {
        const Window window = blocks[block];
        const bool is_reached = job.scene.fingerprint(window) != 0;
        const auto [base, ground] = is_reached ? conform_window(job, window) : ConformedWindow{};
        const auto cover = coverage(job.scene, window, materials, !masks.empty());
        std::vector<Bytes> encoded;
        const auto add = [&](Samples samples) {
            encoded.push_back(encode_block(pictures[encoded.size()].file, std::move(samples)));
        };
        const auto bands =
            masks.empty() ? std::vector<Tile<uint8_t>>{} : paint_masks(window, cover, base, ground.exact);
        for (size_t i = 0; i < masks.size(); ++i)
            add(interleaved(masks.size() == 1 ? std::span(bands) : std::span(bands).subspan(i, 1)));
        if (palette)
            add(paint_colors(window, is_reached ? ground.exact : job.world.heights(window, Layer::base),
                             *palette, cover, colors));
        return [&, block, parts = std::move(encoded)] {
            parallel_for(pictures.size(), [&](size_t i) { pictures[i].writer->write(block, parts[i]); });
            if (job.request.progress) job.request.progress("painting", block + 1, blocks.count());
        };
    });
    for (const Picture& picture : pictures) picture.writer->finish();
}

}  // namespace

std::vector<Path> extra_paths(const Extras& extras, const std::vector<std::string>& masks) {
    if (!extras.mesh.empty() && extension_of(extras.mesh) != ".obj" && extension_of(extras.mesh) != ".glb")
        fail("{}: --mesh writes an .obj or a .glb; name one of those", extras.mesh.string());
    if (!extras.colormap.empty()) picture_format(extras.colormap, "--colormap");
    std::vector<Path> paths = extras.masks.empty() ? std::vector<Path>{} : mask_paths(extras.masks, masks);
    for (const Path& path : {extras.report, extras.mesh, extras.centerlines, extras.colormap})
        if (!path.empty()) paths.push_back(path);
    return paths;
}

void write_extras(const Job& job, const Window& window, const Network& network, const Design& design,
                  const BakeResult& result, Transaction& transaction) {
    const Extras& extras = job.request.extras;
    const Frame& frame = job.world.frame;
    if (extension_of(extras.mesh) == ".obj")
        write_obj(transaction.stage(extras.mesh), design.footprints, frame);
    if (extension_of(extras.mesh) == ".glb")
        write_glb(transaction.stage(extras.mesh), design.footprints, frame, job.request.settings,
                  result.measures.steepest);
    if (!extras.centerlines.empty())
        transaction.write(extras.centerlines, bytes_of(centerlines_geojson(design.centerlines, frame)));
    write_pictures(job, window, materials_of(job.request.settings, network), transaction);
    if (!extras.report.empty()) transaction.write(extras.report, bytes_of(report_text(result)));
}

}  // namespace pathground
