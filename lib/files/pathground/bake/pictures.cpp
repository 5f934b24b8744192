#include "pathground/bake/pictures.h"

#include "pathground/core/fail.h"
#include "pathground/export/distance.h"
#include "pathground/export/paint.h"
#include "pathground/maps/staging.h"
#include "pathground/raster/output_info.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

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
                      Transaction& transaction, SampleType type = SampleType::uint8) {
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
    FileFacts file = describe_picture(format, area, type, std::move(bands), placement);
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

/// The texels of the ground that go into a block of a picture.
Window window_for(const Job& job, Window block) {
    const Window& whole = job.plan.area;
    if (has_pictures_turned_over(job)) block.row = whole.row + whole.end_row() - block.end_row();
    return block;
}

Bytes encoded_for(const Job& job, const Picture& picture, Samples samples, const Window& block) {
    return encode_block(picture.file,
                        has_pictures_turned_over(job) ? turned_over(samples, block) : std::move(samples));
}

/// Writes a picture whose samples `paint(window)` gives.
void fill_picture(const Job& job, const Picture& picture,
                  const std::function<Samples(const Window&)>& paint) {
    const Tiling blocks{job.plan.area, block_side, block_side};
    ordered_pipeline(blocks.count(), [&](size_t block) {
        return [&, block,
                bytes = encoded_for(job, picture, paint(window_for(job, blocks[block])), blocks[block])] {
            picture.writer->write(block, bytes);
        };
    });
    picture.writer->finish();
}

}  // namespace

std::vector<Path> mask_paths(const Path& path, const std::vector<std::string>& masks) {
    if (format_of(path) != Format::png) return {path};
    std::vector<Path> paths;
    for (const std::string& mask : masks)
        paths.push_back(Path(path).replace_extension(mask + path.extension().string()));
    return paths;
}

void write_holes(const Job& job, const std::set<RowAndCol>& holes, Transaction& transaction) {
    fill_picture(job, stage_picture(job, job.request.extras.holes, "holes", {"holes"}, transaction),
                 [&](const Window& window) {
                     Tile<uint8_t> mask(window);
                     for (auto hole = holes.lower_bound({window.row, 0});
                          hole != holes.end() && hole->first < window.end_row(); ++hole)
                         if (window.contains(hole->second, hole->first))
                             mask(hole->second, hole->first) = 255;
                     return interleaved({&mask, 1});
                 });
}

void write_distances(const Job& job, Transaction& transaction) {
    constexpr double most_in_bytes = 255, most_in_floats = 100'000;
    const Path& path = job.request.extras.distance;
    const bool is_png = format_of(path) == Format::png;
    const RoadDistances distances(job.design.footprints, job.ground.grid(),
                                  is_png ? most_in_bytes : most_in_floats);
    const SampleType type = is_png ? SampleType::uint8 : SampleType::float32;
    fill_picture(job, stage_picture(job, path, "distance", {"distance"}, transaction, type),
                 [&](const Window& window) {
                     const Tile<float> metres = distances.in(window);
                     Samples samples(window, sample_size(type));
                     for (size_t i = 0; i < metres.values.size(); ++i)
                         if (is_png)
                             store(samples.bytes.data(), i,
                                   static_cast<uint8_t>(floor_int(metres.values[i] + 0.5)));
                         else
                             store(samples.bytes.data(), i, metres.values[i]);
                     return samples;
                 });
}

void write_masks_and_colors(const Job& job, Transaction& transaction) {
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
    ordered_pipeline(pictures.empty() ? 0 : blocks.count(), [&](size_t block) {
        const Window window = window_for(job, blocks[block]);
        const bool is_reached = job.scene.fingerprint(window) != 0;
        const auto [base, ground] =
            is_reached ? job.baker.conform_window(window, job.scene) : ConformedWindow{};
        const auto cover = coverage(job.scene, window, materials, !masks.empty());
        std::vector<Bytes> encoded;
        const auto add = [&](Samples samples) {
            encoded.push_back(encoded_for(job, pictures[encoded.size()], std::move(samples), blocks[block]));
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

}  // namespace pathground
