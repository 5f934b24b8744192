#include "pathground/raster/map_info.h"

#include <atomic>
#include <map>
#include <utility>

#include "pathground/core/fail.h"
#include "pathground/core/limits.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/gis/gdal.h"
#include "pathground/raster/ascii_writer.h"
#include "pathground/raster/exr.h"
#include "pathground/raster/gdal_facts.h"
#include "pathground/raster/height_unit.h"
#include "pathground/raster/raw.h"
#include "pathground/raster/terrain_rgb.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

/// Unity keeps this many steps of a terrain's height.
constexpr double unity_steps = 32766;

/// The scale and offset that the flags give to a file's samples. Nothing, if they say nothing.
std::optional<std::array<double, 2>> height_formula(const FileFacts& file, const Interpretation& options) {
    const bool is_8_bit = sample_size(file.type) == 1;
    if (options.engine == Engine::unreal && is_whole(file.type)) {
        // Unreal's Z scale of 100 spans 512 m; a range is only another way to give that scale.
        const auto& range = options.height_range;
        const double span =
            range && !options.z_scale ? (*range)[1] - (*range)[0] : options.z_scale.value_or(100) * 5.12;
        return std::array{span / 65536 * (is_8_bit ? 257 : 1),
                          range && !options.z_scale ? (*range)[0] : -span / 2};
    }
    if (!options.height_range) return std::nullopt;
    const auto [low, high] = *options.height_range;
    const double top = !is_whole(file.type)              ? 1
                       : options.engine == Engine::unity ? (is_8_bit ? 256 : 65536)
                                                         : (is_8_bit ? 255 : 65535);
    return std::array{(high - low) / top, low};
}

Placement place(const FileFacts& file, const Interpretation& options) {
    const bool is_given =
        options.cell || (options.origin && plan(*options.origin) != Vec2{}) || options.flip_y.value_or(false);
    if (file.placement && is_given)
        fail("it is georeferenced, so --cell, --origin and --flip-y do not apply; leave them out");
    if (!file.placement) return options.placement.value_or(placement_from(options, file.rows));
    // A GeoTIFF that was made from a map with no place of its own is still placed as that was.
    const bool is_as_written = options.placement && !options.placement->is_georeferenced() &&
                               geotransform_of(*options.placement) == geotransform_of(*file.placement);
    return is_as_written && file.placement->crs.empty() ? *options.placement : *file.placement;
}

/// Ties a map that has no CRS to the globe, if the flags ask for that.
Placement put_on_globe(const FileFacts& file, const Interpretation& options) {
    Placement placement = place(file, options);
    if (!options.center && !options.crs) return placement;
    if (file.placement && !file.placement->crs.empty())
        fail("it has a CRS, so --center and --crs do not apply; leave them out");
    if (!placement.crs.empty()) return placement;
    if (options.axes == Axes::godot || options.axes == Axes::unreal)
        fail(
            "in these --axes y runs south, which no CRS allows; with --center or --crs, pass --engine alone");
    const Vec2 middle = placement.texel_to_map({(file.cols - 1) / 2.0, (file.rows - 1) / 2.0});
    if (!options.crs) {
        // Its own coordinates stay as they were.
        placement.crs = local_projection(options.center.value_or(Vec2{}), middle);
        return placement;
    }
    placement.crs = level_crs(*options.crs);
    if (!file.placement) {
        if (!options.center && !options.origin)
            fail("--crs needs --origin or --center, to say where in it the map lies");
        const auto unit = units_of(placement.crs).level;
        if (!unit) fail("--crs: its coordinates are angles, and --cell is metres; name a projection");
        Affine& grid = placement.texel_to_map;
        const Vec2 corner = plan(options.origin.value_or(Vec3{}));
        grid = {corner + (grid.origin - corner) * (1 / *unit), grid.x_axis * (1 / *unit),
                grid.y_axis * (1 / *unit)};
    }
    if (options.center) {
        Affine& grid = placement.texel_to_map;
        grid.origin = grid.origin + place_in(placement.crs, *options.center) -
                      grid({(file.cols - 1) / 2.0, (file.rows - 1) / 2.0});
        placement.corner.reset();
    }
    return placement;
}

}  // namespace

std::optional<Format> format_of(const Path& path) {
    static const std::map<std::string, Format> formats{
        {".tif", Format::geotiff},   {".tiff", Format::geotiff},   {".raw", Format::raw},
        {".r16", Format::raw},       {".r32", Format::raw},        {".png", Format::png},
        {".exr", Format::exr},       {".asc", Format::ascii_grid}, {".hgt", Format::read_only},
        {".bil", Format::read_only}, {".flt", Format::read_only},  {".img", Format::read_only},
        {".dat", Format::read_only}, {".bsq", Format::read_only},  {".envi", Format::read_only}};
    const auto found = formats.find(extension_of(path));
    return found != formats.end() ? std::optional(found->second) : std::nullopt;
}

