#include "pathground/raster/output_info.h"

#include "pathground/core/fail.h"
#include "pathground/raster/height_unit.h"
#include "pathground/raster/tiff_codec.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

/// Whole numbers that are further apart than this cannot follow a road's grade.
constexpr double coarsest_step = 0.1;

/// It holds plain heights in the map's unit, on square cells, from the north.
std::pair<FileFacts, Interpretation> as_ascii_grid(const MapInfo& source, FileFacts file) {
    const Affine& grid = source.placement.texel_to_map;
    if (grid.x_axis.y != 0 || grid.y_axis.x != 0 ||
        !(std::abs(grid.x_axis.x + grid.y_axis.y) < 1e-9 * grid.x_axis.x))
        fail(
            "an ASCII grid has square cells, and north in its first row; pass --flip-y for a map with no "
            "place of its own, or else resample it");
    file.type = SampleType::float32;
    file.scale = 1;
    file.offset = 0;
    file.no_data = -9999;
    file.placement = source.placement;
    return {file, {.engine = source.how.engine, .axes = source.how.axes, .height_unit = source.height_unit}};
}

/// A file of another format with the same grid, and the options that give its samples the same heights.
std::pair<FileFacts, Interpretation> reformatted(const MapInfo& source, const Path& path, Format format,
                                                 const MapFlags& given) {
    FileFacts file = source.file;
    Interpretation options = source.how;
    file.format = format;
    file.is_half = false;
    file.mask = Mask::none;
    file.big_endian = format == Format::raw && given.big_endian.value_or(false);
    options.size.reset();
    file.encoding.reset();
    options.encoding.reset();
    if (format == Format::ascii_grid) return as_ascii_grid(source, std::move(file));
    options.big_endian = file.big_endian;
    if (format == Format::geotiff) {
        file.tiff = {8, static_cast<uint16_t>(is_whole(file.type) ? 2 : 3)};
        file.placement = source.placement;
        file.scale = source.storage.scale / source.height_unit;
        file.offset = source.storage.offset / source.height_unit;
        if (file.unit.empty() && (source.height_unit != 1 || !source.placement.crs.empty()))
            file.unit = name_of_height_unit(source.height_unit);
        return {file,
                {.axes = options.axes,
                 .height_unit = source.height_unit,
                 .placement =
                     source.placement.is_georeferenced() ? std::nullopt : std::optional(source.placement)}};
    }
    const bool is_16_bit = format == Format::png || (format == Format::raw && extension_of(path) != ".r32");
    file.type = is_16_bit ? SampleType::uint16 : SampleType::float32;
    file.scale = 1;
    file.offset = 0;
    file.no_data.reset();
    file.unit.clear();
    if (format != Format::png) file.placement.reset();
    if (source.file.placement && !file.placement) options.placement = source.placement;
    options.height_unit = source.height_unit;
    // These are engines' formats, so they get metres, unless they share a range that is in the map's own
    // unit.
    if (!is_16_bit || !options.height_range) options.is_in_metres = true;
    if (given.height_range && !given.z_scale) options.z_scale.reset();
    if (given.height_range || !is_16_bit)
        options.height_range = is_16_bit ? given.height_range : std::nullopt;
    return {file, options};
}

/// The 16-bit steps in one of 8 bits.
double depth_steps(const MapInfo& map) { return map.how.engine == Engine::unity ? 256 : 257; }

/// The storage that gives a map's heights to samples of another type. A PNG's samples span one range at
/// either depth; any other's keep their values.
Storage retyped(const MapInfo& map, SampleType type, std::optional<double> no_data) {
    Storage storage = map.storage;
    storage.type = type;
    storage.no_data = no_data && type == SampleType::float32 ? static_cast<float>(*no_data) : no_data;
    if (map.file.format == Format::png)
        storage.scale =
            type == SampleType::uint16 ? storage.scale / depth_steps(map) : storage.scale * depth_steps(map);
    return storage;
}

}  // namespace

MapInfo describe_output(const MapInfo& source, const Path& path, const MapFlags& given, bool keep_type) {
    return within(path.string(), [&] {
        const auto format = format_of(path);
        if (!format || format == Format::read_only)
            fail(
                "pathground cannot write this format; name the output .tif, .raw, .r16, .r32, .png, .exr or "
                ".asc");
        const bool is_other_raw = format == Format::raw && extension_of(path) != ".raw" &&
                                  (extension_of(path) == ".r32") == is_whole(source.file.type);
        // An engine takes a float for metres.
        const bool needs_metres = format != Format::geotiff && format != Format::ascii_grid &&
                                  engine_of(source.how) && !source.is_scaled_by_flags &&
                                  source.storage.scale != 1;
        const bool is_reformatted = format != source.file.format || is_other_raw || needs_metres ||
                                    (format == Format::ascii_grid && source.file.type != SampleType::float32);
        MapInfo output = source;
        if (is_reformatted) {
            auto [file, how] = reformatted(source, path, *format, given);
            output = resolve_map(std::move(file), std::move(how),
                                 format == Format::geotiff || format == Format::ascii_grid);
        }
        if (format == Format::geotiff) output.file.tiff = writable(output.file.tiff, output.file.type);
        output.file.picture_of = output.file.diff_of = "";
        const FileFacts file = output.file;
        if (keep_type) return output;
        output.file.is_half = false;
        const std::optional<double> no_data = output.storage.no_data;
        if (file.format == Format::png && file.type == SampleType::uint8)
            return with_storage(output,
                                retyped(output, SampleType::uint16,
                                        no_data ? std::optional(*no_data * depth_steps(output)) : no_data));
        const bool is_coarse = is_whole(file.type) && output.storage.scale > coarsest_step * 1.0001;
        if (file.format == Format::geotiff && is_coarse && !output.is_scaled_by_flags)
            return with_storage(output, retyped(output, SampleType::float32, no_data));
        return output;
    });
}

Storage original_storage(const MapInfo& output, Format source, const Storage& first) {
    const bool is_finer = output.file.format == Format::png
                              ? source == Format::png
                              : output.file.format == Format::geotiff && !is_whole(output.storage.type) &&
                                    source != Format::png && source != Format::raw;
    return is_finer && first.type != output.storage.type ? retyped(output, first.type, first.no_data)
                                                         : output.storage;
}

MapInfo with_storage(MapInfo info, const Storage& storage) {
    if (storage.type == info.file.type) return info;
    if (info.file.scale != 1) info.file.scale *= storage.scale / info.storage.scale;
    info.storage = storage;
    info.file.type = storage.type;
    info.file.no_data = storage.no_data;
    if (info.file.tiff.predictor != 1) info.file.tiff.predictor = is_whole(storage.type) ? 2 : 3;
    return info;
}

FileFacts describe_diff(const Path& map, const MapInfo& info) {
    FileFacts diff = describe_picture(Format::geotiff, info.file.blocks().whole, SampleType::float32,
                                      {"baked minus base"}, info.placement);
    diff.unit = name_of_height_unit(info.height_unit);
    diff.diff_of = extension_of(resolved(map));
    return diff;
}

FileFacts describe_picture(Format format, const Window& size, SampleType type, std::vector<std::string> bands,
                           const std::optional<Placement>& placement) {
    FileFacts file{format, size.width, size.height, type};
    file.bands = std::move(bands);
    file.placement = placement;
    file.tiff.favours_speed = true;
    return file;
}

}  // namespace pathground
