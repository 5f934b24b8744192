#include "pathground/bake/advice.h"
#include "pathground/bake/bake.h"
#include "pathground/bake/engines.h"
#include "pathground/bake/overwriting.h"
#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/gis/crs.h"
#include "pathground/maps/staging.h"
#include "pathground/raster/output_info.h"
#include "pathground/terrain/repair.h"
#include "pathground/terrain/warp.h"

namespace pathground {
namespace {

/// North up, with its middle at the centre.
Placement level_placement(const ResampleRequest& request) {
    const std::string crs =
        request.crs.empty() ? local_projection(request.center, {}) : level_crs(request.crs);
    const Vec2 middle = place_in(crs, request.center);
    if (!units_of(crs).level) fail("--crs: its coordinates are angles; name a projection, or leave it out");
    // Web Mercator's metre is far from a true one.
    const Vec2 metres = make_frame(1, 1, {middle, {1, 0}, {0, -1}}, crs).grid.cell;
    const double step = request.cell / ((metres.x + metres.y) / 2);
    const Vec2 first = middle + Vec2{1.0 - request.size[0], request.size[1] - 1.0} * (step / 2);
    return {{first, {step, 0}, {0, -step}}, crs};
}

std::vector<MapStore> open_models(const ResampleRequest& request) {
    std::vector<MapStore> models;
    for (const Path& path : request.models) {
        recover(path);
        const OpenOptions options{
            {.height_unit = request.height_unit, .encoding = request.encoding}, {}, Edits::as_base};
        if (models.emplace_back(open_maps(path, options, {.needs_base = false})).frame().crs.empty())
            fail("{}: it has no CRS, so it has no place on the globe; give it one with gdal_translate -a_srs",
                 path.string());
    }
    return models;
}

/// One group of models, repaired and ready to be warped.
struct Source {
    Registration registration;
    Mosaic mosaic;
};

std::vector<Source> prepare_sources(std::span<const MapStore> models, const Frame& level,
                                    ResampleResult& result) {
    std::vector<Source> sources;
    for (const ModelGroup& group : group_by_grid(models)) {
        Registration registration(level, group.frame());
        Window files;
        for (const Window& window : group.windows) files = hull(files, window);
        const int margin = kernel_margin(registration);
        const Window under = registration.under(level.grid.window());
        // A void at the level's edge is filled from both sides.
        const Window window = overlap(under.grown(margin + furthest_fill), files.grown(margin));
        if (overlap(under, files).empty()) continue;
        if (window.size() > limits::decoded_texels)
            fail(
                ErrorCode::over_limit,
                "the level lies over {} x {} texels of one model, which is past the limit of {}; reduce that "
                "first, with gdal_translate -r average",
                window.width, window.height, limits::decoded_texels);
        Mosaic mosaic = read_mosaic(group, window);
        result.spikes +=
            remove_spikes(mosaic, std::max(group.frame().grid.cell.x, group.frame().grid.cell.y));
        fill_voids(mosaic);
        smooth_terraces(mosaic);
        if (is_magnified(registration)) sharpen_for_spline(mosaic.heights);
        sources.push_back({std::move(registration), std::move(mosaic)});
    }
    return sources;
}

/// Each texel is from the finest model that measured it, or else the finest that could fill it.
Mosaic level_block(std::span<const Source> sources, const Window& window) {
    Mosaic block{Tile<float>(window), Tile<Provenance>(window)};
    for (const Source& source : sources) {
        const Tile<float> heights = warp(source.mosaic.heights, source.registration, window);
        const Tile<Provenance>& provenance = source.mosaic.provenance;
        for (int row = window.row; row < window.end_row(); ++row)
            for (int col = window.col; col < window.end_col(); ++col) {
                if (std::isnan(heights(col, row))) continue;
                const Vec2 texel = source.registration.in_model({1.0 * col, 1.0 * row});
                const int c = floor_int(texel.x + 0.5), r = floor_int(texel.y + 0.5);
                if (!provenance.window.contains(c, r) || provenance(c, r) <= block.provenance(col, row))
                    continue;
                block.provenance(col, row) = provenance(c, r);
                block.heights(col, row) = heights(col, row);
            }
    }
    return block;
}

Box degrees_of(const Frame& frame, const Box& area) {
    std::vector<Vec2> corners;
    for (const Vec2 corner :
         {area.low, area.high, Vec2{area.low.x, area.high.y}, Vec2{area.high.x, area.low.y}})
        corners.push_back(frame.to_map(corner));
    // For a message, a datum's shift does not matter.
    std::ignore = reproject(frame.crs, longitude_latitude, corners);
    return box_of({corners[0], corners[1], corners[2], corners[3]});
}

[[noreturn]] void fail_uncovered(std::span<const MapStore> models, const Frame& level, Vec2 place) {
    const auto text_for = [](const Box& box) {
        return fmt::format("{:.5f},{:.5f} to {:.5f},{:.5f}", box.low.x, box.low.y, box.high.x, box.high.y);
    };
    Box all;
    for (const MapStore& model : models) all.add(degrees_of(model.frame(), model.frame().grid.box()));
    const Vec2 gap = degrees_of(level, {place, place}).low;
    fail(
        "the elevation models do not cover the level, as at {:.5f},{:.5f}: in longitude and latitude it runs "
        "from "
        "{}, and they from {}; add a model, or change --center, --size or --cell",
        gap.x, gap.y, text_for(degrees_of(level, level.grid.box())), text_for(all));
}

ResampleResult make_level(const ResampleRequest& request) {
    const int cols = request.size[0], rows = request.size[1];
    if (std::min(cols, rows) < 2 || std::max(cols, rows) > limits::level_side)
        fail("--size: give from 2 to the limit of {} samples on a side", limits::level_side);
    require_extension(request.output, "resample", {".tif", ".tiff"});
    if (request.engine) within("--size", [&] { require_level_size(*request.engine, cols, rows); });
    require_apart(request.models, {request.output});
    Transaction transaction(request.output, false);
    if (!request.overwrite &&
        (std::filesystem::exists(request.output) || !find_restore_file(request.output, {}).empty()))
        fail(ErrorCode::would_overwrite,
             "{}: it exists, and may have been sculpted or baked; pass --overwrite to "
             "replace it, or name another output",
             request.output.string());

    const Placement placement = level_placement(request);
    const Frame level = make_frame(cols, rows, placement.texel_to_map, placement.crs);
    const std::vector<MapStore> models = open_models(request);
    ResampleResult result;
    const std::vector<Source> sources = prepare_sources(models, level, result);

    FileFacts file =
        describe_picture(Format::geotiff, level.grid.window(), SampleType::float32, {""}, placement);
    file.tiff = {.predictor = 3};
    file.unit = "m";
    const auto writer = stage_raster(transaction, request.output, file);
    stage_removal_of_bake(transaction, request.output, {});
    const Tiling blocks = file.blocks();
    ordered_pipeline(blocks.count(), [&](size_t i) {
        const Mosaic block = level_block(sources, blocks[i]);
        const std::vector<Provenance>& provenance = block.provenance.values;
        const auto filled =
            static_cast<uint64_t>(std::count(provenance.begin(), provenance.end(), Provenance::filled));
        const auto gap = static_cast<int>(
            std::find(provenance.begin(), provenance.end(), Provenance::uncovered) - provenance.begin());
        const auto [lowest, highest] =
            std::minmax_element(block.heights.values.begin(), block.heights.values.end());
        Samples samples(blocks[i], sizeof(float));
        std::memcpy(samples.bytes.data(), block.heights.values.data(), samples.bytes.size());
        return [&, i, filled, gap, low = *lowest, high = *highest,
                encoded = encode_block(file, std::move(samples))] {
            if (const Window window = blocks[i]; static_cast<size_t>(gap) < window.size())
                fail_uncovered(
                    models, level,
                    level.grid.place(window.col + gap % window.width, window.row + gap / window.width));
            writer->write(i, encoded);
            result.filled += filled;
            result.lowest = std::min<double>(result.lowest, low);
            result.highest = std::max<double>(result.highest, high);
            if (request.progress) request.progress("resampling", i + 1, blocks.count());
        };
    });
    writer->finish();
    transaction.commit();
    return result;
}

}  // namespace

ResampleResult resample(const ResampleRequest& request) {
    return advised([&] { return make_level(request); });
}

}  // namespace pathground