Placement placement_from(const Interpretation& options, int rows) {
    const double cell = options.cell.value_or(1);
    const Vec2 origin = plan(options.origin.value_or(Vec3{}));
    if (options.flip_y.value_or(false)) return {{origin + Vec2{0, (rows - 1) * cell}, {cell, 0}, {0, -cell}}};
    return {{origin, {cell, 0}, {0, cell}}};
}

FileFacts read_facts(const Path& path, const Interpretation& how) {
    const Format format = format_of(path).value_or(Format::read_only);
    const bool is_headerless = format == Format::raw && (how.size || sidecar_of(path, ".hdr").empty());
    FileFacts file = how.encoding            ? terrain_rgb_facts(path, *how.encoding)
                     : format == Format::exr ? exr_facts(path)
                     : is_headerless         ? raw_facts(path, how)
                                             : gdal_facts(path);
    if (how.size && *how.size != std::array{file.cols, file.rows})
        fail(
            "it is {}x{}, and not the {}x{} of --size or its restore file; correct --size, or pass --as-base",
            file.cols, file.rows, (*how.size)[0], (*how.size)[1]);
    if (file.cols < 2 || file.rows < 2 || file.cols > limits::map_side || file.rows > limits::map_side)
        fail(ErrorCode::over_limit, "it is {} x {} texels; each side must be from 2 to the limit of {}",
             file.cols, file.rows, limits::map_side);
    return file;
}

bool has_own_heights(const FileFacts& file, bool range_is_for_output) {
    if (file.format == Format::png || file.format == Format::raw || file.format == Format::exr) return false;
    if (file.scale != 1 || file.offset != 0 || !file.unit.empty()) return true;
    return file.placement && (file.type != SampleType::uint16 || range_is_for_output);
}

bool holds_shares(const Path& path, const FileFacts& file) {
    const auto reader = open_reader(path, file);
    const Tiling chunks = reader->chunks();
    std::atomic<bool> has_height = false;
    parallel_for(chunks.count(), [&](size_t chunk) {
        if (has_height) return;
        const Samples samples = reader->read(chunks[chunk]);
        const Storage plain{file.type, 1, 0, file.no_data};
        // Erosion and filters overshoot 0 and 1 a little.
        for (size_t i = 0; i < samples.window.size() && !has_height; ++i)
            if (const double value = sample_at(samples, file.type, i);
                (value < -1 || value > 2) && !is_no_data(value, plain))
                has_height = true;
    });
    return !has_height;
}

MapInfo resolve_map(FileFacts file, Interpretation how, bool has_own_heights) {
    if (how.z_scale && how.engine != Engine::unreal)
        fail("--z-scale is Unreal's; pass --engine unreal with it");
    const auto formula = has_own_heights ? std::nullopt : height_formula(file, how);
    if (!formula && is_whole(file.type) && (file.format == Format::raw || file.format == Format::png))
        fail(
            "its samples do not say what heights they stand for; pass --height-range MIN:MAX, or --engine "
            "unreal and --z-scale");
    const auto [scale, offset] = formula.value_or(std::array{file.scale, file.offset});
    if (!std::isfinite(scale + offset) || scale <= 0)
        fail("its height scale of {} is not a positive number; apply it with gdal_translate -unscale", scale);

    MapInfo info{std::move(file), std::move(how)};
    const auto& range = info.how.height_range;
    info.is_scaled_by_flags = formula.has_value();
    info.height_unit = info.how.height_unit ? *info.how.height_unit : formula ? 1 : height_unit_of(info.file);
    const bool has_z_scale = formula && info.how.engine == Engine::unreal && is_whole(info.file.type) &&
                             (info.how.z_scale || !range);
    const double sample_unit = has_z_scale || info.how.is_in_metres.value_or(false) ? 1 : info.height_unit;
    const double raised = info.how.origin.value_or(Vec3{}).z *
                          (info.how.axes.value_or(Axes::map) == Axes::map ? info.height_unit : 1);
    info.storage = {info.file.type, scale * sample_unit, offset * sample_unit + raised};
    if (const auto no_data = info.file.no_data; no_data && std::abs(*no_data) <= 1e30)
        info.storage.no_data =
            info.file.type == SampleType::float32 ? static_cast<float>(*no_data) : *no_data;
    if (range && info.how.engine == Engine::unity)
        info.storage.engine_slack = ((*range)[1] - (*range)[0]) * sample_unit / unity_steps / 2;
    // A picture of a real place has north at its top. Unity's own export starts at the south.
    if (info.how.center && !info.file.placement && !info.how.flip_y)
        info.how.flip_y = info.file.format != Format::raw || engine_of(info.how) != Engine::unity;
    info.placement = put_on_globe(info.file, info.how);
    if (info.file.format == Format::ascii_grid) info.storage.engine_slack = ascii_digit_slack;
    if (info.file.format == Format::raw) info.how.size = {info.file.cols, info.file.rows};
    return info;
}

}  // namespace pathground
