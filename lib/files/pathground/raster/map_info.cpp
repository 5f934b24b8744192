#include "pathground/raster/map_info.h"

#include <map>
#include <utility>

#include "pathground/core/error.h"
#include "pathground/system/files.h"
#include "pathground/core/limits.h"
#include "pathground/core/text.h"
#include "pathground/gis/gdal.h"
#include "pathground/raster/exr.h"
#include "pathground/raster/gdal_facts.h"
#include "pathground/raster/raw.h"

namespace pathground {
namespace {

/// Unity keeps this many steps of a terrain's height.
constexpr double unity_steps = 32766;

double metres_in_unit(const std::string& name) {
    const std::string unit = folded(name);
    const bool is_feet = unit.find("ft") != std::string::npos || unit.find("foot") != std::string::npos ||
                         unit.find("feet") != std::string::npos;
    if (is_feet)
        return unit.find("us") != std::string::npos || unit.find("survey") != std::string::npos
                   ? 1200.0 / 3937
                   : 0.3048;
    if (unit == "cm" || unit.starts_with("centimet")) return 0.01;
    if (unit == "mm" || unit.starts_with("millimet")) return 0.001;
    return unit == "km" || unit.starts_with("kilomet") ? 1000 : 1;
}

/// An elevation model says what its samples stand for. Only plain 16-bit samples may also be an engine's.
bool has_own_heights(const FileFacts& file, const MapOptions& options) {
    if (file.format == Format::png) return false;
    if (file.scale != 1 || file.offset != 0 || !file.unit.empty())
        return file.format != Format::raw && file.format != Format::exr;
    return file.placement && (file.type != SampleType::uint16 || options.output_takes_range);
}

/// The scale and offset, in the map's unit, that the options give to a file's samples. Nothing, if they say
/// nothing.
std::optional<std::array<double, 2>> height_formula(const FileFacts& file, const MapOptions& options) {
    if (has_own_heights(file, options)) return std::nullopt;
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

/// Two numbers are the two level axes, whatever the engine calls them.
Vec3 origin_from(const std::vector<double>& numbers, Axes axes) {
    const Vec3 origin = numbers.size() > 2 ? Vec3{numbers[0], numbers[1], numbers[2]}
                        : is_y_up(axes)    ? Vec3{numbers.at(0), 0, numbers.at(1)}
                                           : Vec3{numbers.at(0), numbers.at(1), 0};
    if (length(origin) > limits::coordinate)
        fail("--origin: give a place within {:g} of 0", limits::coordinate);
    return user_to_map(axes, origin);
}

Placement place(const FileFacts& file, const MapOptions& options) {
    const bool is_given =
        options.cell || (options.origin && plan(*options.origin) != Vec2{}) || options.flip_y.value_or(false);
    if (file.placement && is_given)
        fail("it is georeferenced, so --cell, --origin and --flip-y do not apply; leave them out");
    return file.placement ? *file.placement : options.placement.value_or(placement_from(options, file.rows));
}

/// Terrain tools export floats from 0 to 1, but floats can also be the heights themselves.
bool holds_shares(const Path& path, const FileFacts& file) {
    const auto reader = open_reader(path, file);
    const Tiling chunks = reader->chunks();
    const Samples samples = reader->read(chunks[chunks.at(file.cols / 2, file.rows / 2)]);
    Heights values(samples.window);
    read_heights(samples, samples.window, {file.type, 1, 0, file.no_data}, values);
    return std::none_of(values.values.begin(), values.values.end(),
                        [](double value) { return value < -1 || value > 2; });
}

FileFacts read_facts(const Path& path, Format format, const MapOptions& options) {
    if (format == Format::exr) return exr_facts(path);
    if (format == Format::raw && (options.size || sidecar_of(path, ".hdr").empty()))
        return raw_facts(path, options);
    return gdal_facts(path);
}

}  // namespace

std::optional<Format> format_of(const Path& path) {
    static const std::map<std::string, Format> formats{
        {".tif", Format::geotiff},   {".tiff", Format::geotiff},  {".raw", Format::raw},
        {".r16", Format::raw},       {".r32", Format::raw},       {".png", Format::png},
        {".exr", Format::exr},       {".asc", Format::read_only}, {".hgt", Format::read_only},
        {".bil", Format::read_only}, {".flt", Format::read_only}, {".img", Format::read_only},
        {".dat", Format::read_only}, {".bsq", Format::read_only}, {".envi", Format::read_only}};
    const auto found = formats.find(extension_of(path));
    return found != formats.end() ? std::optional(found->second) : std::nullopt;
}

Placement placement_from(const MapOptions& options, int rows) {
    const double cell = options.cell.value_or(1);
    const Vec2 origin = plan(options.origin.value_or(Vec3{}));
    if (options.flip_y.value_or(false)) return {{origin + Vec2{0, (rows - 1) * cell}, {cell, 0}, {0, -cell}}};
    return {{origin, {cell, 0}, {0, cell}}};
}

MapInfo resolve_map(FileFacts file, MapOptions options) {
    if (file.cols < 2 || file.rows < 2 || file.cols > limits::map_side || file.rows > limits::map_side)
        fail("it is {} x {} texels; each side must be from 2 to the limit of {}", file.cols, file.rows,
             limits::map_side);
    if (options.z_scale && options.engine != Engine::unreal)
        fail("--z-scale is Unreal's; pass --engine unreal with it");
    const auto formula = height_formula(file, options);
    if (!formula && is_whole(file.type) && (file.format == Format::raw || file.format == Format::png))
        fail(
            "its samples do not say what heights they stand for; pass --height-range MIN:MAX, or --engine "
            "unreal and --z-scale");
    const auto [scale, offset] = formula.value_or(std::array{file.scale, file.offset});
    if (!std::isfinite(scale + offset) || scale <= 0)
        fail("its height scale of {} is not a positive number; apply it with gdal_translate -unscale", scale);

    MapInfo info{std::move(file), std::move(options)};
    info.height_unit = info.options.height_unit.value_or(metres_in_unit(info.file.unit));
    const double raised = info.options.origin.value_or(Vec3{}).z;
    info.storage = {info.file.type, scale * info.height_unit, (offset + raised) * info.height_unit};
    if (const auto no_data = info.file.no_data; no_data && std::abs(*no_data) <= 1e30)
        info.storage.no_data =
            info.file.type == SampleType::float32 ? static_cast<float>(*no_data) : *no_data;
    if (const auto& range = info.options.height_range; range && info.options.engine == Engine::unity)
        info.storage.engine_slack = ((*range)[1] - (*range)[0]) * info.height_unit / unity_steps / 2;
    info.placement = place(info.file, info.options);
    if (info.file.format == Format::raw) info.options.size = {info.file.cols, info.file.rows};
    return info;
}

bool takes_heights_from(const FileFacts& file, const MapOptions& options) {
    return height_formula(file, options).has_value();
}

MapInfo describe_map(const Path& path, const MapOptions& options) {
    require_file(path);
    return within(path.string(), [&] {
        const FileFacts file = read_facts(path, format_of(path).value_or(Format::read_only), options);
        if (options.size && *options.size != std::array{file.cols, file.rows})
            fail(
                "it is {}x{}, and not the {}x{} of --size or its restore file; correct --size, or pass "
                "--as-base",
                file.cols, file.rows, (*options.size)[0], (*options.size)[1]);
        MapOptions applied = options;
        if (!options.user_origin.empty())
            applied.origin =
                origin_from(std::exchange(applied.user_origin, {}), options.axes.value_or(Axes::map));
        if (options.height_range &&
            (has_own_heights(file, options) || (!is_whole(file.type) && !holds_shares(path, file))))
            applied.height_range.reset();
        return resolve_map(file, applied);
    });
}

}  // namespace pathground
