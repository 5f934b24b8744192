#include "pathground/raster/gdal_facts.h"

#include "pathground/core/fail.h"
#include "pathground/core/text.h"
#include "pathground/gis/crs.h"
#include "pathground/raster/ascii_grid.h"
#include "pathground/raster/gdal_reader.h"
#include "pathground/raster/tiff_reader.h"
#include "pathground/system/files.h"

namespace pathground {
namespace {

SampleType sample_type_of(GDALRasterBand& band) {
    const char* pixel_type =
        band.GetRasterDataType() == GDT_Byte && GDAL_VERSION_NUM < GDAL_COMPUTE_VERSION(3, 7, 0)
            ? band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE")
            : nullptr;
    if (pixel_type != nullptr && EQUAL(pixel_type, "SIGNEDBYTE")) return SampleType::int8;
    for (auto i = 0; i <= static_cast<int>(SampleType::float64); ++i)
        if (gdal_type(static_cast<SampleType>(i)) == band.GetRasterDataType())
            return static_cast<SampleType>(i);
    const std::string name = GDALGetDataTypeName(band.GetRasterDataType());
    if (name != "Float16")
        fail("its samples are {}, and no heights; convert it with gdal_translate -ot Float32", name);
    return SampleType::float32;
}

/// Statistics go stale with the first changed texel.
std::vector<std::string> lasting_metadata(CSLConstList items) {
    std::vector<std::string> kept;
    for (; items != nullptr && *items != nullptr; ++items) {
        const std::string_view item = *items;
        if (!item.starts_with("STATISTICS_") && !item.starts_with("TIFFTAG_MINSAMPLE") &&
            !item.starts_with("TIFFTAG_MAXSAMPLE") && !item.starts_with("PATHGROUND_"))
            kept.emplace_back(item);
    }
    return kept;
}

/// Only GDAL's GeoTIFF driver takes a band's unit from the CRS.
std::string unit_of(GDALRasterBand& band, const Path& path, const FileFacts& file) {
    std::string unit = band.GetUnitType();
    if (!unit.empty() || !file.placement || file.format == Format::png) return unit;
    const Path prj = has_prj(file.format) ? sidecar_of(path, ".prj") : Path();
    if (!prj.empty() && !file.placement->crs.empty()) {
        // The older form of an Esri .prj is a list of keys and values.
        const std::string text = folded(read_text(prj));
        const auto words = split(text, " \t\r\n");
        const std::array<std::string_view, 2> in_feet{"zunits", "feet"};
        if (std::search(words.begin(), words.end(), in_feet.begin(), in_feet.end()) != words.end())
            return "ft";
    }
    return height_unit_of(file.placement->crs);
}

/// The domains that a user or a program has added, and not those that GDAL derives from the file.
std::map<std::string, std::vector<std::string>> other_metadata(GDALDataset& dataset) {
    std::map<std::string, std::vector<std::string>> found;
    const CPLStringList domains(dataset.GetMetadataDomainList());
    const auto derived = {"",          "IMAGE_STRUCTURE", "DERIVED_SUBDATASETS", "SUBDATASETS",
                          "OVERVIEWS", "COLOR_PROFILE"};
    for (int i = 0; i < domains.size(); ++i)
        if (std::find(derived.begin(), derived.end(), std::string_view(domains[i])) == derived.end())
            found[domains[i]] = lasting_metadata(dataset.GetMetadata(domains[i]));
    return found;
}

/// Fails for anything beside the heights that a bake would lose.
Mask mask_of(GDALDataset& dataset, const Path& path, Format format) {
    GDALRasterBand& band = *dataset.GetRasterBand(1);
    if (format == Format::png && band.GetColorTable() == nullptr &&
        band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE") != nullptr)
        fail("it is a picture with under 8 bits; save the heights as 16-bit grey");

    const bool has_alpha =
        dataset.GetRasterCount() == 2 && dataset.GetRasterBand(2)->GetColorInterpretation() == GCI_AlphaBand;
    const bool has_mask = band.GetMaskFlags() == GMF_PER_DATASET || !mask_beside(path).empty();
    const bool has_more = dataset.GetRasterCount() > (has_alpha ? 2 : 1) ||
                          dataset.GetMetadata("SUBDATASETS") != nullptr ||
                          dataset.GetMetadataItem("NODATA_VALUES") != nullptr;
    const bool is_kept = format == Format::geotiff
                             ? !has_more && !(has_alpha && has_mask)
                             : !has_mask && (format == Format::png || !(has_more || has_alpha));
    if (!is_kept)
        fail(
            "it has more bands, pages or masks than a bake can keep; take the heights alone, with "
            "gdal_translate -b 1 -mask none");
    if (format != Format::geotiff) return Mask::none;
    return has_alpha ? Mask::alpha_band : has_mask ? Mask::mask_band : Mask::none;
}

void read_marks(GDALDataset& dataset, FileFacts& file) {
    for (const auto& [key, member] : marks)
        if (const char* value = dataset.GetMetadataItem(key)) file.*member = value;
}

/// GDAL reads what is missing from an ENVI file as zeros.
void require_whole_envi(const Path& path, GDALDataset& dataset, const FileFacts& file) {
    if (const char* packing = dataset.GetMetadataItem("file_compression", "ENVI");
        packing != nullptr && trimmed(packing) != "0")
        fail("it is compressed, so nothing would show if it were cut short; convert it with gdal_translate");
    const char* offset = dataset.GetMetadataItem("header_offset", "ENVI");
    const double needed = parse_number(offset != nullptr ? offset : "0").value_or(0) +
                          static_cast<double>(file.blocks().whole.size() * file.texel_size());
    if (static_cast<double>(std::filesystem::file_size(path)) < needed)
        fail("it is cut short: its header calls for {:.0f} bytes; export it again", needed);
}

}  // namespace

std::array<double, 6> geotransform_of(const Placement& placement) {
    const Affine& grid = placement.texel_to_map;
    const Vec2 corner = placement.corner.value_or(grid({-0.5, -0.5}));
    return {corner.x, grid.x_axis.x, grid.y_axis.x, corner.y, grid.x_axis.y, grid.y_axis.y};
}

std::optional<Placement> placement_of(GDALDataset& dataset, const Path& path) {
    std::array<double, 6> t{};
    if (GDALGetGeoTransform(&dataset, t.data()) != CE_None || t == std::array<double, 6>{0, 1, 0, 0, 0, 1}) {
        if (dataset.GetGCPCount() > 0)
            fail("it is placed by control points, and not on a grid; resample it with gdalwarp");
        return std::nullopt;
    }
    const Affine corner{{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
    Placement placement{
        {corner({0.5, 0.5}), corner.x_axis, corner.y_axis}, to_wkt(dataset.GetSpatialRef()), corner.origin};
    if (placement.crs.empty() && has_prj(format_of(path).value_or(Format::geotiff)))
        placement.crs = crs_beside(path);
    return placement;
}

FileFacts read_marks(const Path& path) {
    const GdalScope gdal;
    FileFacts file;
    if (const auto dataset = open_dataset(path, GDAL_OF_RASTER, {"GTiff", "PNG"}, {}))
        read_marks(*dataset, file);
    return file;
}

FileFacts gdal_facts(const Path& path) {
    const GdalScope gdal;
    const auto dataset = open_raster(path, gdal);
    const std::string driver = dataset->GetDriverName();
    GDALRasterBand& band = *dataset->GetRasterBand(1);
    FileFacts file{driver == "GTiff"     ? Format::geotiff
                   : driver == "PNG"     ? Format::png
                   : driver == "AAIGrid" ? Format::ascii_grid
                                         : Format::read_only,
                   dataset->GetRasterXSize(), dataset->GetRasterYSize(), sample_type_of(band)};
    file.mask = mask_of(*dataset, path, file.format);
    if (driver == "AAIGrid") require_whole_ascii_grid(path, file.blocks().whole, file.type);
    if (driver == "ENVI") require_whole_envi(path, *dataset, file);
    if (file.format == Format::geotiff) file.tiff = tiff_layout(path, file.type);
    // A block's compressed bytes say nothing of its mask.
    if (file.mask != Mask::none) file.tiff.in_blocks = false;

    int has_no_data = 0;
    const double no_data =
        file.type == SampleType::int64    ? static_cast<double>(band.GetNoDataValueAsInt64(&has_no_data))
        : file.type == SampleType::uint64 ? static_cast<double>(band.GetNoDataValueAsUInt64(&has_no_data))
                                          : band.GetNoDataValue(&has_no_data);
    if (has_no_data != 0 && !is_palette_png(*dataset)) file.no_data = no_data;
    file.scale = band.GetScale();
    file.offset = band.GetOffset();
    file.bands = {band.GetDescription()};
    file.placement = placement_of(*dataset, path);
    file.unit = unit_of(band, path, file);
    if (const OGRSpatialReference* crs = dataset->GetSpatialRef()) file.epoch = crs->GetCoordinateEpoch();
    if (file.format == Format::geotiff) file.other_metadata = other_metadata(*dataset);
    file.metadata = lasting_metadata(dataset->GetMetadata());
    file.band_metadata = lasting_metadata(band.GetMetadata());
    if (!has_prj(file.format)) read_marks(*dataset, file);
    return file;
}

}  // namespace pathground
